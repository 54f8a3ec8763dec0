#include "design/discordance.hpp"

#include "tally/map_tallies.hpp"

namespace mapacc {

Discordance count_discordant(const Tally& tally, const ClassTable& classes) {
  const Reference& reference = tally.reference;
  Discordance sum(tally.maps.size());
  sum += tally.discordance;  // Weights and shares are of whole units, which are never counted apart.
  const double scale = reference.weight_scale();
  std::vector<ClassId> shown(tally.maps.size());
  const auto add = [&](LabelId label, double amount) {
    const LabelClass& truth = classes.of_reference()[label];
    if (!truth.ignored) sum.add(amount, [&](std::size_t map) { return shown[map] == truth.id; });
  };
  for (std::size_t i = 0; i < reference.units.size(); ++i) {
    if (!tests_maps(reference, reference.units[i])) continue;
    for (const Count& count : tally.counts_of(i)) {
      const MapState& state = tally.states[count.state];
      if (state.only_map || count.claim != Claim::kOwn || !classes.in_population(state)) continue;
      for (std::size_t map = 0; map < shown.size(); ++map) shown[map] = classes.on(state, map).id;
      const double amount = count.size.pixels * scale * reference.weight(i);
      if (reference.shares.empty()) add(reference.units[i].label, amount);
      for (std::size_t part = 0; part < reference.shares.labels.size(); ++part)
        add(reference.shares.labels[part], amount * reference.shares.of(i)[part]);
    }
  }
  return sum;
}

}  // namespace mapacc
