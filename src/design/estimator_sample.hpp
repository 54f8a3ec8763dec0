#pragma once

#include "design/assessed_sample.hpp"

// An assessed sample in the form that the estimators take.

namespace mapacc {

/// Which classes the cells of a sample are to have.
struct SampleView {
  /// For a comparison, by unit: only those of one kind share a cell, so that the samples of all maps match
  /// cell for cell.
  std::span<const std::uint32_t> kinds;
  /// Mapped ground whose reference is ignored stays in the population, as one more class on both sides.
  bool ignored_as_class = false;
};

/// Where there is neither a design nor a comparison, each class of the reference is a stratum.
Sample class_sample(const AssessedSample& assessed, const ClassOrder& order, const SampleView& view = {});

/// The units that are used, with their scores or measurements: a row for each point or plot, and for each
/// pixel of a cluster.
struct ValueRows {
  std::vector<std::vector<double>> values;  ///< By band.
  std::vector<std::uint32_t> units;         ///< The one that each row is of.
  Sample sample;                            ///< With a cell for each row, where there is a design.
};

/// It takes the tally's values, so that they are not held twice.
ValueRows value_rows(AssessedSample& assessed);

}  // namespace mapacc
