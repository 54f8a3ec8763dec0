#include "load/training.hpp"

#include "base/message.hpp"
#include "io/crs/ground_distance.hpp"
#include "io/files/text_file.hpp"
#include "io/vector/records.hpp"
#include "mapacc/model/option_table.hpp"
#include "mapacc/model/text.hpp"

namespace mapacc {
namespace {

ReadingRules training_rules(const Options& options) {
  ReadingRules rules{.encoding = options.encoding, .crs_of_map = fold(options.training_crs) == "map"};
  if (rules.crs_of_map || options.training_crs.empty()) return rules;
  const bool in_file = find_option("training-crs")->names_file(options.training_crs);
  rules.reference_crs = in_file ? read_text_file(options.training_crs, {}, kMebibyte) : options.training_crs;
  parse_crs(rules.reference_crs, "<<training-crs>>");
  return rules;
}

/// The readers advise the reference's options, of which only that for the CRS has a twin here.
[[noreturn]] void fail_for_training(const Error& error) {
  bool lacks_twin = false;
  const std::string text = spell_options(error.text(), [&](std::string_view option) {
    lacks_twin |= option != "reference-crs" && option != "encoding";
    return fmt::format("<<{}>>", option == "reference-crs" ? "training-crs" : option);
  });
  fail("{}{}", text,
       lacks_twin ? " For <<training>> there is no such option: save its points or polygons as a "
                    "file of their own."
                  : "");
}

}  // namespace

Features read_training(const Options& options) {
  const ReadingRules rules = training_rules(options);
  if (is_raster(options.training))
    fail_usage("<<training>> needs points or polygons, and {} is a raster. Polygonize it.",
               options.training.name);
  Features features;
  try {
    // On one thread, as the workers of a batch may be waiting for it.
    features = read_features(*open_records(options.training, rules, Geometry::kNeeded), {}, {1});
  } catch (const Error& error) {
    if (!error.names_option()) throw;
    fail_for_training(error);
  }
  if (std::ranges::count(features.excluded, Exclusion::kLine) > 0) {
    fail(
        "{}: has lines, and <<training>> needs points or polygons. Buffer them to the width that was trained "
        "on.",
        features.path);
  }
  if (std::ranges::all_of(features.excluded, &std::optional<Exclusion>::has_value))
    fail("{}: has no point or polygon. Check <<training>>.", features.path);
  return features;
}

const std::vector<bool>& TrainingData::within_distance(const Features& reference, const Raster& map,
                                                       int workers) const {
  const Features& training = *features_;
  if (!rules_.training_in_map_crs && training.crs.known() != map.crs.known()) {
    fail(
        "{}: has {}, while {} has {}. Name it with <<training-crs>> EPSG:CODE, or <<training-crs>> map if "
        "its coordinates are the map's.",
        training.path, training.crs.name(), map.path(), map.crs.name());
  }
  const Crs lent = lent_crs(reference, map);
  const Crs& crs = reference.crs.known() ? reference.crs : lent;
  if (!crs.known() && rules_.training_distance > 0) {
    fail(
        "{}: has no CRS, so <<training-distance>> cannot be measured in metres. Assign it one, or drop the "
        "option.",
        map.path());
  }
  const std::scoped_lock lock(mutex_);
  for (const Found& earlier : found_) {
    if (earlier.lent.same_as(lent)) return earlier.by_feature;
  }
  found_.push_back(
      {lent, near_on_ground(reference.shapes.clone(), crs, training.shapes.clone(),
                            training.crs.known() ? training.crs : lent, rules_.training_distance, workers)});
  return found_.back().by_feature;
}

std::unique_ptr<TrainingData> TrainingData::part(std::span<const std::uint32_t> own,
                                                 const Features& reference,
                                                 std::span<const std::uint32_t> units,
                                                 const Raster& map) const {
  const std::vector<bool>& all = within_distance(reference, map, 1);
  auto some = std::make_unique<TrainingData>(std::make_shared<Features>(shapes_of(*features_, own)), rules_);
  Found& found = some->found_.emplace_back(Found{lent_crs(reference, map)});
  for (const std::uint32_t unit : units) found.by_feature.push_back(all[unit]);
  return some;
}

}  // namespace mapacc
