#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "grid/polygons/shapes.hpp"
#include "grid/raster/span.hpp"

namespace mapacc {

/// A span within a small window, counted from its corner.
struct PackedSpan {
  std::uint8_t row, begin, end;
};

/// Whether so many spans within the window can be packed, and then take less room than the shape's vertices.
bool is_worth_packing(std::size_t spans, const Window& window, Shape shape);

/// Appends spans that lie within the window.
void pack(std::span<const Span> spans, const Window& window, std::vector<PackedSpan>& packed);

/// Appends what lies within `clip` of those that were packed in the window.
void unpack(std::span<const PackedSpan> packed, Window window, std::uint32_t shape, Window clip,
            std::vector<Span>& spans);

}  // namespace mapacc
