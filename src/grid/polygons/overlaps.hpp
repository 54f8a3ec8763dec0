#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "grid/polygons/run_values.hpp"
#include "grid/raster/grid.hpp"
#include "grid/raster/span.hpp"

namespace mapacc {

/// Decides whom a pixel under several polygons counts for.
class OverlapResolver {
 public:
  /// Polygons in different `groups` (by shape) conflict. Among those of one group, the lowest of `ranks`
  /// owns.
  OverlapResolver(std::span<const std::uint32_t> groups, std::span<const std::uint32_t> ranks)
      : groups_(groups), ranks_(ranks) {}

  /// Splits the `spans` of one window by their claims, and appends the `links` between polygons that share a
  /// pixel. Throws Error where polygons lie so deep that the work would not end.
  void resolve(const Window& window, std::vector<Span>& spans, std::vector<Link>& links);

 private:
  bool mark_overlaps(std::span<const Span> spans);
  void take_contested(std::vector<Span>& spans);
  void choose_owners();
  void split(const Span& span, std::vector<Link>& links);
  [[nodiscard]] std::size_t offset(int row, int column) const {
    return static_cast<std::size_t>(row - window_.top) * window_.width() + (column - window_.left);
  }

  std::span<const std::uint32_t> groups_, ranks_;
  Window window_;
  std::vector<std::uint64_t> once_, twice_;  ///< A bit per pixel; most polygons meet no other and stop here.
  RunValues owners_;                         ///< Shapes.
  std::vector<Span> contested_;
  std::array<std::vector<Span>, 4> by_claim_;
};

}  // namespace mapacc
