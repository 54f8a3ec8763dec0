#include "tally/periods.hpp"

#include "base/message.hpp"
#include "classes/transitions.hpp"
#include "mapacc/model/text.hpp"
#include "tally/class_table.hpp"

namespace mapacc {

void require_shared_class(const Tally& tally, const ClassRules& rules) {
  if (tally.maps.size() == 1 || std::min(tally.maps[0].labels.size(), tally.maps[1].labels.size()) < 2)
    return;
  const ClassTable classes(tally, rules);
  const auto is_on_first = [&](const LabelClass& later) {
    return std::ranges::count(classes.of_map(0), later.id, &LabelClass::id) > 0;
  };
  if (std::ranges::any_of(classes.of_map(1), is_on_first)) return;
  fail(
      "{} has the classes {}, and {} has {}, so all ground would pass for change. Pair them with <<legend>> "
      "or <<recode-map>>.",
      tally.maps[0].name, list_some(tally.maps[0].labels.texts(), 4), tally.maps[1].name,
      list_some(tally.maps[1].labels.texts(), 4));
}

Tally as_transitions(Tally tally) {
  if (tally.maps.size() == 1) return tally;
  const MapInfo &from = tally.maps[0], &to = tally.maps[1];
  MapInfo both{.name = from.name + " to " + to.name,
               .width = std::max(from.width, to.width),
               .height = std::max(from.height, to.height),
               .nodata = from.nodata,
               .of_transitions = true};
  tally.state_ids = {};
  for (MapState state : std::exchange(tally.states, {})) {
    if (state.mapped())
      state.labels = {
          both.labels.intern(transition_label(from.labels[state.labels[0]], to.labels[state.labels[1]]))};
    tally.add_state(state);
  }
  tally.maps = {std::move(both)};
  return tally;
}

std::string reversed_fingerprint(Tally tally) {
  const Labels labels = std::exchange(tally.maps[0].labels, {});
  for (const std::string& label : labels.texts()) {
    const auto [from, to] = *ends_of_label(label);
    tally.maps[0].labels.intern(transition_label(to, from));
  }
  return tally.fingerprint();
}

Reference join_dates(const Reference& earlier, const Reference& later) {
  Reference both = earlier;
  both.labels = {};
  both.legend = complete_legend(std::move(both.legend), later.legend);
  both.account.interpreters.reset();
  if (later.name != earlier.name) both.name += " and " + later.name;
  if (!later.account.field.empty()) both.account.field += ", " + later.account.field;

  // The first row with a label stands for a point's interpreters, and need not be the same at both dates.
  const auto point_of = [&](std::size_t i) { return later.points.empty() ? i : later.points[i]; };
  std::vector<const ReferenceUnit*> partners(later.units.size());
  for (std::size_t i = 0; i < later.units.size(); ++i) {
    const ReferenceUnit*& partner = partners[point_of(i)];
    if (partner == nullptr || !later.units[i].excluded || later.units[i].excluded == Exclusion::kTied)
      partner = &later.units[i];
  }
  for (std::size_t i = 0; i < both.units.size(); ++i) {
    ReferenceUnit& unit = both.units[i];
    const ReferenceUnit& partner = *partners[point_of(i)];
    // Of two points on one spot, the later date may take for a repeat what the earlier tells apart.
    if (!unit.excluded && partner.excluded != Exclusion::kRepeated) unit.excluded = partner.excluded;
    unit.label =
        unit.excluded
            ? kNoLabel
            : both.labels.intern(transition_label(earlier.labels[unit.label], later.labels[partner.label]));
  }
  return both;
}

Reference without_dates(std::span<const Reference* const> dates) {
  Reference all = *dates[0];
  all.labels = {};
  all.panel.reset();
  for (std::size_t i = 0; i < all.units.size(); ++i) {
    all.units[i].label = kNoLabel;
    if (std::ranges::any_of(dates, [&](const Reference* date) { return !date->units[i].excluded; }))
      all.units[i].excluded.reset();
  }
  return all;
}

void set_dated_reference(Reference dated, Tally& tally) {
  Reference& laid = tally.reference;
  for (std::size_t i = 0; i < dated.units.size(); ++i) {
    ReferenceUnit unit = laid.units[i];
    unit.label = dated.units[i].label;
    if (dated.units[i].excluded) unit.excluded = dated.units[i].excluded;
    dated.units[i] = unit;
  }
  dated.stratum_labels = std::move(laid.stratum_labels);
  dated.stratum_legend = std::move(laid.stratum_legend);
  dated.stratum_areas = std::move(laid.stratum_areas);
  dated.zone_labels = std::move(laid.zone_labels);
  laid = std::move(dated);
}

}  // namespace mapacc
