#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "grid/raster/partition.hpp"
#include "grid/raster/warp.hpp"
#include "io/raster/averager.hpp"
#include "io/raster/raster_reader.hpp"

namespace mapacc {

/// Within 1% two grids are equally fine, as those of one resolution in different projections are.
inline constexpr double kFinerPixelArea = 0.99;

/// How a raster lies on the grid of a pass: each pixel takes the raster's pixel under its centre or, of finer
/// measurements, their mean.
class Alignment {
 public:
  Alignment(Raster raster, const Grid& grid, const Crs& crs);

  /// As the pass sees it: means are plain doubles, whatever the file holds.
  [[nodiscard]] const Raster& raster() const { return means_ ? *means_ : raster_; }
  [[nodiscard]] const Raster& stored() const { return raster_; }
  [[nodiscard]] bool averaged() const { return means_.has_value(); }
  /// Where it is averaged, about how many of its pixels lie along the side of one of the grid's.
  [[nodiscard]] double fineness() const { return fineness_; }
  [[nodiscard]] const Transformation& transformation() const { return to_raster_; }
  /// Whether the pixels are the grid's own, and start at the same corner.
  [[nodiscard]] bool same_pixels() const { return shift_ == std::pair(0, 0); }

  /// Where its rows run along the grid's, in strips that are wider than a region: their width on the grid.
  /// Otherwise 0.
  [[nodiscard]] int strip_width() const;
  /// Whether its rows rise as those of the grid descend.
  [[nodiscard]] bool upside_down() const;

  /// The raster's planes, and after them one more mask, 0 beyond the raster, unless it covers the whole grid.
  [[nodiscard]] std::vector<std::size_t> plane_bytes() const;

  /// Whether a pixel lies on the raster, from a raw value of each of those planes.
  [[nodiscard]] bool on_raster(std::span<const std::uint64_t> planes) const {
    return covers_ || planes.back() != 0;
  }

 private:
  friend class AlignedReader;
  [[nodiscard]] bool by_axes() const {
    return to_raster_.identity() && !grid_.rotated() && !raster_.grid.rotated();
  }

  Raster raster_;
  Grid grid_;
  Transformation to_raster_;
  std::optional<std::pair<int, int>> shift_;  ///< Where whole pixels are all that sets the two apart.
  bool covers_ = false;
  std::optional<Raster> means_;
  Window reach_;  ///< On the grid, where it is averaged.
  double fineness_ = 1;
};

/// So many rows of strips of that width are read at once.
inline int rows_of_strips(int width) {
  return std::clamp((1 << 21) / width, 1, 256);
}

/// One thread's reader of a raster on the grid of a pass.
class AlignedReader {
 public:
  AlignedReader(
      const Alignment& alignment, const Partition& partition,
      SeeValues see = [](const std::vector<double>&) {});

  /// Valid until the next read.
  std::span<const Plane> read(const Window& window);
  /// See RasterReader.
  bool share_handle(const AlignedReader& lender) { return reader_.share_handle(lender.reader_); }

 private:
  std::span<const Plane> read_padded(const Window& window);
  void locate(std::span<Point> points);
  void resample_by_axes(const Window& window);
  void resample_cell(const Window& cell);
  void resample_each_pixel(const Window& cell);

  const Alignment* alignment_;
  RasterReader reader_;
  Transformation to_raster_;
  std::optional<Averager> averager_;
  std::vector<PlaneBuffer> padded_, resampled_;
  std::vector<Plane> planes_;
  std::vector<std::uint32_t> offsets_;
};

/// The pixels of `grid` that a raster may reach; empty where it surely reaches none.
Window window_under(const Raster& raster, const Grid& grid, const Crs& crs);

/// The area of one pixel of `raster`, in pixels of `grid`, around the middle of `window`; NaN where it has no
/// place.
double relative_pixel_area(const Raster& raster, const Grid& grid, const Crs& crs, const Window& window);

}  // namespace mapacc
