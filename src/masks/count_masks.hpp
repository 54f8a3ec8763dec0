#pragma once

#include "masks/shade_counts.hpp"
#include "tally/tally.hpp"

namespace mapacc {

/// Images, each with a prediction of every model and a label.
struct MaskSet {
  std::vector<std::string> names;  ///< Of each model's masks, and then of the labels.
  std::vector<ImageFiles> images;
  bool bare = false;  ///< No file has a sidecar.
};

struct CountedMasks {
  Tally tally;
  std::vector<MaskSide> sides;  ///< To read the masks again.
};

/// Each class of each label becomes a unit, and the units of an image one cluster.
CountedMasks count_masks(MaskSet masks, const Settings& settings, const Execution& execution);

/// The same for masks that have been read. They have the legends and nodata values of the `first`.
CountedMasks tally_masks(MaskSet masks, ShadeCounts counts, const Image& first, const Settings& settings);

}  // namespace mapacc
