#include "grid/polygons/packed_spans.hpp"

#include <algorithm>
#include <limits>

namespace mapacc {

bool is_worth_packing(std::size_t spans, const Window& window, Shape shape) {
  return std::max(window.width(), window.height()) <= std::numeric_limits<std::uint8_t>::max() &&
         spans * sizeof(PackedSpan) < count_vertices(shape) * sizeof(Point);
}

void pack(std::span<const Span> spans, const Window& window, std::vector<PackedSpan>& packed) {
  packed.resize(packed.size() + spans.size());
  std::ranges::transform(spans, packed.end() - std::ssize(spans), [window](const Span& span) {
    return PackedSpan{static_cast<std::uint8_t>(span.row - window.top),
                      static_cast<std::uint8_t>(span.begin - window.left),
                      static_cast<std::uint8_t>(span.end - window.left)};
  });
}

void unpack(std::span<const PackedSpan> packed, Window window, std::uint32_t shape, Window clip,
            std::vector<Span>& spans) {
  const Claimant by(shape, Claim::kOwn);
  for (const PackedSpan span : packed) {
    const int row = window.top + span.row;
    const int begin = std::max(window.left + span.begin, clip.left);
    const int end = std::min(window.left + span.end, clip.right);
    if (row >= clip.top && row < clip.bottom && begin < end) spans.push_back({row, begin, end, by});
  }
}

}  // namespace mapacc
