#pragma once

#include <string>
#include <vector>

#include "design/assessed_sample.hpp"
#include "options/settings.hpp"

namespace mapacc {

/// Less of the ground than this moves no figure enough to stop for.
inline constexpr double kMovesAFigure = 0.005;

/// One value for the map, and one for the reference.
template <class Value>
struct Sides {
  Value map, reference;

  Value& operator[](Axis side) { return side == Axis::kMap ? map : reference; }
  const Value& operator[](Axis side) const { return side == Axis::kMap ? map : reference; }
};

inline Axis opposite(Axis side) {
  return side == Axis::kMap ? Axis::kReference : Axis::kMap;
}

/// What the doubts about a map are judged from: how its classes met the reference's.
struct Evidence {
  struct Meeting {
    Sides<ClassId> classes;
    double count;
  };

  Evidence(const AssessedSample& its_sample, const Settings& its_settings, Warnings& its_warnings);

  const AssessedSample& sample;
  const Settings& settings;
  const ClassTable& classes;
  const MapInfo& map;
  const Reference& reference;
  Warnings& warnings;

  Sides<std::span<const LabelClass>> labels;
  std::vector<Meeting> meetings;  ///< The cells of the error matrix that are not 0.
  // By class:
  Sides<std::vector<double>> counts;
  Sides<std::vector<bool>> has;  ///< Whether any label of that side leads to it, compared or not.
  std::vector<double> agreed;
  std::vector<double> on_nodata;     ///< How much of the reference lies where a map has no class.
  std::vector<double> mapped_share;  ///< Of the whole map, where the design rests on that; else 0.

  double total = 0;
  double units = 0;  ///< How many of the total err independently.

  [[nodiscard]] const std::string& name(Axis side) const {
    return side == Axis::kMap ? map.name : reference.name;
  }
  [[nodiscard]] const Nodata& given_nodata(Axis side) const {
    return side == Axis::kMap ? settings.reading.map_nodata : settings.reading.reference_nodata;
  }
  /// A side's own nodata value, unless an option replaces it.
  [[nodiscard]] std::optional<Code> tag(Axis side) const {
    return given_nodata(side).given() ? std::nullopt : side == Axis::kMap ? map.nodata : reference.nodata;
  }
  [[nodiscard]] bool is_raster() const {
    return reference.kind == ReferenceKind::kRaster || reference.kind == ReferenceKind::kImages;
  }
  /// A small image without georeferencing. It has no collar, and may well lack a class or be wholly wrong.
  [[nodiscard]] bool is_chip() const;
  /// The classes that a side shows where the two are compared.
  [[nodiscard]] std::size_t classes_met(Axis side) const;
  [[nodiscard]] double accuracy() const;
  /// Of `on_nodata`, over all classes.
  [[nodiscard]] double hidden() const;
};

// Each adds its doubts to the evidence's warnings.

/// Whether the reference's labels are classes at all, and from the right field.
void doubt_labels(Evidence& evidence);
/// Whether a nodata tag hides a class.
void doubt_nodata(Evidence& evidence);
/// Whether a side has the class under a usual fill value, which no legend or option treats as a class.
bool may_be_fill(const Evidence& evidence, Axis side, ClassId id);
/// Whether a class only fills a gap. Gives those that may, but for the ones that are `explained` otherwise.
std::vector<bool> doubt_fill(Evidence& evidence, const std::vector<bool>& explained);
/// Whether the two sides mean the same by their codes and, of what that leaves, doubt_fill().
void doubt_codes_and_fill(Evidence& evidence);
/// Whether the classes would do far better if they were paired otherwise.
void doubt_pairing(Evidence& evidence);
/// Also throws where the reference's classes and those of the scores do not go by the same labels.
void doubt_scores(Evidence& evidence);
/// Whether the units can have come from the design.
void doubt_design(Evidence& evidence);

}  // namespace mapacc
