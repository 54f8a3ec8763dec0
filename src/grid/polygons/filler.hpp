#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "grid/polygons/edges.hpp"
#include "grid/polygons/shapes.hpp"
#include "grid/raster/span.hpp"
#include "mapacc/model/options.hpp"

namespace mapacc {

/// Turns polygons into row spans. Within a part, a pixel is inside when an odd number of edges lies to its
/// left, which also gives self-crossing rings their meaning; parts are united. A centre exactly on an edge
/// belongs to the polygon to its left or below it, so neighbours never share one.
class SpanFiller {
 public:
  SpanFiller(const Grid& grid, PixelRule rule);

  /// Appends the pixels that `shape` takes within `clip`, which may reach beyond the grid.
  /// The choice of `clip` never changes what becomes of a pixel.
  void fill(Shape shape, std::uint32_t index, const Window& clip, std::vector<Span>& spans);

 private:
  struct Part {
    std::size_t edges_end;
    Box box;
  };

  void collect_edges(const Ring& ring, const Window& clip, Box& box);
  void collect_all_edges(const Ring& ring, Box& box);
  void mark_outline(const Edge& edge);
  void merge_part(const Window& part);
  void cross_inside();
  void emit(std::uint32_t index, std::vector<Span>& spans);
  std::uint64_t* row_of(std::vector<std::uint64_t>& bits, int row) const {
    return bits.data() + static_cast<std::size_t>(row - box_.top) * words_;
  }

  Grid grid_;
  PixelRule rule_;
  Point row_gradient_;  ///< Rows per world unit, to pass over far edges cheaply.
  std::vector<Point> corners_;
  std::vector<Edge> edges_;
  std::vector<Part> parts_;

  // Bitmaps of `box_`, with a spare column, all clear between calls. Bits replace the sorting of crossings.
  Window box_;
  std::size_t words_ = 0;
  std::vector<std::uint64_t> crossings_, inside_, outline_;
};

/// Whether the line through the middle row of pixel centres shows that the polygon holds one: a quick,
/// partial test.
bool holds_centre_in_middle_row(Shape shape, const Grid& grid, const Box& pixel_box);

/// A point inside a polygon, in the polygon's coordinates; none where it has no area.
std::optional<Point> interior_point(Shape shape);

}  // namespace mapacc
