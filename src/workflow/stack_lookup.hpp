#pragma once

#include <vector>

#include "workflow/map_stack.hpp"

namespace mapacc {

/// The classes of several maps at points and plots, each looked up on the map's own grid.
class StackLookup {
 public:
  /// `subjects` says of each whether it is looked up here.
  explicit StackLookup(std::vector<bool> subjects);

  /// Takes the next map's own evidence. Its labels join those of the stack's evidence.
  void add(const Evidence& own, const Options& options, Evidence& joint);

  /// Gives each of those subjects its one count, in place of any that it has.
  void apply(MapStack& stack, Evidence& joint) const;

 private:
  struct Sighting {
    bool on_all_maps = true, in_aoi = true, conflict = false;
  };

  std::vector<bool> looked_up_;
  std::vector<Sighting> sightings_;           ///< By subject.
  std::vector<std::vector<LabelId>> labels_;  ///< By map and subject.
};

}  // namespace mapacc
