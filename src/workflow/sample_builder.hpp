#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "workflow/observations.hpp"

namespace mapacc {

/// Sorts observations into the strata that the estimator takes.
class SampleBuilder {
 public:
  /// Throws where a stratum has units but no size, or a size but no unit.
  SampleBuilder(const Evidence& evidence, const Strata& strata, const Observations& observations,
                const Options& options, std::optional<Design> design);

  /// `cell_of` gives the classes of an outcome; its count is filled in here. `index_of` numbers a stratum's
  /// class. A cluster is left out once each of its outcomes is in `enough_clusters`, which is of use where
  /// units are only to be counted up to that number.
  [[nodiscard]] Sample build(const std::function<Cell(const Outcome&)>& cell_of,
                             const std::function<ClassIndex(ClassId)>& index_of,
                             double enough_clusters = std::numeric_limits<double>::infinity()) const;

  /// The position of an outcome's stratum in the sample, or -1 where it counts in none.
  [[nodiscard]] std::int32_t place_of(std::size_t outcome) const { return places_[outcome]; }
  /// The strata of the sample, in order.
  [[nodiscard]] const std::vector<StratumId>& strata() const { return kept_; }

 private:
  void require_sizes(const std::vector<double>& used) const;
  void require_units(const std::vector<double>& counted) const;
  /// By stratum: what makes the weights of its units add up to their number. Empty where all weigh 1.
  [[nodiscard]] std::vector<double> weight_scales() const;
  void add_clusters(const std::vector<Cell>& cells, double enough, Sample& sample) const;

  const Evidence& evidence_;
  const Strata& strata_;
  const Observations& observations_;
  std::optional<Design> design_;
  PriorsFrom priors_;
  std::vector<StratumId> kept_;
  std::vector<std::int32_t> places_;  ///< By outcome: its position in `kept_`, or -1.
};

}  // namespace mapacc
