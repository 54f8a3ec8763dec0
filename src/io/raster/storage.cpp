#include "io/raster/storage.hpp"

#include <algorithm>

#include "base/message.hpp"
#include "base/words.hpp"
#include "grid/raster/partition.hpp"
#include "io/files/gdal.hpp"
#include "io/files/input_files.hpp"

namespace mapacc {
namespace {

Window first_block(GDALRasterBand& band) {
  Window block;
  band.GetBlockSize(&block.right, &block.bottom);
  return block;
}

/// GDAL passes each row of a tall, compressed TIFF of one strip off as a block, which has no place in the
/// file.
bool is_one_strip(GDALRasterBand& band) {
  const auto is_stored = [&](int row) {
    return band.GetMetadataItem(fmt::format("BLOCK_OFFSET_0_{}", row).c_str(), "TIFF") != nullptr;
  };
  const CPLErrorStateBackuper no_such_strip;
  return is_stored(0) && !is_stored(band.GetYSize() / 2) && !is_stored(band.GetYSize() - 1);
}

int decoded_width_within(GDALDataset& dataset, int levels) {
  const int own = first_block(*dataset.GetRasterBand(1)).width();
  const int width = dataset.GetRasterXSize();
  if (width <= Partition::kRegionWidth || levels == 0 || !EQUAL(dataset.GetDriverName(), "VRT")) return own;
  // The files of a mosaic are mostly alike, and there may be thousands, so the widest speaks for all.
  const std::vector<VrtSource> sources = vrt_sources(dataset.GetDescription());
  const auto columns = [&](const VrtSource& source) {
    return bounded(source.columns.value_or(width), 0, width);
  };
  const auto widest = std::ranges::max_element(sources, {}, columns);
  if (widest == sources.end() || widest->raw_band != 0 || columns(*widest) <= Partition::kRegionWidth ||
      !VSIIsLocal(widest->file.c_str()) || !is_among(extension_of(widest->file), "tif tiff vrt png img"))
    return own;
  const CPLErrorStateBackuper may_not_be_needed;
  VSIStatBufL status;
  const GDALDatasetUniquePtr file =
      VSIStatL(widest->file.c_str(), &status) == 0 ? try_open(widest->file, GDAL_OF_RASTER) : nullptr;
  if (!file || file->GetRasterCount() == 0) return own;
  const double share = 1.0 * decoded_width_within(*file, levels - 1) / file->GetRasterXSize();
  return std::max(own, static_cast<int>(columns(*widest) * std::min(share, 1.0)));
}

}  // namespace

bool is_sequential(GDALDataset& dataset, GDALRasterBand& band) {
  if (first_block(band).height() != 1) return false;
  return EQUAL(dataset.GetDriverName(), "GTiff")
             ? is_one_strip(band)
             : is_among(dataset.GetDriverName(), "AAIGrid GRASSASCIIGrid ISG PNG JPEG BIGGIF XYZ");
}

int decoded_width(GDALDataset& dataset) {
  constexpr int kMostLevels = 4;  // A VRT may name itself.
  return decoded_width_within(dataset, kMostLevels);
}

}  // namespace mapacc
