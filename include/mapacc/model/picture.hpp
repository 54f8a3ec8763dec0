#pragma once

#include <cstdint>
#include <vector>

#include "mapacc/model/legend.hpp"

namespace mapacc {

/// A small view of a map, and of where it is wrong. Its size depends on neither the map's nor the
/// reference's.
struct MapPicture {
  struct Feature {
    double x = 0, y = 0;  ///< From 0 to 1, from the top left corner.
    double share_correct = 0;
  };

  int width = 0, height = 0;
  double aspect = 1;     ///< Width over height, on the ground.
  bool cropped = false;  ///< It shows only the part of the map around the reference.
  /// The map's own, before any recoding, and each with a colour. At most 255, and none where the map is too
  /// large to be read for a picture.
  std::vector<ClassInfo> classes;
  std::vector<std::uint8_t> pixels;  ///< Row by row: 0 for none, else 1 plus a position in `classes`.
  /// Those that were used, where they are few enough to mark.
  std::vector<Feature> features;
  /// Otherwise, by pixel: how much of the reference there is mapped wrongly. NaN where it has none.
  std::vector<float> share_wrong;
};

}  // namespace mapacc
