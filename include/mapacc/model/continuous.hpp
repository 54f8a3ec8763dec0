#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "mapacc/model/assessment.hpp"

namespace mapacc {

struct ContinuousOptions {
  std::optional<int> predictors;  ///< Of the model that made the map, for the adjusted R².
  /// Ascending reference values at which to break the errors by range. Empty for round ones.
  std::vector<double> ranges;
};

/// The errors where the reference is at least `low` and below `high`. The last range includes `high`.
struct RangeErrors {
  double low = 0, high = 0;
  double share = 0;  ///< Of all units, by their weight.
  Figure bias, mae, rmse;
};

/// An error is the map minus the reference. docs/continuous.md defines each figure.
struct ContinuousFigures {
  Figure mse, rmse, mae, bias;
  Figure mape;  ///< A percentage.
  Figure r2, adjusted_r2, correlation;
  Figure slope, intercept;  ///< Of the least-squares line map = intercept + slope * reference.
  Figure map_mean, reference_mean;
  std::vector<RangeErrors> by_range;
};

struct MapErrors : ContinuousFigures {
  Design design = Design::kRandom;
  std::vector<StratumSummary> strata;
};

struct ValuePair {
  double reference = 0, map = 0;
};

/// How close a map of measurements is to the reference.
struct ContinuousAssessment {
  ReferenceAccount reference;
  UnitKind unit = UnitKind::kPoints;
  std::uint64_t zero_references = 0;  ///< The units that MAPE leaves out.
  ContinuousFigures sample;
  std::optional<MapErrors> map;  ///< None without a design.
  /// For a chart: every unit or, of more than 2,000, an unweighted random choice of that many.
  std::vector<ValuePair> scatter;
  ContinuousOptions continuous_options;
  FigureOptions figure_options;
  Warnings warnings;
  Provenance provenance;
};

}  // namespace mapacc
