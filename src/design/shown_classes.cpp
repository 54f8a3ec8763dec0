#include "design/shown_classes.hpp"

#include <algorithm>
#include <set>

namespace mapacc {

std::optional<std::vector<ShownClass>> shown_classes(const AssessedSample& assessed,
                                                     const ClassOrder& order) {
  const Tally& tally = assessed.tally;
  const Strata& strata = assessed.strata;
  const bool by_label = strata.from == Strata::From::kOwnLabels;
  if (!assessed.design || strata.from == Strata::From::kReference ||
      (by_label ? tally.stratum_states.empty() : tally.totals.empty()))
    return std::nullopt;

  std::set<ShownClass> shown;
  const auto add = [&](StratumId stratum, const MapState& state) {
    if (stratum != kNoStratum && assessed.places[stratum] >= 0 && assessed.classes.in_population(state))
      shown.insert({state.zone, assessed.places[stratum], order.position(assessed.classes.on(state).id)});
  };
  for (const auto& [label, state] : tally.stratum_states) {
    if (by_label) add(strata.of_label[label], tally.states[state]);
  }
  for (std::size_t i = 0; !by_label && i < tally.totals.size(); ++i) {
    if (tally.totals[i].pixels > 0) add(strata.of({}, &tally.states[i], assessed.classes), tally.states[i]);
  }
  // Strata on another grid may meet a class in slivers that only a unit finds.
  for (const Outcome& outcome : assessed.units.outcomes) {
    if (!outcome.excluded) add(outcome.stratum, tally.states[outcome.state]);
  }
  if (std::ranges::count(shown, kOutside, &ShownClass::map) > 0) return std::nullopt;
  return std::vector(shown.begin(), shown.end());
}

void set_map_classes(std::span<const ShownClass> shown, Sample& sample) {
  std::set<std::pair<std::int32_t, ClassIndex>> pairs;
  for (const ShownClass& one : shown) pairs.emplace(one.place, one.map);
  for (Stratum& stratum : sample.strata) stratum.map_classes.emplace();
  for (const auto& [place, map] : pairs) sample.strata[place].map_classes->push_back(map);
}

}  // namespace mapacc
