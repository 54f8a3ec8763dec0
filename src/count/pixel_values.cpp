#include "count/pixel_values.hpp"

#include <numeric>
#include <tuple>
#include <utility>

#include "base/message.hpp"

namespace mapacc {
namespace {

constexpr std::size_t kMostValues = 100'000'000;

}  // namespace

ValueCollector::ValueCollector(const Raster& map, Unit polygons, std::size_t units, int workers)
    : map_(map),
      by_pixel_(polygons == Unit::kPixel),
      latest_(workers, {.columns = std::vector<std::vector<double>>(map.bands.size())}),
      all_{.columns = std::vector<NumberColumn>(map.bands.size())} {
  if (!map.holds_values()) return;
  // All that points need, so that no column is copied as it grows.
  const std::size_t expected = std::min(units, kMostValues / map.bands.size());
  all_.entries.reserve(expected);
  for (NumberColumn& column : all_.columns) column.reserve(expected);
}

PixelVisitor ValueCollector::visitor() {
  return {.visit = [this](int worker, const Pixels& pixels) {
    constexpr std::size_t kAtOnce = 1024;
    note(pixels, latest_[worker]);
    if (latest_[worker].entries.size() >= kAtOnce) hand_in(latest_[worker]);
  }};
}

void ValueCollector::note(const Pixels& pixels, Found& found) const {
  const std::size_t step = by_pixel_ ? 1 : pixels.size;
  for (std::size_t i = 0; i < pixels.size; i += step) {
    found.entries.push_back({pixels.by->shape, pixels.by->claim, pixels.row,
                             pixels.column + static_cast<int>(i), static_cast<std::uint16_t>(step),
                             pixels.best[i]});
    for (std::size_t b = 0; b < pixels.map.size(); ++b) {
      const double* const first = &pixels.map[b][i];
      const auto [low, high] = std::minmax_element(first, first + step);
      found.low = std::min(found.low, *low);
      found.high = std::max(found.high, *high);
      found.columns[b].push_back(std::accumulate(first, first + step, 0.0));
    }
  }
}

void ValueCollector::hand_in(Found& found) {
  const std::scoped_lock lock(mutex_);
  if ((all_.entries.size() + found.entries.size()) * found.columns.size() > kMostValues) {
    fail(
        "{}: more than {} of its values lie under the reference, which is the limit for a sample. "
        "Rasterise the reference, or give <<design>> census if it is one.",
        map_.path(), kMostValues);
  }
  all_.entries.insert(all_.entries.end(), found.entries.begin(), found.entries.end());
  found.entries.clear();
  for (std::size_t b = 0; b < found.columns.size(); ++b) {
    all_.columns[b].append(found.columns[b]);
    found.columns[b].clear();
  }
  all_.low = std::min(all_.low, found.low);
  all_.high = std::max(all_.high, found.high);
}

PixelValues ValueCollector::finish() && {
  for (Found& found : latest_) hand_in(found);
  for (std::uint32_t i = 0; i < all_.entries.size(); ++i) all_.entries[i].position = i;
  std::sort(all_.entries.begin(), all_.entries.end(), [](const auto& a, const auto& b) {
    return std::tie(a.unit, a.row, a.column) < std::tie(b.unit, b.row, b.column);
  });
  return std::move(all_);
}

}  // namespace mapacc
