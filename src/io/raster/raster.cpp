#include "io/raster/raster.hpp"

#include <algorithm>
#include <cmath>

#include <ogrsf_frmts.h>

#include "base/message.hpp"
#include "base/words.hpp"
#include "io/files/gdal.hpp"
#include "io/files/url.hpp"
#include "io/raster/alpha.hpp"
#include "io/raster/georeferencing.hpp"
#include "io/raster/storage.hpp"
#include "io/table/legend_file.hpp"
#include "io/table/table.hpp"
#include "mapacc/model/text.hpp"

namespace mapacc {
namespace {

constexpr std::size_t kMaxBlockBytes = std::size_t{1} << 30;

GDALDatasetUniquePtr open_with_bands(const std::string& path) {
  GDALDatasetUniquePtr dataset = try_open(path, GDAL_OF_RASTER);
  if (!dataset) {
    const CPLString reason = CPLGetLastErrorMsg();
    if (try_open(path, GDAL_OF_VECTOR)) throw NotRaster(path);
    if (VSIStatBufL status; extension_of(path) == "zip" && VSIStatL(path.c_str(), &status) == 0)
      fail("{0}: is an archive. Name the raster in it, as in /vsizip/{0}/map.tif", path);
    CPLErrorSetState(CE_Failure, CPLE_OpenFailed, reason.c_str());
    throw_cannot_open(path, "a raster");
  }
  if (dataset->GetRasterCount() > 0) return dataset;
  std::vector<std::string> names;
  const CSLConstList subdatasets = dataset->GetMetadata("SUBDATASETS");
  while (const char* name =
             CSLFetchNameValue(subdatasets, fmt::format("SUBDATASET_{}_NAME", names.size() + 1).c_str())) {
    names.emplace_back(name);
  }
  if (names.empty()) fail("{}: has no raster band. Check that it is the right file.", path);
  fail("{}: holds several rasters. Give one of these in place of the path: {}", path, list_some(names));
}

/// A dataset without pixels that says what a source says, so that one set of rules describes both kinds.
GDALDatasetUniquePtr dataset_like(const RasterInfo& info) {
  constexpr std::array kTypes{GDT_Byte,  GDT_Byte,   GDT_UInt16, GDT_Int16,   GDT_UInt32,
                              GDT_Int32, GDT_UInt64, GDT_Int64,  GDT_Float32, GDT_Float64};
  const GDALDataType type = kTypes[static_cast<std::size_t>(info.type)];
  if (info.width < 1 || info.height < 1 || info.bands.empty())
    fail("{}: has no pixels. Give it a width, a height and a band.", info.name);
  GDALDatasetUniquePtr dataset(GetGDALDriverManager()->GetDriverByName("VRT")->Create(
      "", info.width, info.height, std::ssize(info.bands), type, nullptr));
  if (auto transform = info.transform) GDALSetGeoTransform(dataset.get(), transform->data());
  const OGRSpatialReference crs = info.crs.empty() ? OGRSpatialReference() : parse_crs(info.crs, info.name);
  if (!info.crs.empty()) dataset->SetSpatialRef(&crs);
  if (info.masked) dataset->CreateMaskBand(GMF_PER_DATASET);
  for (GDALRasterBand* band : dataset->GetBands()) {
    const RasterInfo::Band& own = info.bands[band->GetBand() - 1];
    band->SetDescription(own.description.c_str());
    band->SetScale(own.scale);
    band->SetOffset(own.offset);
    band->SetUnitType(own.unit.c_str());
    if (info.type == PixelType::kInt8) band->SetMetadataItem("PIXELTYPE", "SIGNEDBYTE", "IMAGE_STRUCTURE");
    if (!info.nodata || (GDALDataTypeIsInteger(type) != 0 && !whole_number(*info.nodata))) continue;
    if (type == GDT_Int64) band->SetNoDataValueAsInt64(*whole_number(*info.nodata));
    if (type == GDT_UInt64) band->SetNoDataValueAsUInt64(*whole_number(*info.nodata));
    if (type != GDT_Int64 && type != GDT_UInt64) band->SetNoDataValue(*info.nodata);
  }
  return dataset;
}

/// Whether a mask has its classes as red, green and blue, perhaps with alpha.
bool is_in_colours(GDALDataset& dataset, const RasterChoice& choice) {
  const int bands = dataset.GetRasterCount();
  return choice.content == Content::kMask && !choice.band &&
         (bands == 3 ||
          (bands == 4 && dataset.GetRasterBand(4)->GetColorInterpretation() == GCI_AlphaBand)) &&
         dataset.GetRasterBand(1)->GetRasterDataType() == GDT_Byte &&
         dataset.GetRasterBand(1)->GetColorInterpretation() == GCI_RedBand;
}

int choose_band(GDALDataset& dataset, const RasterChoice& choice) {
  const int bands = dataset.GetRasterCount();
  if (choice.band) {
    if (*choice.band >= 1 && *choice.band <= bands) return *choice.band;
    fail("{}: has no band {}. Give {} from 1 to {}.", choice.input.name, *choice.band, choice.band_option,
         bands);
  }
  const auto colour = [&](int band) { return dataset.GetRasterBand(band)->GetColorInterpretation(); };
  if (bands == 1 || (bands == 2 && colour(2) == GCI_AlphaBand)) return 1;
  if (choice.content == Content::kScores || is_in_colours(dataset, choice)) return 1;
  if (choice.content == Content::kValues) {
    fail("{}: has {} bands. Name the one that holds the values with {}.", choice.input.name, bands,
         choice.band_option);
  }
  const std::string remedy = choice.band_option.empty() ? "save that band as a file of its own"
                                                        : fmt::format("name it with {}", choice.band_option);
  if (choice.content == Content::kMask && colour(1) == GCI_RedBand)
    fail("{}: is in colours of more than 8 bits. Save the masks with 8 bits a channel.", choice.input.name);
  if (bands >= 3 && colour(1) == GCI_RedBand && colour(2) == GCI_GreenBand && colour(3) == GCI_BlueBand) {
    fail(
        "{}: is an RGB picture, not a raster of class codes. Use the single-band classification that it was "
        "drawn from (in QGIS, export raw data, not the rendered image). If one band does hold the codes, {}.",
        choice.input.name, remedy);
  }
  fail(
      "{}: has {} bands. If one holds the classes, {}. For a band of probabilities per class, use mapacc "
      "scores.",
      choice.input.name, bands, remedy);
}

void read_layout(GDALDataset& dataset, GDALRasterBand& band, Raster& raster) {
  const GDALDataType type = band.GetRasterDataType();
  if (GDALDataTypeIsComplex(type) != 0)
    fail("{}: holds complex numbers, not classes. Use a classified raster.", raster.path());
  raster.type = type;
  const char* pixel_type = band.GetMetadataItem("PIXELTYPE", "IMAGE_STRUCTURE");
  raster.signed_bytes = type == GDT_Byte && pixel_type != nullptr && EQUAL(pixel_type, "SIGNEDBYTE");
  raster.mosaic = raster.choice.input.is_file() && is_among(dataset.GetDriverName(), "VRT GTI");
  band.GetBlockSize(&raster.block_width, &raster.block_height);
  if (const RasterSource* source = raster.choice.input.raster) {
    raster.block_width = std::clamp(source->info().block_width, 1, raster.grid.width);
    raster.block_height = std::clamp(source->info().block_height, 1, raster.grid.height);
  } else {
    raster.decoded_width = decoded_width(dataset);
    raster.sequential = is_sequential(dataset, band);
  }
  raster.plane_bytes.push_back(GDALGetDataTypeSizeBytes(type));
  if (raster.plane_bytes[0] * raster.block_width * raster.block_height > kMaxBlockBytes) {
    fail(
        "{}: its blocks of {} by {} pixels are past the limit of 1 GB. Save it in tiles: gdal_translate -co "
        "TILED=YES.",
        raster.path(), raster.block_width, raster.block_height);
  }

  // GDAL's mask stands for only one of stored mask, nodata and alpha, so each is taken on its own.
  const int flags = band.GetMaskFlags();
  raster.stored_mask = (flags & (GMF_ALL_VALID | GMF_ALPHA)) == 0 && flags != GMF_NODATA;
  if (raster.stored_mask)
    raster.plane_bytes.push_back(GDALGetDataTypeSizeBytes(band.GetMaskBand()->GetRasterDataType()));
  GDALRasterBand& last = *dataset.GetRasterBand(dataset.GetRasterCount());
  if (&last != &band && (is_in_colours(dataset, raster.choice) ? last.GetBand() == 4
                                                               : ends_with_alpha(dataset, raster.path()))) {
    raster.alpha_band = last.GetBand();
    raster.plane_bytes.push_back(GDALGetDataTypeSizeBytes(last.GetRasterDataType()));
  }
}

void add_band(GDALRasterBand& source, Raster& raster) {
  const Band& band = raster.bands.emplace_back(describe_band(source, raster.choice.nodata));
  if (!raster.replaced_nodata) raster.replaced_nodata = band.replaced_nodata;
  const bool sound = std::isnormal(band.scale) && std::isfinite(band.offset);
  if (raster.holds_values() && !sound) {
    fail("{}: band {} has a scale of {} and an offset of {}. Correct them with gdal_edit.", raster.path(),
         band.number, band.scale, band.offset);
  }
  // A scale of 0 measures nothing, and is what some programs write for none.
  if (raster.holds_values() || !sound || (band.scale == 1 && band.offset == 0)) return;
  throw NotClasses(
      raster.path(),
      fmt::format(
          "band {} has a scale of {:.7g} and an offset of {:.7g}, so it holds measurements, not class "
          "codes. Use mapacc continuous for measurements and mapacc scores for probabilities. If the "
          "stored numbers are the codes, copy it with gdal_translate -a_scale 1 -a_offset 0; if the "
          "scaled ones are, with gdal_translate -unscale -ot Float64.",
          band.number, band.scale, band.offset));
}

/// All bands are read as one type, so that one call can decode a block for all of them.
void add_other_bands(GDALDataset& dataset, Raster& raster) {
  for (int number = 2; number <= dataset.GetRasterCount(); ++number) {
    if (number == raster.alpha_band) continue;
    GDALRasterBand& band = *dataset.GetRasterBand(number);
    add_band(band, raster);
    raster.type = GDALDataTypeUnion(static_cast<GDALDataType>(raster.type), band.GetRasterDataType());
  }
  raster.plane_bytes[0] = GDALGetDataTypeSizeBytes(static_cast<GDALDataType>(raster.type));
  raster.plane_bytes.insert(raster.plane_bytes.begin(), raster.bands.size() - 1, raster.plane_bytes[0]);
  if (raster.bands.size() * raster.plane_bytes[0] * raster.block_width * raster.block_height >
      kMaxBlockBytes) {
    fail("{}: a block of all its bands is past the limit of 1 GB. Save it in smaller tiles.", raster.path());
  }
}

}  // namespace

Raster Raster::open(const RasterChoice& choice, std::shared_ptr<GDALDataset>* handle) {
  const RasterSource* source = choice.input.raster;
  if (choice.input.features != nullptr) throw NotRaster(choice.input.name);
  GDALDatasetUniquePtr dataset =
      source != nullptr ? dataset_like(source->info()) : open_with_bands(choice.input.name);
  Raster raster;
  raster.choice = choice;
  raster.band = choose_band(*dataset, choice);
  GDALRasterBand& band = *dataset->GetRasterBand(raster.band);
  read_georeferencing(*dataset, raster);
  read_layout(*dataset, band, raster);
  raster.bands_in_file = dataset->GetRasterCount() - (raster.alpha_band != 0 ? 1 : 0);
  add_band(band, raster);
  if (const std::vector<Code>& codes = raster.bands[0].nodata_codes; !codes.empty())
    raster.nodata_code = codes[0];
  if ((choice.content == Content::kScores && !choice.band) || is_in_colours(*dataset, choice))
    add_other_bands(*dataset, raster);
  if (choice.content == Content::kClasses)
    raster.legend =
        source != nullptr ? source->info().legend : read_raster_legend(band, gdal_path(raster.path()));
  if (handle != nullptr) *handle = std::move(dataset);
  return raster;
}

std::optional<double> Raster::number(std::span<const std::uint64_t> planes) const {
  if (std::ranges::find(planes.subspan(1), 0) != planes.end()) return std::nullopt;
  if (type == GDT_Int64 || type == GDT_UInt64) {
    const auto bits = static_cast<Code>(planes[0]);
    if (std::ranges::count(bands[0].nodata_codes, bits) > 0) return std::nullopt;
    if (type == GDT_Int64 || bits >= 0) return static_cast<double>(bits);
  }
  double value = static_cast<std::int8_t>(planes[0]);
  if (!signed_bytes)
    GDALCopyWords(planes.data(), static_cast<GDALDataType>(type), 0, &value, GDT_Float64, 0, 1);
  if (std::isnan(value) || bands[0].is_nodata(value)) return std::nullopt;
  return value;
}

std::optional<Code> Raster::code(std::span<const std::uint64_t> planes) const {
  const std::optional<double> value = number(planes);
  if (!value) return std::nullopt;
  const auto bits = static_cast<Code>(planes[0]);
  if (type == GDT_Int64 || (type == GDT_UInt64 && bits >= 0)) return bits;
  if (const std::optional<Code> whole = whole_number(*value)) return whole;
  const std::string if_nodata = choice.nodata_option.empty()
                                    ? "set it as the file's nodata value"
                                    : fmt::format("give {} {}", choice.nodata_option, *value);
  if (*value == std::trunc(*value)) {
    fail("{}: holds the value {}, too large for a class code. If it marks missing data, {}.", path(), *value,
         if_nodata);
  }
  throw NotClasses(
      path(),
      fmt::format("holds the value {:.7g}, so it is a continuous raster, not one of whole class codes. Use "
                  "mapacc continuous for measurements and mapacc scores for probabilities. A classification "
                  "must be resampled by nearest neighbour only.",
                  *value));
}

Legend Raster::class_legend() const {
  Legend classes = legend;
  if (holds_values()) return classes;
  if (nodata_code) classes.erase(*nodata_code);
  for (const Code nodata : choice.nodata.codes) classes.erase(nodata);
  return classes;
}

void Raster::warn_if_nodata_replaced(Warnings& warnings) const {
  if (!replaced_nodata) return;
  warn(warnings, "nodata_replaced",
       "{0} {1} replaces the nodata value of {2}, so any pixel of {3} now counts. If that marks missing data "
       "too, give {0} {1},{3}.",
       choice.nodata_option, choice.nodata.text, path(), *replaced_nodata);
}

std::string Raster::describe_extent() const {
  if (!georeferenced) return fmt::format("{} by {} pixels, without georeferencing", grid.width, grid.height);
  return mapacc::describe_extent(grid.extent(), crs);
}

std::string describe_extent(const Box& extent, const Crs& crs) {
  if (extent.empty()) return "nothing";
  return fmt::format("x {:.8g} to {:.8g}, y {:.8g} to {:.8g} in {}", extent.min.x, extent.max.x, extent.min.y,
                     extent.max.y, crs.name());
}

bool is_raster(const Input& input) {
  const std::string& path = input.name;
  if (!input.is_file() || is_table_file(path)) return input.raster != nullptr;
  const GDALDatasetUniquePtr raster = try_open(path, GDAL_OF_RASTER);
  if (!raster) return is_among(extension_of(path), "tif tiff img jp2 png");  // So that errors say "raster".
  const GDALDatasetUniquePtr vector = try_open(path, GDAL_OF_VECTOR);
  if (!vector) return true;
  for (OGRLayer* layer : vector->GetLayers()) {
    if (layer->GetGeomType() != wkbNone) return false;
  }
  return true;
}

}  // namespace mapacc
