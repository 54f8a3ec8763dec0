#pragma once

#include "pass/cross_tab.hpp"

// The classes of several maps on the ground that they share, each map by itself. Together they would make
// nearly as many combinations as there are pixels.

namespace mapacc {

/// The maps of a comparison, which are the first rasters of a plan, and what they are judged by.
struct Rivals {
  /// A class, by any number from 0 that both sides give it.
  using Class = std::int32_t;
  static constexpr Class kIgnored = -1;

  struct Shape {
    bool whole;   ///< It is one unit, whose pixel the maps are counted at together.
    Class truth;  ///< kIgnored where its pixels judge no map.
  };

  std::size_t maps = 0, finest = 0;
  bool against_raster = false;  ///< The raster after the maps judges them.
  /// Of a code of one of those rasters. Any worker may call it.
  std::function<Class(std::size_t layer, Code)> class_of;
  std::vector<Shape> shapes;
};

/// As cross_tabulate(), but each combination tells of one map, unless it is under a whole shape.
CrossTab cross_tabulate_apart(const ScanPlan& plan, const Rivals& rivals, const PixelWeights& weights,
                              bool weigh_shapes, const Execution& execution);

}  // namespace mapacc
