#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "grid/raster/kernels.hpp"

namespace mapacc {

/// Counts the pairs of two planes of bytes pixel by pixel, which beats finding runs where those are short.
class PairHistogram {
 public:
  /// Up to kStretch pixels at a time, and 2^32 before they are taken.
  void add(const std::byte* first, const std::byte* second, std::size_t pixels) {
    counts_.resize(std::size_t{256} * 256);
    std::array<std::uint16_t, kStretch> cells;
    std::uint8_t rows = rows_;
    for (std::size_t i = 0; i < pixels; ++i) {
      const auto row = static_cast<std::uint8_t>(first[i]);
      // Shifted by the row, as cells that lie 4 kB apart slow each other down.
      const auto column = static_cast<std::uint8_t>(static_cast<std::uint8_t>(second[i]) + 16 * row);
      cells[i] = static_cast<std::uint16_t>(row << 8 | column);
      rows |= row;
    }
    rows_ = rows;
    std::uint32_t* const counts = counts_.data();
    std::size_t i = 0;
    for (; i + 4 <= pixels; i += 4) {
      ++counts[cells[i]];
      ++counts[cells[i + 1]];
      ++counts[cells[i + 2]];
      ++counts[cells[i + 3]];
    }
    for (; i < pixels; ++i) ++counts[cells[i]];
    empty_ = false;
  }

  /// Calls `take(first, second, pixels)` for each pair that was added, and forgets it.
  void take_all(const auto& take) {
    if (std::exchange(empty_, true)) return;
    for (std::size_t row = 0; row <= rows_; ++row) {
      const std::span<std::uint32_t> counts = std::span(counts_).subspan(row * 256, 256);
      if (std::accumulate(counts.begin(), counts.end(), 0U) == 0) continue;
      for (std::size_t column = 0; column < 256; ++column) {
        if (counts[column] != 0)
          take(static_cast<std::byte>(row), static_cast<std::byte>(column - 16 * row),
               std::exchange(counts[column], 0));
      }
    }
    rows_ = 0;
  }

 private:
  std::vector<std::uint32_t> counts_;
  std::uint8_t rows_ = 0;  ///< No first value is above it.
  bool empty_ = true;
};

}  // namespace mapacc
