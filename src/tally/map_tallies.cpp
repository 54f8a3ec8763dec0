#include "tally/map_tallies.hpp"

namespace mapacc {
namespace {

constexpr std::uint32_t kOfAnotherMap = 0xffffffff;

}  // namespace

MapTallies::MapTallies(Tally all, const ClassTable& classes)
    : maps_(std::exchange(all.maps, {})),
      states_(std::exchange(all.states, {})),
      counts_(std::exchange(all.counts, {})),
      totals_(std::exchange(all.totals, {})),
      window_votes_(std::exchange(all.window_votes, {})),
      stratum_states_(std::exchange(all.stratum_states, {})),
      rest_(std::move(all)) {
  for (MapState& state : states_) state.ignored_elsewhere = classes.ignores(state);
  rest_.state_ids = {};
  rest_.has_rivals = true;
}

Tally MapTallies::operator[](std::size_t map) const {
  Tally tally = rest_;
  tally.maps = {maps_[map]};
  for (ReferenceImage& image : tally.reference.images) image.files.maps = {image.files.maps[map]};

  std::vector<std::uint32_t> positions;
  positions.reserve(states_.size());
  MapState own;
  for (const MapState& state : states_) {
    own.labels.assign(state.mapped() ? 1 : 0, state.mapped() ? state.label_on(map) : kNoLabel);
    own.zone = state.zone;
    own.in_aoi = state.in_aoi;
    own.ignored_elsewhere = state.ignored_elsewhere;
    positions.push_back(state.tells_of(map) ? tally.add_state(own) : kOfAnotherMap);
  }

  std::size_t next = 0;
  for (std::size_t& end : tally.count_ends) {
    for (; next < end; ++next) {
      const auto& [state, claim, size] = counts_[next];
      if (positions[state] != kOfAnotherMap) tally.counts.push_back({positions[state], claim, size});
    }
    end = tally.counts.size();
  }
  if (!totals_.empty()) tally.totals.resize(tally.states.size());
  for (std::size_t state = 0; state < totals_.size(); ++state) {
    if (positions[state] != kOfAnotherMap) tally.totals[positions[state]] += totals_[state];
  }
  for (const auto& [stratum, state] : stratum_states_) {
    if (positions[state] != kOfAnotherMap) tally.stratum_states.emplace(stratum, positions[state]);
  }
  for (const WindowVote& vote : window_votes_) {
    if (vote.map == map) tally.window_votes.push_back({vote.unit, 0, vote.label, vote.pixels});
  }
  return tally;
}

std::vector<std::uint32_t> MapTallies::kinds() const {
  std::vector<std::uint32_t> kinds;
  std::size_t begin = 0;
  for (const std::size_t end : rest_.count_ends) {
    kinds.push_back(begin < end ? counts_[begin].state : 0);
    begin = end;
  }
  return kinds;
}

}  // namespace mapacc
