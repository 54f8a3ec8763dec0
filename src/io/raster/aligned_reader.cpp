#include "io/raster/aligned_reader.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <gdal.h>

#include "grid/polygons/longitudes.hpp"

namespace mapacc {
namespace {

constexpr int kFarPixel = 1 << 29;

void locate_on_grid(std::span<Point> points, const Grid& from, Transformation& transformation, const Grid& to,
                    const Crs& to_crs) {
  for (Point& point : points) point = from.to_world(point);
  transformation.apply(points);
  const Box extent = to.extent();
  const bool wraps = to_crs.in_degrees();
  for (Point& point : points) {
    if (wraps) point.x = wrap_longitude(point.x, extent);
    if (point.finite()) point = to.to_pixel(point);
  }
}

// If the corners agree, so do all pixels between them.
std::optional<std::pair<int, int>> whole_pixel_shift(const Grid& from, const Raster& to) {
  if (to.crs.in_degrees()) {
    const Box own = from.extent();
    const Box other = to.grid.extent();
    if (own.min.x + 360 < other.max.x || own.max.x - 360 > other.min.x) return std::nullopt;
  }
  std::optional<std::pair<int, int>> shift;
  for (const int x : {0, from.width - 1}) {
    for (const int y : {0, from.height - 1}) {
      const Point pixel = to.grid.to_pixel(from.to_world({x + 0.5, y + 0.5}));
      const std::pair here(floor_within(pixel.x, -kFarPixel, kFarPixel) - x,
                           floor_within(pixel.y, -kFarPixel, kFarPixel) - y);
      if (shift && *shift != here) return std::nullopt;
      shift = here;
    }
  }
  return shift;
}

bool reads_blocks_once(const Alignment& alignment, const Partition& partition) {
  const Raster& raster = alignment.raster();
  return alignment.same_pixels() &&
         (partition.chunk_width % raster.block_width == 0 || partition.chunk_width >= raster.grid.width) &&
         partition.chunk_height % raster.block_height == 0;
}

void gather(const std::byte* from, std::span<const std::uint32_t> offsets, std::size_t pixel_bytes,
            std::byte* to) {
  with_pixel_type(pixel_bytes, [&]<class T>(T) {
    const T* source = reinterpret_cast<const T*>(from);
    T* target = reinterpret_cast<T*>(to);
    // Eight loads and then one store, as a load that follows a store may have to wait for it.
    std::size_t done = 0;
    for (; done + 8 <= offsets.size(); done += 8) {
      std::array<T, 8> values;
      for (std::size_t i = 0; i < 8; ++i) values[i] = source[offsets[done + i]];
      std::memcpy(target + done, values.data(), sizeof(values));
    }
    for (; done < offsets.size(); ++done) target[done] = source[offsets[done]];
  });
}

Raster as_plain_doubles(Raster raster) {
  raster.type = GDT_Float64;
  raster.signed_bytes = false;
  raster.plane_bytes = {sizeof(double)};
  raster.bands = {Band()};
  return raster;
}

}  // namespace

Alignment::Alignment(Raster raster, const Grid& grid, const Crs& crs)
    : raster_(std::move(raster)), grid_(grid), to_raster_(crs, raster_.crs) {
  if (raster_.choice.content == Content::kValues && !(grid == raster_.grid && to_raster_.identity())) {
    reach_ = window_under(raster_, grid, crs);
    const double area = reach_.empty() ? 1 : relative_pixel_area(raster_, grid, crs, reach_);
    if (area < kFinerPixelArea) {
      means_ = as_plain_doubles(raster_);
      fineness_ = 1 / std::sqrt(area);
      covers_ = true;  // With NaN, beyond the raster.
      return;
    }
  }
  if (!to_raster_.identity()) return;
  shift_ = grid == raster_.grid ? std::pair(0, 0) : whole_pixel_shift(grid, raster_);
  covers_ = shift_ && raster_.grid.window().holds(grid.window().shifted(shift_->first, shift_->second));
}

int Alignment::strip_width() const {
  if (!by_axes() || raster_.decoded_width <= Partition::kRegionWidth) return 0;
  const double columns = raster_.decoded_width * std::abs(raster_.grid.transform[1] / grid_.transform[1]);
  return floor_within(columns + 0.5, 1, grid_.width);
}

bool Alignment::upside_down() const {
  const Point middle{grid_.width / 2.0, grid_.height / 2.0};
  std::array<Point, 2> points{middle, {middle.x, middle.y + 1}};
  Transformation own = to_raster_;
  locate_on_grid(points, grid_, own, raster_.grid, raster_.crs);
  return points[1].y < points[0].y;
}

std::vector<std::size_t> Alignment::plane_bytes() const {
  std::vector<std::size_t> bytes = raster().plane_bytes;
  if (!covers_) bytes.push_back(1);
  return bytes;
}

AlignedReader::AlignedReader(const Alignment& alignment, const Partition& partition, SeeValues see)
    : alignment_(&alignment),
      reader_(alignment.stored(), reads_blocks_once(alignment, partition)),
      to_raster_(alignment.to_raster_) {
  if (alignment.averaged()) {
    averager_.emplace(alignment.stored(), alignment.reach_, alignment.fineness(), !to_raster_.identity(),
                      std::move(see));
  }
  for (const std::size_t bytes : alignment.plane_bytes()) {
    padded_.emplace_back(bytes);
    resampled_.emplace_back(bytes);
  }
}

std::span<const Plane> AlignedReader::read(const Window& window) {
  if (averager_) {
    planes_ = {averager_->read(window, reader_, [this](std::span<Point> points) { locate(points); })};
    return planes_;
  }
  if (const auto& shift = alignment_->shift_) {
    const Window shifted = window.shifted(shift->first, shift->second);
    return alignment_->covers_ ? reader_.read(shifted) : read_padded(shifted);
  }
  for (PlaneBuffer& buffer : resampled_) {
    buffer.cover(window);
    buffer.fill(0);
  }
  const bool by_axes = alignment_->by_axes();
  const int strip = alignment_->strip_width();
  const Cells cells = strip > 0 ? Cells(window, strip, rows_of_strips(strip)) : Cells(window, 512, 256);
  for (std::size_t i = 0; i < cells.size(); ++i)
    by_axes ? resample_by_axes(cells[i]) : resample_cell(cells[i]);
  planes_.clear();
  for (PlaneBuffer& buffer : resampled_) planes_.push_back(buffer.plane(window));
  return planes_;
}

// Reads a window of the raster that may reach beyond it.
std::span<const Plane> AlignedReader::read_padded(const Window& window) {
  const Window inside = window.within(alignment_->raster().grid.window());
  const std::span<const Plane> planes = inside.empty() ? std::span<const Plane>() : reader_.read(inside);
  planes_.clear();
  for (std::size_t i = 0; i < padded_.size(); ++i) {
    PlaneBuffer& buffer = padded_[i];
    buffer.cover(window);
    if (inside != window) buffer.fill(0);
    if (i < planes.size()) {
      buffer.paste(inside, planes[i]);
    } else if (!inside.empty()) {
      for (int y = inside.top; y < inside.bottom; ++y)
        std::memset(buffer.at(inside.left, y), 1, inside.width());
    }
    planes_.push_back(buffer.plane(window));
  }
  return planes_;
}

void AlignedReader::locate(std::span<Point> points) {
  locate_on_grid(points, alignment_->grid_, to_raster_, alignment_->raster().grid, alignment_->raster().crs);
}

// Where the axes are parallel, a column maps to a column and a row to a row.
void AlignedReader::resample_by_axes(const Window& window) {
  std::vector<Point> centres;
  for (int x = window.left; x < window.right; ++x) centres.push_back({x + 0.5, window.top + 0.5});
  for (int y = window.top; y < window.bottom; ++y) centres.push_back({window.left + 0.5, y + 0.5});
  locate(centres);
  Box box;
  for (const Point centre : centres) box.add(centre);
  const Grid& grid = alignment_->raster().grid;
  const Window source = window_around(box, {-1, -1, grid.width + 1, grid.height + 1});
  if (source.within(grid.window()).empty()) return;

  offsets_.clear();
  for (const Point centre : std::span(centres).first(window.width())) {
    offsets_.push_back(floor_within(centre.x, source.left, source.right - 1) - source.left);
  }
  const std::span<const Plane> planes = read_padded(source);
  int previous = -1;
  for (int y = window.top; y < window.bottom; ++y) {
    const int row =
        floor_within(centres[window.width() + y - window.top].y, source.top, source.bottom - 1) - source.top;
    for (std::size_t i = 0; i < planes.size(); ++i) {
      std::byte* target = resampled_[i].at(window.left, y);
      if (row == previous) {
        std::memcpy(target, resampled_[i].at(window.left, y - 1), window.width() * planes[i].pixel_bytes);
      } else if (i + 1 == planes.size() && grid.window().holds(source)) {
        std::memset(target, 1, window.width());
      } else {
        gather(planes[i].at(0, row), offsets_, planes[i].pixel_bytes, target);
      }
    }
    previous = row;
  }
}

void AlignedReader::resample_cell(const Window& cell) {
  if (cell.empty()) return;
  if (cell.pixels() <= 64) return resample_each_pixel(cell);
  bool any_placed = false;
  const Locate exactly = [&](std::span<Point> points) {
    locate(points);
    any_placed = any_placed || std::ranges::any_of(points, &Point::finite);
  };
  const std::optional<Warp> warp = Warp::fit(cell, exactly);
  if (!warp) {
    if (!any_placed && cell.pixels() <= 1024) return;  // Off the globe, as in the corners of a world map.
    const int x = (cell.left + cell.right) / 2;
    const int y = (cell.top + cell.bottom) / 2;
    resample_cell({cell.left, cell.top, x, y});
    resample_cell({x, cell.top, cell.right, y});
    resample_cell({cell.left, y, x, cell.bottom});
    return resample_cell({x, y, cell.right, cell.bottom});
  }
  const Window inside = warp->source().within(alignment_->raster().grid.window());
  if (inside.empty()) return;
  warp->find_offsets(warp->source().width(), exactly, offsets_);
  const std::span<const Plane> planes = read_padded(warp->source());
  for (std::size_t i = 0; i < planes.size(); ++i) {
    const bool all_covered = i + 1 == planes.size() && inside == warp->source();
    for (int y = cell.top; y < cell.bottom; ++y) {
      std::byte* target = resampled_[i].at(cell.left, y);
      if (all_covered) {
        std::memset(target, 1, cell.width());
      } else {
        const auto row =
            std::span(offsets_).subspan(static_cast<std::size_t>(y - cell.top) * cell.width(), cell.width());
        gather(planes[i].data, row, planes[i].pixel_bytes, target);
      }
    }
  }
}

void AlignedReader::resample_each_pixel(const Window& cell) {
  std::vector<Point> centres;
  for (int y = cell.top; y < cell.bottom; ++y) {
    for (int x = cell.left; x < cell.right; ++x) centres.push_back({x + 0.5, y + 0.5});
  }
  locate(centres);
  const Cells pixels(cell, 1, 1);
  for (std::size_t p = 0; p < centres.size(); ++p) {
    const Window source = window_around({centres[p], centres[p]}, alignment_->raster().grid.window());
    if (source.empty()) continue;
    const std::span<const Plane> planes = read_padded(source);
    for (std::size_t i = 0; i < planes.size(); ++i) resampled_[i].paste(pixels[p], planes[i]);
  }
}

Window window_under(const Raster& raster, const Grid& grid, const Crs& crs) {
  // Each is probed from the other, as either may be far the larger, and reach where the other's CRS does not.
  constexpr int kSteps = 32;
  const auto lattice = [](const Grid& of) {
    std::vector<Point> points;
    for (int row = 0; row <= kSteps; ++row) {
      for (int column = 0; column <= kSteps; ++column) {
        points.push_back({1.0 * of.width * column / kSteps, 1.0 * of.height * row / kSteps});
      }
    }
    return points;
  };
  Box box;
  std::vector<Point> points = lattice(raster.grid);
  Transformation onto_grid(raster.crs, crs);
  locate_on_grid(points, raster.grid, onto_grid, grid, crs);
  for (const Point point : points) {
    if (point.finite()) box.add(point);
  }
  const std::vector<Point> own = lattice(grid);
  points = own;
  Transformation onto_raster(crs, raster.crs);
  locate_on_grid(points, grid, onto_raster, raster.grid, raster.crs);
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (!window_around({points[i], points[i]}, raster.grid.window()).empty()) box.add(own[i]);
  }
  if (box.empty()) return {};
  // Between probes an edge can bulge, and a wrapped longitude can reach further.
  const bool exact = onto_grid.identity() && !crs.geographic();
  const double margin = exact ? 0 : 1 + 2 * std::max(box.width(), box.height()) / kSteps;
  return window_around({{box.min.x - margin, box.min.y - margin}, {box.max.x + margin, box.max.y + margin}},
                       grid.window());
}

double relative_pixel_area(const Raster& raster, const Grid& grid, const Crs& crs, const Window& window) {
  Transformation onto_raster(crs, raster.crs);
  // The median of several places, as one may lie on a seam or off the globe.
  std::vector<double> areas;
  for (const double share : {0.3, 0.4, 0.5, 0.6, 0.7}) {
    const Point at{window.left + window.width() * share, window.top + window.height() * share};
    std::array<Point, 3> p{at, {at.x + 0.1, at.y}, {at.x, at.y + 0.1}};
    locate_on_grid(p, grid, onto_raster, raster.grid, raster.crs);
    const double area =
        0.01 / std::abs((p[1].x - p[0].x) * (p[2].y - p[0].y) - (p[1].y - p[0].y) * (p[2].x - p[0].x));
    if (std::isfinite(area)) areas.push_back(area);
  }
  std::ranges::sort(areas);
  return areas.empty() ? std::nan("") : areas[areas.size() / 2];
}

}  // namespace mapacc
