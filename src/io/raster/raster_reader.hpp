#pragma once

#include <memory>
#include <span>
#include <vector>

#include "grid/raster/plane_buffer.hpp"
#include "io/raster/raster.hpp"

class GDALDataset;
class GDALRasterBand;

namespace mapacc {

/// One thread's handle on a raster, opened at the first read. The readers of a raster that can only be
/// decoded from its start share one handle.
class RasterReader {
 public:
  /// `once` promises that no block is wanted twice, so that blocks can be decoded in place, past GDAL's
  /// cache. A `handle` from Raster::open() is used in place of a new one.
  RasterReader(const Raster& raster, bool once, std::shared_ptr<GDALDataset> handle = {});

  /// The raster's planes over a window inside it, valid until the next read. Throws where the file is
  /// damaged.
  std::span<const Plane> read(const Window& window);

  /// Reads through the handle of the same thread's reader of another band of its file, if that is one, so
  /// that a block of several bands is decoded once. The lender stays where it is, and reads each window
  /// first.
  bool share_handle(const RasterReader& lender);

 private:
  struct Shared;
  struct Source {
    GDALRasterBand* band;
    PlaneBuffer pixels, block;
  };

  void open();
  bool read_blocks(Source& source, const Window& window);
  static bool read_cached(Source& source, const Window& window);
  bool read_whole_png(const Window& window);
  bool read_stack(const Window& window);
  void read_source(const RasterSource& source, const Window& window);
  void require_read(bool read, const Window& window) const;

  const Raster* raster_;
  bool once_;
  std::shared_ptr<Shared> shared_;
  std::shared_ptr<GDALDataset> handed_, dataset_;
  const RasterReader* lender_ = nullptr;
  std::vector<Source> sources_;  ///< The planes that are read one by one.
  std::vector<int> stacked_;     ///< The bands of a source, or of a file of several: they are read together.
  PlaneBuffer stack_;            ///< Those bands, one below the other.
  PlaneBuffer valid_{1};         ///< The mask of a source.
  std::vector<Plane> planes_;
};

/// Keeps GDAL's block cache small while it lives, unless GDAL_CACHEMAX is set: by default it grows to 5% of
/// memory.
class SmallBlockCache {
 public:
  explicit SmallBlockCache(int workers);
  ~SmallBlockCache();
  SmallBlockCache(const SmallBlockCache&) = delete;
  SmallBlockCache& operator=(const SmallBlockCache&) = delete;
};

}  // namespace mapacc
