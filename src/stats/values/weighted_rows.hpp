#pragma once

// Puts figures that are smooth functions of weighted rows to the estimator. docs/methods.md has the formulas.

#include <functional>

#include "stats/design/estimator.hpp"

namespace mapacc {

template <class Value>
using OfRow = std::function<Value(std::size_t row)>;

/// The extreme scores that a row could have had, by its kind. Rows of one true class are of one kind.
struct PossibleScores {
  std::vector<std::vector<Score>> by_kind;
  OfRow<std::size_t> kind_of = [](std::size_t) { return std::size_t{0}; };
};

/// What the units show of a figure's error. A unit's residual is its part in the standard error.
struct Spread {
  double se = 0;
  double cubes = 0;                      ///< The sum of the residuals' cubes.
  double largest = 0, next_largest = 0;  ///< The residuals furthest from 0.
};

class WeightedRows {
 public:
  /// Each cell of the sample that lies in the population is one of the `rows`, and each unit is a cluster.
  /// Throws where no row has any weight.
  WeightedRows(Sample sample, Weights weights, std::size_t rows, const FigureOptions& options);
  WeightedRows(const WeightedRows&) = delete;
  WeightedRows& operator=(const WeightedRows&) = delete;

  /// By row in the population. They sum to 1.
  [[nodiscard]] std::span<const double> weights() const { return weights_; }
  [[nodiscard]] const FigureOptions& options() const { return options_; }
  /// Whether figures get errors and limits.
  [[nodiscard]] bool sampled() const { return sampled_; }
  /// Whether some of the population lies in a stratum of one unit.
  [[nodiscard]] bool has_lone_unit() const { return has_lone_unit_; }
  /// The units that hold rows of the domain, each as large as those rows weigh.
  [[nodiscard]] UnitSizes units_in(const OfRow<bool>& domain) const;

  /// The weighted sum of a over that of b, where 0 <= a <= b <= 1.
  [[nodiscard]] Figure share(const OfRow<Score>& score, const PossibleScores& possible) const;

  /// For several such shares, whose scores depend only on a row's group, of which there are few.
  [[nodiscard]] Estimator grouped(const OfRow<std::int32_t>& group_of) const;
  /// `score` and the kinds of `possible` are by group, and all rows of a group are of one kind.
  [[nodiscard]] Figure share(const Estimator& groups, const OfRow<Score>& score,
                             const PossibleScores& possible) const;
  /// A figure from 0 to 1 that depends on how the rows rank. `influence` is how fast it changes with a row's
  /// weight, and `possible` holds such rates too.
  [[nodiscard]] Figure of_ranks(double value, const OfRow<double>& influence,
                                const PossibleScores& possible) const;

  /// For a figure of any range. A stratum of one unit takes the range of all rows' influences as its own.
  [[nodiscard]] Spread spread(const OfRow<double>& influence) const;

 private:
  /// `if_lone` replaces the possible scores in a stratum of one unit, unless it is empty.
  [[nodiscard]] Scoring scoring(const Estimator& estimator, const PossibleScores& possible,
                                std::vector<Score> if_lone) const;
  [[nodiscard]] bool is_lone(std::size_t stratum) const;

  Sample sample_;  ///< Without its units, which the estimator holds.
  Estimator estimator_;
  FigureOptions options_;
  double z_;
  std::vector<double> weights_;
  double population_ = 0;  ///< Its share of all strata.
  bool sampled_ = false, has_lone_unit_ = false;
};

/// `of(i)` for each i below `rows`.
template <class Of>
std::vector<double> by_row(std::size_t rows, const Of& of) {
  std::vector<double> values(rows);
  for (std::size_t i = 0; i < rows; ++i) values[i] = static_cast<double>(of(i));
  return values;
}

}  // namespace mapacc
