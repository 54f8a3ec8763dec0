#pragma once

#include <mutex>

#include "pass/value_reader.hpp"
#include "tally/tally.hpp"

namespace mapacc {

/// Keeps the scores or measurements that a pass finds under the reference's shapes.
class ValueCollector {
 public:
  /// The map outlives it.
  ValueCollector(const Raster& map, Unit polygons, std::size_t units, int workers);
  [[nodiscard]] PixelVisitor visitor();
  [[nodiscard]] PixelValues finish() &&;

 private:
  /// What a worker has found since it last handed that in.
  struct Found {
    std::vector<PixelValues::Entry> entries;
    std::vector<std::vector<double>> columns;
    double low = Box::kInfinity, high = -Box::kInfinity;
  };

  void note(const Pixels& pixels, Found& found) const;
  void hand_in(Found& found);

  const Raster& map_;
  bool by_pixel_;
  std::vector<Found> latest_;  ///< By worker.
  std::mutex mutex_;
  PixelValues all_;
};

}  // namespace mapacc
