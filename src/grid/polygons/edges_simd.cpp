#include "grid/polygons/edges.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "grid/polygons/edges_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mapacc::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Row r is sampled at r + 0.5, where top <= y < bottom; the first column right of a crossing has x < c + 0.5.
// The arithmetic is that of Edge::x_at(), step for step.
void toggle_bits(std::span<const Edge> edges, const Window window, std::uint64_t* top_row, int left,
                 std::size_t words) {
  const hn::CappedTag<double, kSpareRows> tag;
  const hn::Rebind<std::int32_t, decltype(tag)> narrow;
  const auto half = hn::Set(tag, 0.5), lowest = hn::Set(tag, window.left),
             highest = hn::Set(tag, window.right);
  const auto middles = hn::Iota(tag, 0.5);
  for (const Edge& edge : edges) {
    const double first = std::ceil(bounded(edge.top.y - 0.5, window.top, window.bottom));
    const double last = std::ceil(bounded(edge.bottom.y - 0.5, window.top, window.bottom));
    const Point origin = edge.origin();
    const auto width = hn::Set(tag, edge.bottom.x - edge.top.x),
               height = hn::Set(tag, edge.bottom.y - edge.top.y);
    std::uint64_t* bits = top_row + (static_cast<int>(first) - window.top) * words;
    auto y = hn::Add(hn::Set(tag, first), middles);
    // Most edges take one turn, and a branch on each of their rows would be mispredicted.
    auto rows = static_cast<int>(last - first);
    do {
      const auto run = hn::Div(hn::Mul(hn::Sub(y, hn::Set(tag, origin.y)), width), height);
      const auto x = hn::Add(hn::Add(hn::Set(tag, origin.x), run), half);
      // Whole before `left` is taken off, or rounding would make ties depend on the window.
      const auto whole = hn::Floor(hn::IfThenElse(hn::Gt(x, lowest), hn::Min(x, highest), lowest));
      std::array<std::int32_t, kSpareRows> columns;
      hn::StoreU(hn::Sub(hn::DemoteTo(narrow, whole), hn::Set(narrow, left)), narrow, columns.data());
      for (std::size_t i = 0; i < hn::Lanes(tag); ++i, --rows, bits += words) {
        const auto column = static_cast<unsigned>(columns[i]);
        bits[column / 64] ^= static_cast<std::uint64_t>(rows > 0) << (column % 64);
      }
      y = hn::Add(y, hn::Set(tag, static_cast<double>(hn::Lanes(tag))));
    } while (rows > 0);
  }
}

}  // namespace mapacc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mapacc {

HWY_EXPORT(toggle_bits);

void toggle_crossings(std::span<const Edge> edges, const Window& window, std::uint64_t* bits, int left,
                      std::size_t words) {
  HWY_DYNAMIC_DISPATCH(toggle_bits)(edges, window, bits, left, words);
}

}  // namespace mapacc
#endif
