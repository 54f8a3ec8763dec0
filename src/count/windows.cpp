// The window around a point is counted as a square polygon, so that it may reach over blocks and tiles.

#include <algorithm>

#include "count/counting.hpp"
#include "count/point_pixels.hpp"
#include "grid/raster/parallel.hpp"

namespace mapacc {
namespace {

/// By unit, in the map's CRS.
Shapes window_squares(const ShapeLayer& points, const Reference& reference, const Raster& map, int width,
                      int workers) {
  const std::vector<Point> centres = pixels_under(points.features(), map, workers);
  const int margin = width / 2;
  Shapes squares;
  for (std::size_t i = 0; i < centres.size(); ++i) {
    if (!reference.units[i].excluded && centres[i].finite()) {
      const double left = centres[i].x - margin, top = centres[i].y - margin;
      const std::array<Point, 4> corners{
          {{left, top}, {left + width, top}, {left + width, top + width}, {left, top + width}}};
      std::ranges::transform(corners, squares.add_ring(corners.size(), true).begin(),
                             [&](Point corner) { return map.grid.to_world(corner); });
    }
    squares.end_shape();
  }
  return shapes_onto_grid(std::move(squares), {}, map.crs, map.grid, workers);
}

CrossTab count_squares(const Counting& job, const ShapeLayer& points, const Reference& reference,
                       const Raster& map, int threads) {
  const int workers = worker_count(threads);
  const Neighbours* neighbours = job.request.neighbours;
  ScanPlan plan(map, Reach::kReference);
  if (neighbours != nullptr) neighbours->join(plan);
  plan.reference = std::make_shared<Footprint>(
      window_squares(points, reference, map, job.settings.variants.window, workers), map.grid, plan.partition,
      FootprintRules{.path = reference.name}, workers);
  CrossTab table = cross_tabulate(plan, PixelWeights(), false, {threads});
  if (neighbours != nullptr) {
    const ReferenceUnit square{.kind = ReferenceUnit::Kind::kPolygon};
    neighbours->cede_ground(table, std::vector(reference.units.size(), square));
  }
  return table;
}

}  // namespace

void count_windows(const Counting& job, const ReferenceData& data, int threads, Tally& tally) {
  for (std::uint32_t map = 0; map < job.maps.size(); ++map) {
    const CrossTab table = count_squares(job, *data.shapes, tally.reference, job.maps[map], threads);
    std::vector<LabelId> labels;
    for (const PixelCombination& found : table.combinations) {
      const LayerValue& own = found.layers[0];
      labels.push_back(own.code && own.on_raster
                           ? tally.maps[map].labels.intern(job.maps[map].label(*own.code))
                           : kNoLabel);
    }
    for (const std::vector<ShapeCount>& batch : table.shape_counts) {
      for (const auto& [by, combination, amount] : batch) {
        if (labels[combination] != kNoLabel)
          tally.window_votes.push_back(
              {by.shape, map, labels[combination], static_cast<std::uint32_t>(amount.pixels)});
      }
    }
  }
  std::ranges::sort(tally.window_votes);
}

}  // namespace mapacc
