#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "mapacc/model/figure.hpp"
#include "mapacc/model/input.hpp"
#include "mapacc/model/sample.hpp"

namespace mapacc {

/// Which pixels a polygon takes.
enum class PixelRule { kCentre, kInside, kTouched };

/// What a polygon counts as.
enum class Unit { kPixel, kFeature };

enum class Axis { kMap, kReference };

enum class AreaUnit { kHectare, kSquareKilometre, kSquareMetre, kAcre };

/// The options that commands share, named as on the command line. Text is UTF-8, and empty means not set.
/// PAIRS is "forest=0.6,water=0.4" or the path of a two-column table. A class is a code or a name.
struct Options {
  // Reading
  std::string field, layer, where;
  std::vector<std::string> fields;  ///< One for each date.
  std::string map_field, map_layer;
  std::optional<double> pixel_size;  ///< For a map of polygons, in the unit of its CRS.
  std::string shares, map_shares;    ///< "forest=field,...", in place of one field with a class.
  std::string interpreter_field;     ///< A field, or ":file" for one interpreter to each file.
  std::string x_field, y_field, reference_crs;
  std::string encoding;
  std::optional<int> band, reference_band;   ///< From 1.
  std::string map_nodata, reference_nodata;  ///< Numbers with commas between, or "none".
  Input aoi;

  // Classes
  Input legend;
  std::string recode_map, recode_reference;  ///< PAIRS
  std::vector<std::string> ignore;           ///< Each a class, or several with commas between.
  std::string background;

  // Polygons
  PixelRule pixels = PixelRule::kCentre;
  std::optional<Unit> unit;

  // Design
  std::string priors;            ///< PAIRS, "equal" or "estimate".
  std::optional<Design> design;  ///< Priors imply theirs.
  Input strata;                  ///< A raster or, for change between two dates, "transitions".
  std::string stratum_field;
  std::string weight_field, cluster_field;
  std::string strata_sizes, recode_strata;  ///< PAIRS

  // Second figures
  Input training;
  std::string training_crs;
  double training_distance = 0;  ///< In metres on the ground.
  std::string alternate_field;
  std::optional<int> window;  ///< Its width in pixels, which is odd.

  // Zones
  std::string by;          ///< A field of the reference.
  Input zones;             ///< Polygons,
  std::string zone_field;  ///< and the field that names them.

  // Figures
  FigureOptions figures;
  std::vector<std::string> average_without;  ///< Each a class, or several with commas between.
  std::optional<Axis> rows;  ///< What the rows of a matrix file are, where the file does not say.
  std::optional<AreaUnit> area_unit;
  std::vector<std::string> require;  ///< Each a gate, as "kappa>=0.7", or several with commas between.
  std::vector<std::string> accept;   ///< Each the code of a doubt to overrule, or several likewise.
};

/// How to run. Nothing here changes a result.
struct Execution {
  int threads = 0;  ///< 0 for all cores.
  /// Gets the share done, from one thread at a time, and returns false to cancel.
  std::function<bool(double)> progress;
};

}  // namespace mapacc
