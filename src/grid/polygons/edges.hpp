#pragma once

#include <cstdint>
#include <span>

#include "grid/raster/grid.hpp"

namespace mapacc {

/// A side of a polygon, in pixel coordinates.
struct Edge {
  Point top, bottom;

  static Edge between(const Point& a, const Point& b) {
    const std::array ends{&a, &b};  // Chosen by index, as a branch on the direction would be mispredicted.
    return {*ends[static_cast<std::size_t>(b.y < a.y)], *ends[static_cast<std::size_t>(b.y >= a.y)]};
  }

  /// Crossings are measured from the top, so that neighbours agree, unless that end is too far away for
  /// precision.
  [[nodiscard]] Point origin() const { return top.y < -1e9 && std::abs(bottom.y) < -top.y ? bottom : top; }
  [[nodiscard]] double x_at(double y) const {
    return origin().x + (y - origin().y) * (bottom.x - top.x) / (bottom.y - top.y);
  }
};

/// toggle_crossings() needs so many rows below its window, which it leaves as they are.
inline constexpr std::size_t kSpareRows = 4;

/// Where an edge crosses a row of the window, flips the bit of the first pixel to its right. `bits` are those
/// of the window's top row from column `left` on, and each row has so many `words`.
void toggle_crossings(std::span<const Edge> edges, const Window& window, std::uint64_t* bits, int left,
                      std::size_t words);

}  // namespace mapacc
