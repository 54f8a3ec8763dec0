#pragma once

#include "tally/class_table.hpp"

namespace mapacc {

/// Whether a unit's ground counts in the main figures, where its class and the maps' do. It foretells
/// sort_units(), for a pass that must know before there is a design.
inline bool tests_maps(const Reference& reference, const ReferenceUnit& unit) {
  return unit.label != kNoLabel && !unit.excluded && !unit.on_training &&
         (unit.stratum != kNoLabel || reference.stratum_labels.size() == 0);
}

/// The tally of a comparison as one for each map. All have the same units, on the same ground.
class MapTallies {
 public:
  MapTallies(Tally all, const ClassTable& classes);

  [[nodiscard]] std::size_t size() const { return maps_.size(); }
  [[nodiscard]] Tally operator[](std::size_t map) const;
  /// By unit: the same number for those points and plots at which all maps show the same.
  [[nodiscard]] std::vector<std::uint32_t> kinds() const;

 private:
  // What was taken out of the rest, which holds for each map.
  std::vector<MapInfo> maps_;
  std::vector<MapState> states_;
  std::vector<Count> counts_;
  std::vector<PixelArea> totals_;
  std::vector<WindowVote> window_votes_;
  std::set<std::pair<LabelId, std::uint32_t>> stratum_states_;
  Tally rest_;
};

}  // namespace mapacc
