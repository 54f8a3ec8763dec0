#pragma once

#include <functional>
#include <span>
#include <vector>

#include "mapacc/model/sample.hpp"
#include "stats/design/pooled_stratum.hpp"
#include "stats/design/ratio_estimate.hpp"
#include "stats/design/weights.hpp"

namespace mapacc {

/// All that the estimator needs to know of a figure.
struct Scoring {
  std::function<Score(const Cell&)> of;
  /// Puts the scores that the design allows in a stratum into the list, which comes as it was left for the
  /// stratum before. Each is less `through_priors[source]`, which is one 0 where the weights are known.
  std::function<void(std::size_t stratum, std::span<const Score> through_priors, std::vector<Score>& allowed)>
      allowed;
  Limits bounds{0, 1};
  bool free_of_priors = false;  ///< They cancel out, so their being estimated adds no error.
  /// If set, it is told each unit's part in the standard error of the total, and how many units have that
  /// part. Units that lie wholly in one and the same cell count as of equal size, and OutsideClusters not at
  /// all.
  std::function<void(Score residual, double units)> on_residual;
};

/// The one estimator. A design only says what the strata, the units and their weights are.
class Estimator {
 public:
  /// The sample outlives it.
  Estimator(const Sample& sample, Weights weights);
  /// For scores that depend on a cell only through `row_of(cell)`, which becomes its row. A million units
  /// with a few such rows then cost a figure no more than a few.
  Estimator(const Estimator& finer, const std::function<std::int32_t(const Cell&)>& row_of);

  [[nodiscard]] const Sample& sample() const { return sample_; }
  [[nodiscard]] const Weights& weights() const { return weights_; }
  [[nodiscard]] std::span<const PooledStratum> strata() const { return strata_; }
  /// The stratum's share of all.
  [[nodiscard]] double weight(std::size_t stratum) const { return weights_.strata[stratum].weight; }
  /// False for a stratum that adds nothing to any figure or limit, as most do in one zone of many.
  [[nodiscard]] bool has_bearing(std::size_t stratum) const;
  /// Whether no stratum's units bear on another's: neither through estimated priors, nor by sharing sites.
  [[nodiscard]] bool has_independent_strata() const { return !weights_.solved && sites_ == 0; }

  /// A stratum of unknown size has its units' totals vary, and not only their means. So scores are taken from
  /// this origin, and their sums over units then turned into those of the residuals.
  [[nodiscard]] Score origin(Score mean) const { return sample_.known_sizes ? mean : Score{}; }
  [[nodiscard]] PowerSums residuals(const PowerSums& sums) const {
    return sample_.known_sizes ? sums : sums.about_mean();
  }

  /// With `copies`, by stratum, it is the estimate from a sample that held each unit so many times.
  [[nodiscard]] RatioEstimate estimate(const Scoring& scoring, std::span<const double> copies = {}) const;

 private:
  const Sample& sample_;
  Weights weights_;
  std::vector<PooledStratum> strata_;
  std::vector<double> prior_errors_;  ///< By stratum, where its prior is estimated.
  std::size_t sites_ = 0;
  double units_ = 0;  ///< In all strata, where a site is one.
};

/// Leaves those scores that can be the highest or the lowest for some t within the bounds.
void keep_extremes(std::vector<Score>& scores, Limits bounds);

}  // namespace mapacc
