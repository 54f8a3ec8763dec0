#pragma once

#include "io/raster/raster.hpp"
#include "io/vector/layer_file.hpp"
#include "tally/reference_units.hpp"

namespace mapacc {

/// A row of a sample's file.
struct EarlierRow {
  int id = 0, round = 1;
  LabelId stratum = kNoLabel;
  Point point;
  std::string label;                    ///< From the fields with the labels. Empty unless each date has one.
  std::vector<std::string> references;  ///< By date: what its column to label is to hold.
  std::vector<std::string> own;         ///< By field of the user's own.
};

/// All of a file from `mapacc sample` that a further round adds to.
struct EarlierSample {
  std::string path;
  Crs crs;
  DrawnDesign design;
  std::vector<DrawnStratum> strata;
  std::vector<LayerField> own_fields;
  std::vector<EarlierRow> rows;

  /// Of each row, in the map's pixel coordinates. A plot on the map's edge may have points off it, which are
  /// not finite. Throws for one that has no other.
  [[nodiscard]] std::vector<Point> places_on(const Raster& map) const;
};

/// Throws unless the file has every point that was drawn, with its design.
EarlierSample read_earlier_sample(const Input& input, const ReadingRules& rules, int threads);

}  // namespace mapacc
