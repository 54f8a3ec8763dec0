#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "mapacc/model/assessment.hpp"
#include "mapacc/model/input.hpp"
#include "mapacc/model/options.hpp"

namespace mapacc {

/// What was counted on one image.
struct ImageCounts {
  struct Cell {
    std::optional<Code> map, reference;  ///< None where that side has no data.
    std::uint64_t pixels = 0;
  };

  std::string name;  ///< Empty for one that goes by its position.
  std::vector<Cell> cells;
};

/// Masks in memory that come an image at a time, as in a training loop. It keeps their counts alone, and
/// belongs to one thread at a time.
class MaskPool {
 public:
  /// Throws UsageError for options that masks do not take.
  explicit MaskPool(const Options& options = {});
  ~MaskPool();
  MaskPool(const MaskPool&) = delete;
  MaskPool& operator=(const MaskPool&) = delete;

  /// Counts an image without adding it. Throws unless the two have one size, and hold classes.
  [[nodiscard]] ImageCounts count(const RasterSource& prediction, const RasterSource& label);
  /// Adds an image that this pool counted, or another with the same options.
  void add(const ImageCounts& image);

  [[nodiscard]] std::size_t size() const;
  /// As they were added.
  [[nodiscard]] std::vector<ImageCounts> images() const;

  /// What assess_masks() gives for the same masks in files.
  [[nodiscard]] Assessment assess() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mapacc
