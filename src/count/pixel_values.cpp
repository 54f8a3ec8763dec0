#include "count/pixel_values.hpp"

#include <numeric>
#include <tuple>
#include <utility>

#include "base/message.hpp"

namespace mapacc {
namespace {

constexpr std::size_t kMostValues = 100'000'000;

void note_pixels(const Pixels& pixels, bool by_pixel, PixelValues& values) {
  const std::size_t step = by_pixel ? 1 : pixels.size;
  for (std::size_t i = 0; i < pixels.size; i += step) {
    values.entries.push_back({pixels.by->shape, pixels.by->claim, pixels.row,
                              pixels.column + static_cast<int>(i), static_cast<std::uint16_t>(step),
                              pixels.best[i], static_cast<std::uint32_t>(values.entries.size())});
    for (std::size_t b = 0; b < pixels.map.size(); ++b) {
      const double* const first = &pixels.map[b][i];
      const auto [low, high] = std::minmax_element(first, first + step);
      values.low = std::min(values.low, *low);
      values.high = std::max(values.high, *high);
      values.columns[b].push_back(std::accumulate(first, first + step, 0.0));
    }
  }
}

}  // namespace

ValueCollector::ValueCollector(const Raster& map, Unit polygons, int workers)
    : map_(map),
      by_pixel_(polygons == Unit::kPixel),
      parts_(workers, {.columns = std::vector<std::vector<double>>(map.bands.size())}) {}

PixelVisitor ValueCollector::visitor() {
  return {.visit = [this](int worker, const Pixels& pixels) {
    const std::size_t held = held_ += (by_pixel_ ? pixels.size : 1) * pixels.map.size();
    if (held > kMostValues) {
      fail(
          "{}: more than {} of its values lie under the reference, which is the limit for a sample. "
          "Rasterise the reference, or give <<design>> census if it is one.",
          map_.path(), kMostValues);
    }
    note_pixels(pixels, by_pixel_, parts_[worker]);
  }};
}

PixelValues ValueCollector::finish() && {
  PixelValues all{.columns = std::vector<std::vector<double>>(map_.bands.size())};
  // A band at a time, so that only one is held twice.
  const auto join = [&](auto& joined, auto of_part) {
    std::size_t size = 0;
    for (PixelValues& part : parts_) size += of_part(part)->size();
    joined.reserve(size);
    for (PixelValues& part : parts_)
      std::ranges::copy(std::exchange(*of_part(part), {}), std::back_inserter(joined));
  };
  join(all.entries, [](PixelValues& part) { return &part.entries; });
  for (std::size_t b = 0; b < all.columns.size(); ++b)
    join(all.columns[b], [b](PixelValues& part) { return &part.columns[b]; });
  for (std::uint32_t i = 0; i < all.entries.size(); ++i) all.entries[i].position = i;
  for (const PixelValues& part : parts_) {
    all.low = std::min(all.low, part.low);
    all.high = std::max(all.high, part.high);
  }
  std::sort(all.entries.begin(), all.entries.end(), [](const auto& a, const auto& b) {
    return std::tie(a.unit, a.row, a.column) < std::tie(b.unit, b.row, b.column);
  });
  return all;
}

}  // namespace mapacc
