#include "options/settings.hpp"

#include <array>

#include <fmt/ranges.h>

#include "base/message.hpp"
#include "base/number_text.hpp"
#include "mapacc/model/doubt.hpp"
#include "mapacc/model/limits.hpp"
#include "mapacc/model/names.hpp"
#include "mapacc/model/option_table.hpp"
#include "options/constraints.hpp"

namespace mapacc {
namespace {

constexpr std::array<std::string_view, 4> kAllocations{"proportional", "equal", "optimal", "given"};

std::vector<std::string> parse_accepted(const std::vector<std::string>& lists) {
  const OptionInfo& option = *find_option("accept");
  std::vector<std::string> codes;
  for (const std::string& list : lists) std::ranges::copy(option.list(fold(list)), std::back_inserter(codes));
  for (std::string& code : codes) {
    std::ranges::replace(code, '-', '_');
    if (std::ranges::count(doubt_codes(), code) == 0)
      option.reject(code, fmt::format("the code of a doubt ({})", fmt::join(doubt_codes(), ", ")));
  }
  return codes;
}

ReadingRules reading_rules(const Options& options) {
  const bool crs_of_map = fold(options.reference_crs) == "map";
  return {.field = options.field,
          .map_field = options.map_field,
          .stratum_field = options.stratum_field,
          .weight_field = options.weight_field,
          .cluster_field = options.cluster_field,
          .by = options.by,
          .interpreter_field = options.interpreter_field,
          .shares = PairReader().classes(options.shares, "shares"),
          .map_shares = PairReader().classes(options.map_shares, "map-shares"),
          .layer = options.layer,
          .where = options.where,
          .x_field = options.x_field,
          .y_field = options.y_field,
          .encoding = options.encoding,
          .reference_crs = crs_of_map ? "" : options.reference_crs,
          .crs_of_map = crs_of_map,
          .band = options.band,
          .reference_band = options.reference_band,
          .map_nodata = parse_nodata(options.map_nodata, Axis::kMap),
          .reference_nodata = parse_nodata(options.reference_nodata, Axis::kReference),
          .rows = options.rows,
          .alternate_field = options.alternate_field,
          .map_layer = options.map_layer,
          .pixel_size = options.pixel_size,
          .fields = options.fields};
}

NumberPairs parse_weights(const std::string& text, std::string_view option, std::string_view what,
                          PairReader& pairs) {
  NumberPairs weights = pairs.numbers(text, option);
  for (const auto& [key, value, place, named] : weights) {
    if (value < 0) fail("{}: the {} of {} is negative ({}). Give 0 or more.", place, what, key, value);
  }
  if (weights.size() <= kMaxClasses) return weights;
  fail("<<{}>>: lists more than {} classes or strata, which is the limit.", option, kMaxClasses);
}

double parse_accuracy(double value, const std::string& place) {
  const double accuracy = parse_share(fmt::format("{}", value), true).value_or(0);
  if (accuracy > 0 && accuracy <= 1) return accuracy;
  fail_usage("{}: {} is no accuracy. Give one such as 0.85 or 85%.", place, value);
}

NumberPairs parse_buffers(const std::vector<std::string>& lists) {
  constexpr double kWidestBuffer = 100;
  constexpr std::size_t kMostBuffers = 255;
  NumberPairs buffers;
  for (const std::string& list : lists)
    std::ranges::copy(PairReader().numbers(list, "buffer"), std::back_inserter(buffers));
  for (const auto& [key, pixels, place, named] : buffers) {
    if (pixels >= 1 && pixels <= kWidestBuffer && pixels == std::trunc(pixels)) continue;
    fail_usage("{}: {} is no width for {}. Give a whole number of pixels, from 1 to {}.", place, pixels,
               in_quotes(key), kWidestBuffer);
  }
  if (buffers.size() > kMostBuffers) fail_usage("<<buffer>>: takes up to {} classes.", kMostBuffers);
  return buffers;
}

}  // namespace

Nodata parse_nodata(const std::string& text, Axis side) {
  Nodata nodata{.text = fold(text), .side = side};
  if (!nodata.given() || nodata.none()) return nodata;
  const OptionInfo& option = *find_option(side == Axis::kMap ? "map-nodata" : "reference-nodata");
  for (const std::string& item : option.list(nodata.text)) {
    if (item == "nan") continue;  // It is never data.
    if (!parse_number(item)) option.reject(text, "a number, several with commas between, or 'none'");
    nodata.values.push_back(*parse_number(item));
    if (const std::optional<Code> code = parse_code(item)) nodata.codes.push_back(*code);
  }
  return nodata;
}

Settings parse_settings(const Options& options, PairReader&& pairs) {
  const PriorsFrom priors = priors_from(options.priors);
  const bool by_transition = options.strata == kTransitionStrata;
  return {.reading = reading_rules(options),
          .classes = {.legend_name = options.legend.name,
                      .recode_map = pairs.classes(options.recode_map, "recode-map"),
                      .recode_reference = pairs.classes(options.recode_reference, "recode-reference"),
                      .ignore = options.ignore,
                      .background = options.background,
                      .average_without = options.average_without},
          .design = {.kind = stated_design(options),
                     .priors_from = priors,
                     .priors = parse_weights(priors == PriorsFrom::kPairs ? options.priors : "", "priors",
                                             "prior", pairs),
                     .sizes = parse_weights(options.strata_sizes, "strata-sizes", "size", pairs),
                     .merges = pairs.classes(options.recode_strata, "recode-strata"),
                     .strata_name = by_transition ? "" : options.strata.name,
                     .by_field = !options.stratum_field.empty(),
                     .weighted = !options.weight_field.empty(),
                     .by_transition = by_transition},
          .variants = {.training_name = options.training.name,
                       .training_distance = options.training_distance,
                       .training_in_map_crs = fold(options.training_crs) == "map",
                       .alternates = !options.alternate_field.empty(),
                       .window = options.window.value_or(0)},
          .pixels = options.pixels,
          .unit = options.unit,
          .has_aoi = !options.aoi.empty(),
          .zones_name = options.zones.name,
          .figures = options.figures,
          .area_unit = options.area_unit,
          .gates = parse_gates(options.require),
          .accepted = parse_accepted(options.accept),
          .given = options_set(options)};
}

std::string_view name_of(Allocation rule) {
  return kAllocations[static_cast<std::size_t>(rule)];
}

Allocation allocation_of(const SampleOptions& sampling) {
  if (sampling.allocation.empty())
    return sampling.extend.empty() ? Allocation::kProportional : Allocation::kOptimal;
  return static_cast<Allocation>(
      std::find(kAllocations.begin(), kAllocations.end() - 1, fold(sampling.allocation)) -
      kAllocations.begin());
}

SampleSettings parse_sample_settings(const SampleOptions& sampling, PairReader&& pairs) {
  SampleSettings settings{sampling, allocation_of(sampling), parse_buffers(sampling.buffer)};
  if (settings.rule == Allocation::kGiven) settings.units = pairs.numbers(sampling.allocation, "allocation");
  for (const auto& [key, units, place, named] : settings.units) {
    if (units >= 1 && units == std::trunc(units)) continue;
    fail_usage(
        "{}: {} is no number of units for {}. Give each stratum 1 or more, or leave its class out with "
        "<<ignore>>.",
        place, units, in_quotes(key));
  }
  if (const std::optional<double> one = number_readings(sampling.expected_accuracy).either()) {
    settings.accuracy = parse_accuracy(*one, "<<expected-accuracy>>");
  } else {
    settings.accuracies = pairs.numbers(sampling.expected_accuracy, "expected-accuracy");
    for (Pair<double>& pair : settings.accuracies) pair.value = parse_accuracy(pair.value, pair.place);
  }
  for (const auto& [key, text, place, named] : pairs.classes(sampling.target_area_se, "target-area-se")) {
    const double se = number_readings(text).either().value_or(0);
    if (se <= 0) {
      fail_usage(
          "{}: {} is no standard error. Give an area above 0, or a percentage of the class's mapped area.",
          place, in_quotes(text));
    }
    settings.area_targets.push_back({key, {se, text.ends_with('%')}, place});
  }
  return settings;
}

}  // namespace mapacc
