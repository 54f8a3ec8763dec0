#include <numeric>

#include "base/message.hpp"
#include "grid/polygons/longitudes.hpp"
#include "tiles/tile_set.hpp"

namespace mapacc {
namespace {

/// Each is read again for every tile that it overlaps.
constexpr std::size_t kMaxNeighbours = 64;

/// A box around a tile, in space: on a globe of radius 1 neither the antimeridian nor a pole is special.
struct Hull {
  std::array<double, 3> min{Box::kInfinity, Box::kInfinity, Box::kInfinity};
  std::array<double, 3> max{-Box::kInfinity, -Box::kInfinity, -Box::kInfinity};

  [[nodiscard]] bool meets(const Hull& other) const {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
      return min[axis] <= other.max[axis] && other.min[axis] <= max[axis];
    });
  }
};

/// `to_base` leads to the geographic `base` of the tile's CRS, where it has one.
Hull hull_around(const Raster& tile, const Crs& base, Transformation& to_base) {
  constexpr int kSteps = 16;
  std::vector<Point> points;
  for (int row = 0; row <= kSteps; ++row) {
    for (int column = 0; column <= kSteps; ++column)
      points.push_back(tile.grid.to_world(
          {1.0 * tile.grid.width * column / kSteps, 1.0 * tile.grid.height * row / kSteps}));
  }
  if (tile.crs.known()) to_base.apply(points);

  Hull hull;
  for (const Point point : points) {
    if (!point.finite()) return {Hull().max, Hull().min};  // All of space.
    const Point angle{point.x * base.unit(), point.y * base.unit()};
    const auto at = tile.crs.known() ? std::array{std::cos(angle.y) * std::cos(angle.x),
                                                  std::cos(angle.y) * std::sin(angle.x), std::sin(angle.y)}
                                     : std::array{point.x, point.y, 0.0};
    for (int axis = 0; axis < 3; ++axis) {
      hull.min[axis] = std::min(hull.min[axis], at[axis]);
      hull.max[axis] = std::max(hull.max[axis], at[axis]);
    }
  }
  // The globe bulges between the points, and datums differ by up to a kilometre.
  const double margin =
      std::hypot(hull.max[0] - hull.min[0], hull.max[1] - hull.min[1], hull.max[2] - hull.min[2]) / kSteps +
      2e-4;
  for (double& low : hull.min) low -= margin;
  for (double& high : hull.max) high += margin;
  return hull;
}

/// Where two tiles overlap, the border of one of them runs over the other.
bool border_lies_on(const Raster& tile, const Raster& other) {
  constexpr int kMostPerSide = 8192;
  const Grid& grid = tile.grid;
  const Box extent = other.grid.extent();
  const bool wraps = other.crs.in_degrees();
  Transformation onto_other(tile.crs, other.crs);
  // Most neighbours only touch, which their corners tell.
  Box inner;
  for (const double x : {0.5, grid.width - 0.5}) {
    for (const double y : {0.5, grid.height - 0.5}) inner.add(grid.to_world({x, y}));
  }
  const double span = std::max(inner.max.x, extent.max.x) - std::min(inner.min.x, extent.min.x);
  const double slack = 1e-6 * std::sqrt(std::abs(other.grid.determinant()));
  inner = {{inner.min.x - slack, inner.min.y - slack}, {inner.max.x + slack, inner.max.y + slack}};
  if (onto_other.identity() && (!wraps || span < 360) && !inner.meets(extent)) return false;

  std::vector<Point> centres;
  for (int column = 0; column < grid.width; column += grid.width / kMostPerSide + 1)
    centres.insert(centres.end(), {{column + 0.5, 0.5}, {column + 0.5, grid.height - 0.5}});
  for (int row = 0; row < grid.height; row += grid.height / kMostPerSide + 1)
    centres.insert(centres.end(), {{0.5, row + 0.5}, {grid.width - 0.5, row + 0.5}});
  centres.push_back({grid.width - 0.5, grid.height - 0.5});
  for (Point& centre : centres) centre = grid.to_world(centre);
  onto_other.apply(centres);

  return std::ranges::any_of(centres, [&](Point point) {
    if (!point.finite()) return false;
    if (wraps) point.x = wrap_longitude(point.x, extent);
    const Point pixel = other.grid.to_pixel(point);
    return pixel.x >= 0 && pixel.x < other.grid.width && pixel.y >= 0 && pixel.y < other.grid.height;
  });
}

}  // namespace

void for_each_overlap(std::span<const Raster> tiles,
                      const std::function<void(std::size_t, std::size_t)>& visit) {
  std::vector<Hull> hulls;
  // Tiles come in runs of one CRS, and a transformation is slow to set up.
  Crs crs, base;
  Transformation to_base;
  for (const Raster& tile : tiles) {
    if (tile.crs.known() && !tile.crs.same_as(crs)) {
      crs = tile.crs;
      base = crs.geographic() ? crs : crs.geographic_base();
      to_base = Transformation(crs, base);
    }
    hulls.push_back(hull_around(tile, base, to_base));
  }
  std::vector<std::size_t> order(tiles.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(hulls[i].min[0], i); });
  for (auto a = order.begin(); a != order.end(); ++a) {
    for (auto b = a + 1; b != order.end() && hulls[*b].min[0] <= hulls[*a].max[0]; ++b) {
      if (hulls[*a].meets(hulls[*b]) &&
          (border_lies_on(tiles[*a], tiles[*b]) || border_lies_on(tiles[*b], tiles[*a])))
        visit(std::min(*a, *b), std::max(*a, *b));
    }
  }
}

std::vector<Neighbours> find_neighbours(std::span<const Raster> tiles) {
  std::vector<Neighbours> all(tiles.size());
  for_each_overlap(tiles, [&](std::size_t first, std::size_t second) {
    all[first].later.push_back(&tiles[second]);
    all[second].earlier.push_back(&tiles[first]);
    for (const std::size_t i : {first, second}) {
      if (all[i].earlier.size() + all[i].later.size() <= kMaxNeighbours) continue;
      fail("{}: overlaps more than {} other tiles, which is the limit. Mosaic them first, as with gdalwarp.",
           tiles[i].path(), kMaxNeighbours);
    }
  });
  return all;
}

}  // namespace mapacc
