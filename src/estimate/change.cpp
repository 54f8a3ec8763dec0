#include "estimate/change.hpp"

#include <numeric>

#include "base/message.hpp"
#include "design/estimator_sample.hpp"
#include "estimate/accuracy.hpp"
#include "estimate/class_areas.hpp"
#include "mapacc/model/text.hpp"
#include "mapacc/stats/change.hpp"

namespace mapacc {
namespace {

/// Every transition as one of two classes.
ClassOrder change_or_not(const ClassTable& classes) {
  ClassOrder order{.infos = {{"No change", "No change", "#d9d9d9"}, {"Change", "Change", "#d72828"}}};
  for (ClassId id = 0; id < std::ssize(classes); ++id) {
    const std::vector<ClassKey> ends = ends_of(classes.key(id));
    order.positions.push_back(ends.front() == ends.back() ? kNoChange : kChange);
  }
  return order;
}

/// Gives the period the classes at their ends.
std::vector<TransitionArea> list_transitions(const ClassTable& classes, const ClassOrder& order,
                                             PeriodAssessment& period) {
  std::map<ClassKey, ClassIndex> positions;
  for (const ClassId id : order.ids) {
    for (const ClassKey& end : ends_of(classes.key(id))) positions[end];
  }
  for (auto& [key, position] : positions) {
    position = static_cast<ClassIndex>(period.classes.size());
    period.classes.push_back(classes.scheme().describe(key));
  }
  std::vector<TransitionArea> transitions;
  for (const ClassId id : order.ids) {
    const std::vector<ClassKey> ends = ends_of(classes.key(id));
    transitions.push_back({positions[ends[0]], positions[ends[1]]});
  }
  return transitions;
}

/// From the area of each transition as it was counted, where that is known.
void add_mapped_change(std::span<const double> areas, const AreaScale& scale, ChangeFigures& figures) {
  if (areas.empty()) return;
  for (ClassChange& change : figures.per_class) change.mapped_gain = change.mapped_loss = 0;
  for (std::size_t t = 0; t < areas.size(); ++t) {
    TransitionArea& transition = figures.transitions[t];
    transition.mapped_area = areas[t] / scale.size;
    if (transition.from == transition.to) continue;
    figures.per_class[transition.to].mapped_gain += transition.mapped_area;
    figures.per_class[transition.from].mapped_loss += transition.mapped_area;
  }
  for (ClassChange& change : figures.per_class)
    change.mapped_net_change = change.mapped_gain - change.mapped_loss;
}

/// Estimates the transitions of the whole and of each zone, on the same basis as the areas of change.
class TransitionEstimator {
 public:
  TransitionEstimator(const AssessedSample& assessed, const Settings& settings, PeriodAssessment& period)
      : assessed_(assessed),
        settings_(settings),
        period_(period),
        mapped_(mapped_area_by_class(assessed, settings)),
        order_(classes_to_show(assessed, {}, mapped_, PriorsFrom::kNowhere)),
        transitions_(list_transitions(assessed.classes, order_, period)),
        scale_(scale_of(assessed, settings)) {}

  [[nodiscard]] ChangeFigures whole() const {
    const std::optional<MapAccuracy>& map = period_.change.map;
    if (!map) return unknown();
    const bool of_mapped = assessed_.strata.sizes_estimated && !map->mapped_area.empty();
    ChangeFigures figures =
        estimate(class_sample(assessed_, order_, {.ignored_as_class = of_mapped}), *map, of_mapped);
    std::vector<double> areas;
    for (std::size_t t = 0; !mapped_.empty() && t < order_.size(); ++t)
      areas.push_back(mapped_[order_.ids[t]]);
    add_mapped_change(areas, scale_, figures);
    return figures;
  }

  [[nodiscard]] std::vector<ChangeFigures> zones() const {
    const std::vector<ZoneAssessment>& zones = period_.change.zones;
    std::vector all(zones.size(), unknown());
    if (zones.empty() || !period_.change.map) return all;
    const auto areas = mapped_areas_by_zone(assessed_, order_, settings_);
    const bool of_mapped =
        !areas.empty() && assessed_.design != Design::kCensus && assessed_.tally.knows_units();
    const Sample sample = class_sample(assessed_, order_, {.ignored_as_class = of_mapped});
    for_each_zone(assessed_, order_, sample, settings_, [&](LabelId id, Sample own) {
      if (zones[id].map->overall_accuracy.defined())
        all[id] = estimate(std::move(own), *zones[id].map, of_mapped);
      if (!areas.empty()) add_mapped_change(areas[id], scale_, all[id]);
    });
    return all;
  }

 private:
  [[nodiscard]] ChangeFigures unknown() const {
    return {.per_class = std::vector<ClassChange>(period_.classes.size()), .transitions = transitions_};
  }

  /// Areas are shares `of_mapped` ground, or else of the strata.
  [[nodiscard]] ChangeFigures estimate(Sample sample, const MapAccuracy& change, bool of_mapped) const {
    return estimate_change(std::move(sample), transitions_, period_.classes.size(),
                           {scale_.size, of_mapped ? std::optional(mapped_ground(change)) : std::nullopt},
                           settings_.figures);
  }

  const AssessedSample& assessed_;
  const Settings& settings_;
  const PeriodAssessment& period_;
  std::vector<double> mapped_;  ///< By id.
  ClassOrder order_;
  std::vector<TransitionArea> transitions_;
  AreaScale scale_;
};

/// The areas of two dates then differ by more than what changed.
void warn_of_unequal_ground(ChangeAssessment& result) {
  constexpr double kSameGround = 0.999;
  const auto ground = [](const Assessment& part) { return part.map ? mapped_ground(*part.map) : 0; };
  std::vector<std::string> names;
  for (const PeriodAssessment& period : result.periods) {
    const double larger =
        std::max(ground(result.dates[period.from].assessment), ground(result.dates[period.to].assessment));
    if (const double share = ground(period.change) / larger; share > 0 && share < kSameGround)
      names.push_back(fmt::format("{} ({:.1f}%)", result.name_of(period), 100 * share));
  }
  if (names.empty()) return;
  warn(
      result.warnings, "ground_differs",
      "Change is for the ground that has a class at both dates, which is only a part of a date's own: {}. So "
      "report the net change, and not the difference between the areas of two dates.",
      list_some(names, 3));
}

}  // namespace

PeriodAssessment estimate_period(const AssessedSample& assessed, Settings settings) {
  settings.gates.clear();  // They are for the classes of each date.
  PeriodAssessment period;
  period.change = estimate_accuracy_in(assessed, change_or_not(assessed.classes), settings);
  const TransitionEstimator estimator(assessed, settings, period);
  static_cast<ChangeFigures&>(period) = estimator.whole();
  period.zones = estimator.zones();
  return period;
}

void gather_change_warnings(ChangeAssessment& result) {
  std::vector<std::pair<Warning, std::vector<std::string>>> owners;
  const auto gather = [&](const std::string& name, const Assessment& part) {
    for (const Warning& warning : part.warnings) {
      auto known = std::ranges::find(owners, warning, &decltype(owners)::value_type::first);
      if (known == owners.end()) known = owners.insert(known, {warning, {}});
      known->second.push_back(name);
    }
  };
  for (const DateAssessment& date : result.dates) gather(date.name, date.assessment);
  for (const PeriodAssessment& period : result.periods) gather(result.name_of(period), period.change);
  for (const auto& [warning, names] : owners) {
    // The dates come first.
    const bool of_all_dates =
        names.size() >= result.dates.size() && names[result.dates.size() - 1] == result.dates.back().name;
    if (of_all_dates) {
      add_once(result.warnings, warning);
    } else if (warning.code != "unused_code") {  // Another date has a use for it.
      result.warnings.emplace_back(warning.code, list_some(names, 3) + ": " + warning.text);
    }
  }
  warn_of_unequal_ground(result);
}

}  // namespace mapacc
