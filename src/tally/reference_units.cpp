#include "tally/reference_units.hpp"

#include <cmath>
#include <numeric>

#include "base/message.hpp"
#include "classes/class_names.hpp"
#include "mapacc/model/limits.hpp"

namespace mapacc {

void Measurements::as_written() {
  // Not quite the inverse of the division, so the last digits are rounded away.
  for (double& value : values) value = parse_number(fmt::format("{:.15g}", 100 * value)).value_or(value);
  percent = false;
}

void Measurements::settle_percent(std::span<const double> other, const std::string& path) {
  constexpr double kLargestFraction = 1.5;  // A model may overshoot 1.
  if (!percent) return;
  const auto largest = [](std::span<const double> all) {
    return std::accumulate(all.begin(), all.end(), 0.0,
                           [](double most, double value) { return std::fmax(most, std::abs(value)); });
  };
  const double own = largest(values);
  const double theirs = largest(other);
  const bool in_percent = theirs > kLargestFraction;
  // Ten times the fraction lies halfway between the two readings.
  if (own > 0 && in_percent != (theirs > 10 * own)) {
    fail(
        "{}: has values up to {:.4g}%, and those that they are compared with, up to {:.4g}, could be "
        "percentages or fractions. Write both sides in one unit, without the percent sign.",
        path, 100 * own, theirs);
  }
  if (in_percent) as_written();
}

double Reference::weight_scale() const {
  const auto weighted = static_cast<double>(weights.size() - std::ranges::count(weights, 0));
  return weighted == 0 ? 1 : weighted / std::accumulate(weights.begin(), weights.end(), 0.0);
}

std::optional<Design> known_design(const Reference& reference, const Settings& settings) {
  if (!reference.drawn) return settings.design.kind;
  if (reference.drawn->design == SampleDesign::kStratified) return Design::kStratified;
  return settings.design.kind == Design::kPostStratified ? Design::kPostStratified : Design::kRandom;
}

std::vector<LabelId> settle_zones(Labels& labels, const std::string& source) {
  std::map<ClassKey, std::vector<LabelId>> spellings;
  for (LabelId label = 0; label < std::ssize(labels); ++label) {
    const std::string& name = labels[label];
    spellings[parse_code(name) ? key_of(name) : ClassKey(fold(name))].push_back(label);
    if (spellings.size() <= kMaxZones) continue;
    fail(
        "{}: names more than {} zones, which is the limit. Check that the field holds regions, not "
        "identifiers, or take a part of them at a time.",
        source, kMaxZones);
  }
  const Labels given = std::exchange(labels, {});
  std::vector<LabelId> ids(given.size());
  for (const auto& [key, same] : spellings) {
    const LabelId zone =
        labels.intern(given[std::ranges::min(same, {}, [&](LabelId label) { return given[label]; })]);
    for (const LabelId label : same) ids[label] = zone;
  }
  return ids;
}

void settle_zones(Reference& reference) {
  const std::vector<LabelId> ids = settle_zones(reference.zone_labels, reference.name);
  for (ReferenceUnit& unit : reference.units) {
    if (unit.zone != kNoLabel) unit.zone = ids[unit.zone];
  }
}

}  // namespace mapacc
