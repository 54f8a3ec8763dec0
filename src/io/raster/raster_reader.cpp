#include "io/raster/raster_reader.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/message.hpp"
#include "grid/raster/partition.hpp"
#include "io/files/gdal.hpp"
#include "io/files/system_fault.hpp"
#include "io/files/url.hpp"
#include "io/files/whole_raster.hpp"
#include "io/raster/png_pixels.hpp"

namespace mapacc {
namespace {

std::mutex cache_mutex;
int cache_users = 0;
GIntBig former_cache_size = 0;

bool has_remote_part(GDALDataset& dataset) {
  const CPLStringList files(dataset.GetFileList());
  return std::any_of(files.List(), files.List() + files.size(),
                     [](const char* file) { return !VSIIsLocal(file); });
}

}  // namespace

/// What the readers of one Raster have in common.
struct RasterReader::Shared {
  std::mutex mutex;
  bool checked = false;
  std::shared_ptr<GDALDataset> sequential;
  int rows_decoded = 0;

  static std::shared_ptr<Shared> of(const Raster& raster) {
    static std::mutex all_mutex;
    static std::map<const Raster*, std::weak_ptr<Shared>> all;
    const std::scoped_lock lock(all_mutex);
    std::erase_if(all, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<Shared> shared = all[&raster].lock();
    if (!shared) all[&raster] = shared = std::make_shared<Shared>();
    return shared;
  }
};

RasterReader::RasterReader(const Raster& raster, bool once, std::shared_ptr<GDALDataset> handle)
    : raster_(&raster),
      once_(once && !raster.mosaic),
      shared_(Shared::of(raster)),
      handed_(std::move(handle)),
      stack_(raster.plane_bytes[0]) {
  if (raster.bands.size() == 1 && raster.choice.input.is_file()) return;
  for (const Band& band : raster.bands) stacked_.push_back(band.number);
}

void RasterReader::open() {
  const bool borrows = lender_ != nullptr && lender_->dataset_;
  if (borrows) handed_ = lender_->dataset_;
  dataset_ = handed_ ? std::move(handed_) : try_open(raster_->path(), GDAL_OF_RASTER);
  if (!dataset_) throw_cannot_open(raster_->path(), "a raster");
  const auto changed = [&] {
    return Error(
        fmt::format("{}: changed while it was read. Run again when it is complete.", raster_->path()));
  };
  if (dataset_->GetRasterCount() < std::max(raster_->bands.back().number, raster_->alpha_band))
    throw changed();
  const std::scoped_lock lock(shared_->mutex);
  if (!shared_->checked) require_whole_raster(*dataset_, raster_->path());
  shared_->checked = true;
  if (raster_->sequential && !shared_->sequential) shared_->sequential = dataset_;
  if (raster_->sequential) dataset_ = shared_->sequential;
  std::vector<GDALRasterBand*> bands{dataset_->GetRasterBand(raster_->band)};
  if (raster_->stored_mask) bands.push_back(bands[0]->GetMaskBand());
  if (raster_->alpha_band != 0) bands.push_back(dataset_->GetRasterBand(raster_->alpha_band));
  if (!stacked_.empty()) bands.erase(bands.begin());
  for (GDALRasterBand* band : bands) {
    const std::size_t bytes = GDALGetDataTypeSizeBytes(band->GetRasterDataType());
    if (bytes != raster_->plane_bytes[stacked_.size() + sources_.size()] ||
        band->GetXSize() != raster_->grid.width || band->GetYSize() != raster_->grid.height) {
      throw changed();
    }
    sources_.push_back({band, PlaneBuffer(bytes), PlaneBuffer(bytes)});
  }
  // A block of all bands leaves the others in the cache when the first is read.
  const char* interleave = dataset_->GetMetadataItem("INTERLEAVE", "IMAGE_STRUCTURE");
  const bool cached = raster_->sequential || (borrows && interleave != nullptr && EQUAL(interleave, "PIXEL"));
  once_ = once_ && !cached && EQUAL(dataset_->GetDriverName(), "GTiff");
}

bool RasterReader::share_handle(const RasterReader& lender) {
  const Raster& other = *lender.raster_;
  if (raster_->sequential || raster_->band == other.band || raster_->path() != other.path() ||
      !raster_->choice.input.is_file() || !other.choice.input.is_file())
    return false;
  lender_ = &lender;
  return true;
}

std::span<const Plane> RasterReader::read(const Window& window) {
  if (!dataset_ && raster_->choice.input.is_file()) open();
  planes_.clear();
  if (read_whole_png(window)) return planes_;
  CPLErrorReset();
  std::unique_lock turn(shared_->mutex, std::defer_lock);
  if (raster_->sequential) {
    // Skipped rows stay in the cache for other threads. Left to skip them in a file that is cut short, the
    // driver of ASCII grids takes time that doubles with each missing row.
    turn.lock();
    require_read(
        read_rows_in_order(*dataset_->GetRasterBand(raster_->band), shared_->rows_decoded, window.top),
        window);
  }
  if (!stacked_.empty()) require_read(read_stack(window), window);
  for (Source& source : sources_) {
    require_read(once_ ? read_blocks(source, window) : read_cached(source, window), window);
    planes_.push_back(source.pixels.plane(window));
  }
  if (raster_->sequential) shared_->rows_decoded = std::max(shared_->rows_decoded, window.bottom);
  return planes_;
}

void RasterReader::require_read(bool read, const Window& window) const {
  if (dataset_) note_network_fault(dataset_->GetDescription());
  throw_noted_fault();
  // Some drivers report a failure, and still return success.
  if (read && CPLGetLastErrorType() < CE_Failure) return;
  const std::string reason = gdal_message();
  if (dataset_ && has_remote_part(*dataset_)) throw Error(network_fault(raster_->path(), reason));
  fail(
      "{}: cannot read the pixels from row {}, column {} on ({}). The file is damaged or incomplete, or one "
      "that it refers to is missing: restore it.",
      raster_->path(), window.top, window.left, reason);
}

bool RasterReader::read_whole_png(const Window& window) {
  if (!raster_->sequential || window != raster_->grid.window() || raster_->stored_mask ||
      !EQUAL(dataset_->GetDriverName(), "PNG") ||
      !decode_whole_png(dataset_->GetDescription(), window, dataset_->GetRasterCount(), stack_))
    return false;
  const auto add = [&](int band) {
    planes_.push_back(stack_.plane(window.shifted(0, (band - 1) * window.height())));
  };
  for (const Band& band : raster_->bands) add(band.number);
  if (raster_->alpha_band != 0) add(raster_->alpha_band);
  return true;
}

// Asked for all bands at once, GDAL decodes a pixel-interleaved block once.
bool RasterReader::read_stack(const Window& window) {
  const int bands = static_cast<int>(stacked_.size());
  const int width = window.width();
  const int height = window.height();
  stack_.cover({0, 0, width, height * bands});
  for (int i = 0; i < bands; ++i) planes_.push_back(stack_.plane({0, i * height, width, (i + 1) * height}));
  if (const RasterSource* source = raster_->choice.input.raster) {
    read_source(*source, window);
    return true;
  }
  if (once_) dataset_->FlushCache();  // The blocks of the window before will not be asked for again.
  return dataset_->RasterIO(GF_Read, window.left, window.top, width, height, stack_.at(0, 0), width, height,
                            static_cast<GDALDataType>(raster_->type), bands, stacked_.data(), 0, 0, 0,
                            nullptr) == CE_None;
}

// Band by band, as a source may make the pixels and the mask of one together.
void RasterReader::read_source(const RasterSource& source, const Window& window) {
  const auto [left, top, right, bottom] = window;
  if (raster_->stored_mask) {
    valid_.cover(window);
    valid_.fill(1);
    planes_.push_back(valid_.plane(window));
  }
  int row = 0;
  for (const int band : stacked_) {
    source.read(band - 1, left, top, right - left, bottom - top, stack_.at(0, row));
    if (raster_->stored_mask)
      source.mask(band - 1, left, top, right - left, bottom - top, valid_.at(left, top));
    row += bottom - top;
  }
}

bool RasterReader::read_blocks(Source& source, const Window& window) {
  int width = 0;
  int height = 0;
  source.band->GetBlockSize(&width, &height);
  const Window whole_blocks{window.left / width * width, window.top / height * height,
                            ((window.right - 1) / width + 1) * width,
                            ((window.bottom - 1) / height + 1) * height};
  source.pixels.cover(whole_blocks);
  const bool in_place = whole_blocks.width() == width;
  const Cells blocks(whole_blocks, width, height);
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const Window block = blocks[i];
    PlaneBuffer& target = in_place ? source.pixels : source.block;
    if (!in_place) target.cover(block);
    if (source.band->ReadBlock(block.left / width, block.top / height, target.at(block.left, block.top)) !=
        CE_None) {
      return false;
    }
    if (!in_place) source.pixels.paste(block, target.plane(block));
  }
  return true;
}

bool RasterReader::read_cached(Source& source, const Window& window) {
  source.pixels.cover(window);
  return source.band->RasterIO(GF_Read, window.left, window.top, window.width(), window.height(),
                               source.pixels.at(window.left, window.top), window.width(), window.height(),
                               source.band->GetRasterDataType(), 0, 0, nullptr) == CE_None;
}

SmallBlockCache::SmallBlockCache(int workers) {
  constexpr GIntBig kBytesPerWorker = 32 << 20;
  const std::scoped_lock lock(cache_mutex);
  if (cache_users++ > 0) return;
  former_cache_size = GDALGetCacheMax64();
  if (CPLGetConfigOption("GDAL_CACHEMAX", nullptr) != nullptr) return;
  GDALSetCacheMax64(std::min(former_cache_size, kBytesPerWorker * std::max(workers, 2)));
}

SmallBlockCache::~SmallBlockCache() {
  const std::scoped_lock lock(cache_mutex);
  if (--cache_users == 0) GDALSetCacheMax64(former_cache_size);
}

}  // namespace mapacc
