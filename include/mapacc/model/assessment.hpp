#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "mapacc/model/accuracy.hpp"
#include "mapacc/model/error.hpp"
#include "mapacc/model/images.hpp"
#include "mapacc/model/interpreters.hpp"
#include "mapacc/model/legend.hpp"

namespace mapacc {

using NamedValues = std::vector<std::pair<std::string, std::string>>;

/// What it takes to repeat a result.
struct Provenance {
  std::string command;   ///< "assess", "matrix", ...
  NamedValues inputs;    ///< By role: "map", "reference", ...
  NamedValues options;   ///< Those that were set, by their command-line names without the dashes.
  NamedValues versions;  ///< "mapacc", "gdal", "proj".
};

/// Why a feature gave no unit.
enum class Exclusion : std::uint8_t {
  kFiltered,          ///< Dropped by --where.
  kUnlabelled,        ///< No reference class.
  kNoGeometry,        ///< Missing or empty, or a polygon without area.
  kLine,              ///< Neither a point nor a polygon.
  kOutsideMap,        ///< Off the map, or not transformable to its CRS.
  kMapNodata,         ///< Only on pixels without a class; in a table, no map class.
  kOutsideAoi,        ///< Outside --aoi.
  kIgnored,           ///< In an ignored class, on either side.
  kConflict,          ///< All its pixels also lie under a polygon of another class.
  kNoPixel,           ///< Too small to hold a pixel, in a census or under --pixels inside.
  kNoStratum,         ///< Outside the strata.
  kRepeated,          ///< A point with the position and the labels of an earlier one.
  kTraining,          ///< On or near the training data.
  kFlagged,           ///< In Collect Earth Online, as a plot that could not be interpreted.
  kTied,              ///< A point on which its interpreters are tied.
  kOtherInterpreter,  ///< A further label of a point, which has had its vote.
};

/// What the error matrix counts.
enum class UnitKind { kPoints, kPlots, kPixels, kRows, kMatrixCounts };

/// What became of the reference: `features` equals `used` plus all of `excluded`.
/// The features of a reference raster are its labelled pixels on the map, and those of a table its rows.
struct ReferenceAccount {
  std::string field;  ///< The one that held the classes, if any.
  bool is_raster = false;
  std::uint64_t images = 0;  ///< Where it is a set of masks.
  std::uint64_t features = 0;
  std::uint64_t used = 0;
  std::map<Exclusion, std::uint64_t> excluded;
  std::uint64_t conflict_pixels = 0;
  std::uint64_t small_polygons = 0;  ///< Held no pixel centre, and counted as a point.
  std::uint64_t repaired_polygons = 0;
  std::uint64_t duplicate_points = 0;                ///< Points that repeat the position of another.
  std::optional<InterpreterAgreement> interpreters;  ///< With --interpreter-field.
};

/// How one figure fared at a gate of --require.
struct GateVerdict {
  std::string gate;        ///< As it was given.
  std::string class_name;  ///< Empty for an overall figure.
  double value = kUndefined;
  bool met = false;
  std::string reason;  ///< Why the value is undefined, where it is.
};

/// The same figures for one part of the ground, with the classes of the whole. They are undefined where it
/// has no usable unit.
struct ZoneAssessment {
  std::string name;
  Accuracy sample;
  std::optional<MapAccuracy> map;
};

/// Another way to see an assessment, whose figures stand beside the main ones.
enum class Variant {
  kWithTraining,  ///< The features on or near the training data count too.
  kLenient,       ///< An alternate label is right too, and the map's class is that of a window.
};

/// The same assessment, seen otherwise. It has the classes of the main one.
struct VariantAssessment {
  Variant variant = Variant::kWithTraining;
  UnitKind unit = UnitKind::kPoints;
  Accuracy sample;
  std::optional<MapAccuracy> map;
};

/// What a reference that was collected class by class tells of the map while the priors are unknown.
struct AnyPriors {
  /// The overall accuracy is a mean of the producer's accuracies, and so lies between those of these classes.
  ClassIndex worst = 0, best = 0;
  double lowest = kUndefined, highest = kUndefined;
  double low = kUndefined, high = kUndefined;  ///< The outermost of the classes' limits.
  /// A stratified sample of this size would settle it, to the standard error below.
  double points_needed = 0, standard_error = 0;
};

/// How accurate a map is: what was counted, and what follows for the whole map.
struct Assessment {
  std::vector<ClassInfo> classes;
  std::optional<ReferenceAccount> reference;  ///< None for a counted matrix.
  UnitKind unit = UnitKind::kPoints;
  Accuracy sample;
  std::optional<MapAccuracy> map;       ///< None without a design.
  std::optional<AnyPriors> any_priors;  ///< In its place, where the reference has several classes.
  bool has_map = true;                  ///< False for labels alone, which give areas and no accuracy.
  std::vector<VariantAssessment> variants;
  std::vector<ZoneAssessment> zones;
  double unzoned = 0;  ///< Where there are zones: how much of the sample's matrix lies in none.
  std::vector<ImageAccuracy> images;         ///< Of a pool of masks, the worst first.
  std::vector<ImagePicture> image_pictures;  ///< Of the first few, where they were asked for.
  FigureOptions figure_options;
  std::vector<GateVerdict> gates;
  Warnings warnings;
  Provenance provenance;
};

struct ClassArea {
  std::uint64_t pixels = 0;
  double area = 0;
};

struct ZoneAreas {
  std::string name;
  std::vector<ClassArea> per_class;
};

/// How much of each class a map shows.
struct MappedAreas {
  std::vector<ClassInfo> classes;
  std::vector<ClassArea> per_class;
  std::vector<ZoneAreas> zones;
  ClassArea unzoned;  ///< Where there are zones: the ground of all classes that lies in none.
  std::string area_unit;
  bool on_ellipsoid = false;  ///< Pixels were weighted by their ground area, as their nominal one is off.
  Warnings warnings;
  Provenance provenance;
};

}  // namespace mapacc
