#pragma once

#include "grid/raster/counter.hpp"
#include "masks/image.hpp"

namespace mapacc {

/// A shade for each mask of an image, with the pixels that show those.
using ShadePixels = std::vector<std::pair<std::vector<Shade>, std::uint64_t>>;

/// One thread's. It keeps its Counter from image to image, as a new one costs as much as counting a chip.
class ImageCounter {
 public:
  ShadePixels count(Image& image);

 private:
  std::string path_;
  std::vector<std::size_t> plane_bytes_;
  std::vector<std::vector<std::uint64_t>> values_;  ///< By the counter's combination.
  std::unique_ptr<Counter> counter_;
};

/// What the images of a pool show, before any shade has a class.
struct ShadeCounts {
  struct Cell {
    std::uint32_t combination;
    std::uint64_t pixels;
  };

  /// A shade for each mask of an image, with its number. The numbers depend on the threads.
  std::map<std::vector<Shade>, std::uint32_t> combinations;
  std::vector<std::vector<Cell>> cells;  ///< By image: those that are not 0.

  /// Fills the cells of an image. Throws, naming its `label`, where the pool then has too many combinations.
  void set(std::size_t image, const ShadePixels& found, const std::string& label);
};

/// Reads each image once. Throws, and lists them, where masks do not fit their labels. `bare` promises that
/// no file has a sidecar.
ShadeCounts count_shades(std::span<const ImageFiles> images, bool bare, const ReadingRules& rules,
                         const Execution& execution);

}  // namespace mapacc
