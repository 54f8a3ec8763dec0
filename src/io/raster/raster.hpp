#pragma once

#include <memory>

#include "io/crs/crs.hpp"
#include "io/raster/band.hpp"
#include "mapacc/model/input.hpp"
#include "options/settings.hpp"

class GDALDataset;

namespace mapacc {

/// A raster that was read as classes holds measurements.
class NotClasses : public Error {
 public:
  NotClasses(std::string raster_path, const std::string& problem)
      : Error(raster_path + ": " + problem), path(std::move(raster_path)) {}

  std::string path;
};

/// What was to be a raster holds features.
class NotRaster : public Error {
 public:
  explicit NotRaster(const std::string& path)
      : Error(path +
              ": holds features or a table, where a raster is needed. The map comes first, then the "
              "reference; polygons of strata, scores or measurements must be rasterised.") {}
};

/// Which band of a file to read, and the options to name in messages about it.
struct RasterChoice {
  Input input;
  std::optional<int> band;
  Nodata nodata;
  std::string band_option, nodata_option;  ///< Empty where there is no such option.
  Content content = Content::kClasses;
};

/// Georeferencing that is no grid, such as control points.
struct Control {
  std::string kind, remedy;
  std::string text;  ///< All of it, to tell whether two are the same.

  bool operator==(const Control& other) const { return text == other.text; }
};

/// One band of a raster or, for scores, several, described but not open: any thread may use it, and each
/// reads through its own RasterReader. Its planes are the bands, and then each mask that applies to them.
struct Raster {
  /// Throws where the file is no raster, or shows a picture or scaled numbers rather than classes.
  /// `handle`, if given, gets the open file, which saves a RasterReader opening it again.
  static Raster open(const RasterChoice& choice, std::shared_ptr<GDALDataset>* handle = nullptr);

  RasterChoice choice;
  Grid grid;
  bool georeferenced = false;
  Crs crs;
  std::optional<Control> control;  ///< Only where the grid and the CRS do not place it.
  bool by_pixel = false;  ///< The user has said that the reference has its coordinates, so it needs no place.
  Legend legend;
  int band = 1;           ///< The first.
  int bands_in_file = 1;  ///< Without an alpha band.
  std::vector<Band> bands;
  /// Where the pixels are not class codes: the labels of the classes that a pass numbers from 0.
  std::vector<std::string> derived_classes;
  int block_width = 1, block_height = 1;
  bool mosaic = false;      ///< Its blocks are not those of the files that hold the pixels.
  int decoded_width = 1;    ///< Of its blocks or, in a large mosaic, of those of its widest file.
  bool sequential = false;  ///< A row can be found only by decoding all before it.
  std::vector<std::size_t> plane_bytes;
  bool stored_mask = false;
  int alpha_band = 0;  ///< 0 for none.
  int type = 0;        ///< A GDALDataType.
  bool signed_bytes = false;
  std::optional<Code> nodata_code;             ///< The first band's first.
  std::optional<double> replaced_nodata;       ///< The file's own, where only other numbers were given.
  std::shared_ptr<const RasterSource> source;  ///< That of the choice, where no caller holds it.
  Warnings source_warnings;                    ///< From making that source.

  [[nodiscard]] const std::string& path() const { return choice.input.name; }

  [[nodiscard]] bool shares_grid(const Raster& other) const {
    return grid == other.grid && crs.same_as(other.crs);
  }
  [[nodiscard]] bool holds_values() const {
    return choice.content == Content::kValues || choice.content == Content::kScores;
  }
  /// The number in a pixel, from a raw value of each plane; none for nodata, NaN and masked pixels.
  [[nodiscard]] std::optional<double> number(std::span<const std::uint64_t> planes) const;

  /// The same as a class. Throws NotClasses where it is not a whole number.
  [[nodiscard]] std::optional<Code> code(std::span<const std::uint64_t> planes) const;

  /// The class that a pass means by a code.
  [[nodiscard]] std::string label(Code code) const {
    return derived_classes.empty() ? std::to_string(code) : derived_classes[code];
  }

  /// Without a name for nodata, such as "Unclassified", which is no class for another legend to agree with.
  [[nodiscard]] Legend class_legend() const;
  /// The file's own nodata value then counts as data, which is seldom meant.
  void warn_if_nodata_replaced(Warnings& warnings) const;

  /// "x 500000 to 503000, y 4100000 to 4103000 in WGS 84 / UTM zone 33N", for messages.
  [[nodiscard]] std::string describe_extent() const;
};

std::string describe_extent(const Box& extent, const Crs& crs);

/// Whether it is a raster, and has no vector layer beside it.
bool is_raster(const Input& input);

}  // namespace mapacc
