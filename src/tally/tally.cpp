#include "tally/tally.hpp"

#include <numeric>

#include "classes/transitions.hpp"

namespace mapacc {
namespace {

std::uint64_t hash_of_state(const MapState& state) {
  return std::accumulate(state.labels.begin(), state.labels.end(),
                         hash_with(state.only_map.value_or(0), state.zone), hash_with);
}

}  // namespace

std::vector<std::string> MapInfo::labels_of_dates() const {
  if (!of_transitions) return labels.texts();
  Labels all;
  for (const std::string& label : labels.texts()) {
    const auto ends = *ends_of_label(label);
    for (const std::string_view end : ends) all.intern(end);
  }
  return all.texts();
}

std::uint32_t Tally::position_of(const MapState& state) const {
  return state_ids.find(hash_of_state(state), [&](std::uint32_t other) { return states[other] == state; });
}

std::uint32_t Tally::add_state(const MapState& state) {
  const std::uint32_t position =
      state_ids.find_or_add(hash_of_state(state), static_cast<std::uint32_t>(states.size()),
                            [&](std::uint32_t other) { return states[other] == state; });
  if (position == states.size()) states.push_back(state);
  return position;
}

void Tally::end_unit(const ReferenceUnit& unit) {
  reference.units.push_back(unit);
  count_ends.push_back(counts.size());
}

void Tally::end_class(std::span<const std::optional<Code>> codes) {
  const auto text = [](std::optional<Code> code) {
    return code ? std::to_string(*code) : std::string(kBackgroundLabel);
  };
  const std::string label =
      codes.size() == 1 ? text(codes[0]) : transition_label(text(codes[0]), text(codes[1]));
  end_unit({.label = reference.labels.intern(label),
            .kind = codes.front() || codes.back() ? ReferenceUnit::Kind::kBulk
                                                  : ReferenceUnit::Kind::kBackground});
}

bool Tally::knows_units() const {
  if (reference.kind != ReferenceKind::kMatrix) return reference.kind != ReferenceKind::kRaster;
  return std::ranges::all_of(
      counts, [](const Count& count) { return count.size.pixels == std::floor(count.size.pixels); });
}

double Tally::valid_area() const {
  double area = 0;
  for (std::size_t i = 0; i < totals.size(); ++i)
    area += states[i].mapped() && states[i].tells_of(0) ? totals[i].area : 0;
  return area;
}

double Tally::labelled_share() const {
  double labelled = 0;
  for (std::size_t unit = 0; unit < reference.units.size(); ++unit) {
    if (reference.units[unit].label == kNoLabel) continue;
    for (const Count& count : counts_of(unit)) {
      const MapState& state = states[count.state];
      if (count.claim == Claim::kOwn && state.valid() && state.tells_of(0)) labelled += count.size.area;
    }
  }
  const double whole = valid_area();
  return whole > 0 ? labelled / whole : 0;
}

std::string Tally::fingerprint() const {
  std::map<std::string, double> pixels;
  for (std::size_t i = 0; i < totals.size(); ++i) {
    if (states[i].mapped() && totals[i].pixels > 0)
      pixels[maps[0].labels[states[i].labels[0]]] += totals[i].pixels;
  }
  std::string text = fmt::format("{}x{}", maps[0].width, maps[0].height);
  for (const auto& [label, count] : pixels) text += fmt::format(" {}:{:.0f}", label, count);
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return fmt::format("m{:016x}", hash);
}

Unit polygon_unit(const Tally& tally, const Settings& settings) {
  if (tally.maps[0].content == Content::kValues) return Unit::kFeature;
  const std::optional<Design> design = known_design(tally.reference, settings);
  const bool drawn_as_plots = design && design != Design::kPriors && design != Design::kCensus;
  return settings.unit.value_or(drawn_as_plots || !tally.reference.shares.empty() ? Unit::kFeature
                                                                                  : Unit::kPixel);
}

bool needs_mapped_areas(const Reference& reference, const Settings& settings) {
  const std::optional<Design> design = known_design(reference, settings);
  if (!design || !settings.design.sizes.empty()) return false;
  return design != Design::kPriors || settings.design.priors_from == PriorsFrom::kMap;
}

}  // namespace mapacc
