#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/labels.hpp"
#include "grid/polygons/shapes.hpp"
#include "io/crs/crs.hpp"
#include "mapacc/model/assessment.hpp"
#include "mapacc/model/options.hpp"

class OGRGeometry;

namespace mapacc {

class Records;

/// A field's text for each feature.
struct TextColumn {
  Labels labels;
  std::vector<LabelId> values;

  [[nodiscard]] std::string text(std::size_t feature) const {
    return values[feature] == kNoLabel ? std::string() : labels[values[feature]];
  }
};

/// All of a layer or table, in memory. Each point of a MultiPoint is a feature.
struct Features {
  std::string path;
  Crs crs;
  Box extent;
  Shapes shapes;  ///< By feature; none at all where geometry was not asked for.
  std::vector<std::optional<Exclusion>> excluded;  ///< By feature: filtered, without geometry, or a line.
  std::set<std::uint32_t> geometry_types;          ///< GDAL's, of those that are not empty.
  std::vector<TextColumn> texts;
  std::vector<std::vector<double>> numbers;  ///< NaN where empty.
  std::vector<std::uint32_t> copies;         ///< By feature, where those that are alike were read as one.
  std::map<std::size_t, std::string>
      places;  ///< Such as "row 12", by feature, for those that FeatureFields asked for.

  [[nodiscard]] std::size_t size() const { return excluded.size(); }
  /// A feature's entry in a column of texts, which may be missing.
  [[nodiscard]] LabelId label(std::optional<std::size_t> column, std::size_t i) const {
    return column ? texts[*column].values[i] : kNoLabel;
  }
  [[nodiscard]] std::string text(std::optional<std::size_t> column, std::size_t i) const {
    return label(column, i) == kNoLabel ? "" : texts[*column].labels[label(column, i)];
  }
};

struct FeatureFields {
  std::vector<int> texts, numbers;
  bool geometry = true;
  bool alike_as_one = false;  ///< Rows with the same texts become one feature. There is nothing else to read.
  bool numbers_of_filtered = false;  ///< Features that the condition drops keep what they have of numbers.
  /// Given the columns of numbers as far as a feature, tells whether a message may have to name that one.
  std::function<bool(const std::vector<std::vector<double>>&)> keeps_place;

  /// Adds a field to the texts, if there is one, and gives its position among them.
  std::optional<std::size_t> add_text(std::optional<int> field) {
    if (field) texts.push_back(*field);
    return field ? std::optional(texts.size() - 1) : std::nullopt;
  }
};

/// Curves become lines, and Z and M are dropped. A collection stands for its polygons, or else for its
/// points.
Features read_features(Records& records, const FeatureFields& fields, const Execution& execution);

/// Some of the features, without their fields. The extent stays that of all.
Features shapes_of(const Features& all, std::span<const std::uint32_t> positions);

/// Where read_features() takes a collection for its points, those; otherwise none.
std::vector<Point> points_counted_apart(const OGRGeometry* geometry);

/// The polygons that are not valid by the OGC's rules. Those of over 50,000 vertices are not checked.
std::uint64_t count_invalid_polygons(const Features& features, int workers);

}  // namespace mapacc
