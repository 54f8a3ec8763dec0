#include "tally/tally_sum.hpp"

#include "classes/class_names.hpp"

namespace mapacc {

bool TallySum::fits(const Tally& tile) const {
  if (tiles_ == 0) return true;
  const Reference& a = whole_.reference;
  const Reference& b = tile.reference;
  if (a.drawn != b.drawn || a.kind != b.kind || a.zone_labels != b.zone_labels || a.repeats != b.repeats ||
      a.weights != b.weights || a.plots != b.plots || a.shares.values != b.shares.values ||
      whole_.zone_pixels.size() != tile.zone_pixels.size())
    return false;
  const auto same_labels = [](const ReferenceUnit& x, const ReferenceUnit& y) {
    return x.label == y.label && x.stratum == y.stratum && x.zone == y.zone && x.alternate == y.alternate &&
           (x.excluded == Exclusion::kRepeated) == (y.excluded == Exclusion::kRepeated);
  };
  // Machines may differ in the last digits of an area on the ellipsoid.
  return a.kind == ReferenceKind::kRaster ||
         (a.labels == b.labels && a.stratum_labels == b.stratum_labels &&
          a.alternate_labels == b.alternate_labels &&
          std::ranges::equal(a.stratum_areas, b.stratum_areas, is_same_area) &&
          std::ranges::equal(a.units, b.units, same_labels));
}

void TallySum::add(const Tally& tile, std::span<const std::uint32_t> units) {
  if (tiles_ == 0) {
    whole_ = {.maps = tile.maps,
              .reference = tile.reference,
              .zone_pixels = std::vector<ZonePixels>(tile.zone_pixels.size()),
              .areas_in_pixels = tile.areas_in_pixels,
              .warnings = tile.warnings,
              .whereabouts = tile.whereabouts,
              .training_whereabouts = tile.training_whereabouts};
    sightings_.resize(tile.reference.units.size());
    seen_on_.resize(tile.reference.units.size());
  }
  const std::vector<std::uint32_t> states = add_states(tile);
  if (tile.reference.kind == ReferenceKind::kRaster) {
    for (std::size_t i = 0; i < tile.reference.units.size(); ++i) {
      auto& sizes = raster_classes_[parse_code(tile.reference.labels[tile.reference.units[i].label])];
      for (const Count& count : tile.counts_of(i)) sizes[states[count.state]] += count.size;
    }
  } else {
    add_features(tile, units, states);
  }
  for (const auto& [stratum, state] : tile.stratum_states)
    whole_.stratum_states.emplace(stratum, states[state]);
  // Most warnings come from every tile, some with its name in them.
  for (const Warning& warning : tile.warnings) {
    if (std::ranges::count(whole_.warnings, warning.code, &Warning::code) == 0)
      whole_.warnings.push_back(warning);
  }
  if (tile.training_whereabouts.empty()) whole_.training_whereabouts.clear();
  whole_.labelled_area += tile.labelled_area;
  for (std::size_t zone = 0; zone < tile.zone_pixels.size(); ++zone) {
    whole_.zone_pixels[zone].all += tile.zone_pixels[zone].all;
    whole_.zone_pixels[zone].disputed += tile.zone_pixels[zone].disputed;
  }
  ++tiles_;
}

std::vector<std::uint32_t> TallySum::add_states(const Tally& tile) {
  std::vector<LabelId> labels;
  for (const std::string& label : tile.maps[0].labels.texts())
    labels.push_back(whole_.maps[0].labels.intern(label));
  std::vector<std::uint32_t> ids;
  for (MapState state : tile.states) {
    for (LabelId& label : state.labels) label = labels[label];
    ids.push_back(whole_.add_state(state));
  }
  if (!tile.totals.empty() || !whole_.totals.empty()) whole_.totals.resize(whole_.states.size());
  for (std::size_t i = 0; i < tile.totals.size(); ++i) whole_.totals[ids[i]] += tile.totals[i];
  return ids;
}

TallySum::Sighting TallySum::sighting_of(const Tally& tile, std::size_t unit) {
  const std::span<const Count> counts = tile.counts_of(unit);
  if (counts.empty()) return tile.reference.units[unit].excluded ? Sighting::kExcluded : Sighting::kNone;
  const bool has_class =
      std::ranges::any_of(counts, [&](const Count& count) { return tile.states[count.state].mapped(); });
  if (tile.reference.units[unit].kind == ReferenceUnit::Kind::kPolygon)
    return has_class ? Sighting::kPixels : Sighting::kPixelsOfNodata;
  return has_class ? Sighting::kPoint : Sighting::kPointOnNodata;
}

void TallySum::add_features(const Tally& tile, std::span<const std::uint32_t> units,
                            const std::vector<std::uint32_t>& states) {
  const auto in_whole = [&](std::uint32_t own) { return units.empty() ? own : units[own]; };
  for (std::uint32_t own = 0; own < tile.reference.units.size(); ++own) {
    const ReferenceUnit& unit = tile.reference.units[own];
    const std::uint32_t i = in_whole(own);
    if (const Sighting sighting = sighting_of(tile, own); sighting > sightings_[i]) {
      sightings_[i] = sighting;
      seen_on_[i] = tiles_;
      whole_.reference.units[i] = unit;
    }
    const bool of_pixels = unit.kind == ReferenceUnit::Kind::kPolygon;
    for (const Count& count : tile.counts_of(own))
      counts_.push_back({i, tiles_, of_pixels, {states[count.state], count.claim, count.size}});
  }
  for (WindowVote vote : tile.window_votes) {
    vote.unit = in_whole(vote.unit);
    vote.label = whole_.maps[0].labels.intern(tile.maps[0].labels[vote.label]);
    whole_.window_votes.push_back(vote);
  }
  for (const Link& link : tile.links) whole_.links.push_back({in_whole(link.first), in_whole(link.second)});
}

// A polygon has its pixels on all tiles; a point, or what stands in for a small polygon, counts on one.
void TallySum::gather_features() {
  std::ranges::sort(counts_, {}, [](const UnitCount& of) { return std::pair(of.unit, of.tile); });
  auto next = counts_.begin();
  for (std::uint32_t i = 0; i < whole_.reference.units.size(); ++i) {
    const bool by_pixels = whole_.reference.units[i].kind == ReferenceUnit::Kind::kPolygon;
    for (; next != counts_.end() && next->unit == i; ++next) {
      if (by_pixels ? next->of_pixels : next->tile == seen_on_[i]) whole_.counts.push_back(next->count);
    }
    whole_.count_ends.push_back(whole_.counts.size());
  }
}

// Strata follow the labels, whose order must not depend on that of the tiles.
void TallySum::sort_map_labels() {
  Labels& labels = whole_.maps[0].labels;
  const Labels unsorted = std::exchange(labels, {});
  std::vector<std::string> texts = unsorted.texts();
  std::ranges::sort(texts, {}, key_of);
  for (const std::string& text : texts) labels.intern(text);
  whole_.state_ids = {};
  for (MapState& state : std::exchange(whole_.states, {})) {
    for (LabelId& label : state.labels) label = labels.intern(unsorted[label]);
    whole_.add_state(state);
  }
  for (WindowVote& vote : whole_.window_votes) vote.label = labels.intern(unsorted[vote.label]);
  std::ranges::sort(whole_.window_votes);
}

Tally TallySum::finish() && {
  if (whole_.reference.kind == ReferenceKind::kRaster) {
    whole_.reference.units.clear();
    whole_.reference.labels = {};
    for (const auto& [code, sizes] : raster_classes_) {
      for (const auto& [state, size] : sizes) whole_.counts.push_back({state, Claim::kOwn, size});
      whole_.end_class({&code, 1});
    }
  } else {
    gather_features();
  }
  sort_map_labels();
  return std::move(whole_);
}

}  // namespace mapacc
