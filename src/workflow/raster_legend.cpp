#include "mapacc/workflow/raster_legend.hpp"

#include "io/files/gdal.hpp"
#include "io/table/legend_file.hpp"

namespace mapacc {

Legend legend_of_raster(const std::string& path) {
  const GdalScope scope;
  const GDALDatasetUniquePtr file = try_open(path, GDAL_OF_RASTER);
  return file && file->GetRasterCount() == 1 ? read_raster_legend(*file->GetRasterBand(1), path) : Legend();
}

}  // namespace mapacc
