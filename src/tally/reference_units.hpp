#pragma once

#include <algorithm>
#include <set>

#include "base/labels.hpp"
#include "grid/raster/span.hpp"
#include "options/settings.hpp"
#include "tally/drawn_design.hpp"
#include "tally/panel.hpp"

namespace mapacc {

/// Something with one reference label.
struct ReferenceUnit {
  enum class Kind : std::uint8_t {
    kPoint,         ///< Also a row of a table.
    kSmallPolygon,  ///< Counts as a point.
    kPolygon,
    kBulk,        ///< A raster's pixels, a matrix's column, or like rows: each that it counts is a feature.
    kBackground,  ///< The ground outside all polygons, which is no feature.
    kImagePart,   ///< The pixels of one class in one image. All parts of the image err together.
  };

  LabelId label = kNoLabel;
  LabelId stratum = kNoLabel;
  LabelId zone = kNoLabel;  ///< In place of that of its ground.
  Kind kind = Kind::kPoint;
  std::optional<Exclusion> excluded;  ///< Where that is plain before classes and design are known.
  bool on_training = false;           ///< Or near it. It is counted, and left out of the main figures.
  LabelId alternate = kNoLabel;       ///< Among the alternate labels.
};

/// A field's numbers, by unit.
struct Measurements {
  std::vector<double> values;  ///< NaN where missing.
  bool percent = false;        ///< Written with the sign, and so read as fractions.

  void as_written();
  /// "60%" is 60 against `other` values in percent, and 0.6 against fractions. Throws where they could be
  /// either.
  void settle_percent(std::span<const double> other, const std::string& path);
};

/// How much of each unit is of each class, where units may be part one and part another.
struct Shares {
  std::vector<LabelId> labels;  ///< None where each unit has one class.
  std::vector<double> values;   ///< By unit, and then by label. Those of a unit add up to about 1, or less.
  std::string first_short;  ///< The place of the first unit whose shares fall short by more than rounding.

  [[nodiscard]] bool empty() const { return labels.empty(); }
  [[nodiscard]] std::span<const double> of(std::size_t unit) const {
    return std::span(values).subspan(unit * labels.size(), labels.size());
  }
  [[nodiscard]] LabelId largest(std::size_t unit) const {
    return labels[std::ranges::max_element(of(unit)) - of(unit).begin()];
  }
};

/// One image of a set of masks. Its parts are the units from the end of the last image to its own.
struct ReferenceImage {
  ImageFiles files;
  std::size_t units_end = 0;
};

enum class ReferenceKind { kFeatures, kRaster, kTable, kMatrix, kImages };

/// All that a reference says, apart from where: its units, in its own labels.
struct Reference {
  std::string name;
  ReferenceKind kind = ReferenceKind::kFeatures;
  std::vector<ReferenceUnit> units;
  std::vector<Link> repeats;  ///< Between units on one spot, or of one plot or cluster.
  std::vector<double>
      weights;  ///< By unit: how much ground it stands for, on any scale. None where all are 1.
  std::vector<LabelId> plots;  ///< By unit. None where no plot has several points.
  /// By unit, where interpreters vote: the first row of its point.
  std::vector<std::uint32_t> points;
  /// By unit, where there are several dates: equal for those whose classes are alike at all of them.
  std::vector<std::uint32_t> histories;
  Labels labels_at_other_dates;
  std::optional<Panel> panel;  ///< Until its votes are settled.
  Shares shares;
  Measurements measurements;  ///< For a continuous map.
  Labels labels, stratum_labels, zone_labels, alternate_labels;
  Legend legend, stratum_legend;
  /// By stratum label: the areas of strata that were measured rather than given as an option.
  std::vector<double> stratum_areas;
  std::optional<DrawnDesign> drawn;        ///< Where it is from `mapacc sample`,
  std::vector<DrawnStratum> drawn_strata;  ///< with these by stratum label,
  std::vector<std::string> drawn_ids;      ///< and these by unit.
  std::optional<Code> nodata;              ///< Of a raster,
  std::string unit;                        ///< and the unit that it states for its measurements.
  std::vector<std::string> rival_fields;   ///< Where its field may copy the map: others that could be meant.
  std::set<std::uint32_t> geometry_types;  ///< GDAL's, of its features, for an error layer.
  std::vector<ReferenceImage> images;
  ReferenceAccount account;  ///< What the reading found. The rest follows from the design.

  [[nodiscard]] double weight(std::size_t i) const { return weights.empty() ? 1 : weights[i]; }
  /// What makes the mean weight 1, so that weighted counts still tell how many units there are.
  [[nodiscard]] double weight_scale() const;
};

/// The design that the reference brings, or else the settings.
std::optional<Design> known_design(const Reference& reference, const Settings& settings);

/// Makes one zone of the labels that differ only in letter case or the spelling of a code, and sorts them:
/// numbers first. Gives each label's new id. Throws where `source` has more zones than the limit.
std::vector<LabelId> settle_zones(Labels& labels, const std::string& source);
/// The same for a reference whose units have zones.
void settle_zones(Reference& reference);

}  // namespace mapacc
