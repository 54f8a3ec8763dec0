#include "grid/polygons/packed_spans.hpp"

#include <algorithm>
#include <limits>

namespace mapacc {

bool is_worth_packing(std::size_t spans, const Window& window, Shape shape) {
  std::size_t vertices = 0;
  for (const Ring& ring : shape) vertices += ring.size;
  return std::max(window.width(), window.height()) <= std::numeric_limits<std::uint8_t>::max() &&
         spans * sizeof(PackedSpan) < vertices * sizeof(Point);
}

void pack(std::span<const Span> spans, const Window& window, std::vector<PackedSpan>& packed) {
  packed.resize(packed.size() + spans.size());
  std::ranges::transform(spans, packed.end() - std::ssize(spans), [window](const Span& span) {
    return PackedSpan{static_cast<std::uint8_t>(span.row - window.top),
                      static_cast<std::uint8_t>(span.begin - window.left),
                      static_cast<std::uint8_t>(span.end - window.left)};
  });
}

void unpack(std::span<const PackedSpan> packed, const Window& window, std::uint32_t shape, const Window& clip,
            std::vector<Span>& spans) {
  const Claimant by(shape, Claim::kOwn);
  const Window corner = window, limit = clip;  // Which no store to a span can be taken to change.
  for (const PackedSpan span : packed) {
    const int row = corner.top + span.row;
    const int begin = std::max(corner.left + span.begin, limit.left);
    const int end = std::min(corner.left + span.end, limit.right);
    if (row >= limit.top && row < limit.bottom && begin < end) spans.push_back({row, begin, end, by});
  }
}

}  // namespace mapacc
