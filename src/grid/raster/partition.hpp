#pragma once

#include <algorithm>
#include <cstddef>

#include "grid/raster/grid.hpp"

namespace mapacc {

/// Cuts a window into equal cells, numbered row by row. Cell borders lie at multiples of the cell's size.
class Cells {
 public:
  Cells() = default;
  Cells(const Window& whole, int cell_width, int cell_height)
      : whole_(whole), width_(cell_width), height_(cell_height), range_(range_of(whole)) {}

  bool operator==(const Cells&) const = default;
  [[nodiscard]] const Window& whole() const { return whole_; }
  [[nodiscard]] std::size_t size() const { return whole_.empty() ? 0 : range_.pixels(); }

  Window operator[](std::size_t i) const {
    const int left = (range_.left + static_cast<int>(i % range_.width())) * width_;
    const int top = (range_.top + static_cast<int>(i / range_.width())) * height_;
    return Window{left, top, left + width_, top + height_}.within(whole_);
  }

  /// The cell that holds a pixel of the whole.
  [[nodiscard]] std::size_t at(int x, int y) const { return index(x / width_, y / height_); }

  /// Calls `function(i)` for each cell that a part of the whole reaches.
  template <class Function>
  void for_each_under(const Window& part, Function function) const {
    if (part.empty()) return;
    const Window range = range_of(part);
    for (int row = range.top; row < range.bottom; ++row) {
      for (int column = range.left; column < range.right; ++column) function(index(column, row));
    }
  }

 private:
  [[nodiscard]] Window range_of(const Window& part) const {
    return {part.left / width_, part.top / height_, (part.right - 1) / width_ + 1,
            (part.bottom - 1) / height_ + 1};
  }
  [[nodiscard]] std::size_t index(int column, int row) const {
    return static_cast<std::size_t>(row - range_.top) * range_.width() + (column - range_.left);
  }

  Window whole_;
  int width_ = 1, height_ = 1;
  Window range_;
};

/// How a pass divides its work. A region is one task, for which polygons are filled at once.
/// Its chunks are what is read and counted at once, and consist of whole blocks.
struct Partition {
  static constexpr int kRegionWidth = 8192;  ///< Unless a chunk is wider.

  Cells regions;
  int chunk_width = 1, chunk_height = 1;

  Partition(const Window& extent, int block_width, int block_height, int region_height = 256)
      : chunk_width(block_width) {
    // Chunks fit the second-level cache, yet outweigh the cost of a call; regions give all cores several
    // each.
    constexpr int kChunkPixels = 1 << 16;
    constexpr int kChunkRows = 256;
    const int rows = std::clamp(kChunkPixels / block_width, 1, kChunkRows);
    chunk_height = std::max(1, rows / block_height) * block_height;
    regions = Cells(extent, std::max(1, kRegionWidth / chunk_width) * chunk_width,
                    std::max(1, region_height / chunk_height) * chunk_height);
  }

  bool operator==(const Partition&) const = default;
  [[nodiscard]] Cells chunks(std::size_t region) const {
    return {regions[region], chunk_width, chunk_height};
  }
};

}  // namespace mapacc
