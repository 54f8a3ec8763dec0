#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "mapacc/model/scores.hpp"
#include "stats/values/weighted_rows.hpp"

// The sums that all figures of scores follow from, whether of a sample or of every pixel.

namespace mapacc {

/// Stands for a true class that has no score.
inline constexpr std::int32_t kNoCandidate = -1;

/// Some units, with the scores of each candidate class in a column. A single column scores one class against
/// the rest.
struct ScoreRows {
  std::span<const std::vector<double>> scores;  ///< May be longer than `truth`.
  std::span<const std::int32_t> truth;

  [[nodiscard]] std::size_t size() const { return truth.size(); }
};

/// Where the true class stands among the candidates, by row.
struct Standings {
  /// The candidates that beat it, and those level with it, itself included: none where it is no candidate.
  std::vector<double> above, level;
  std::vector<double> own, best, sum;  ///< Its score, the highest, and all together.

  void find(const ScoreRows& rows);

  /// The probability that was given to what came true.
  [[nodiscard]] double given(const ScoreRows& rows, std::size_t row) const {
    if (rows.truth[row] != kNoCandidate) return own[row];
    return rows.scores.size() > 1 ? 0 : 1 - best[row];
  }

  /// Each is the mean over all ways to break a tie.
  [[nodiscard]] double hit(std::size_t row, int k) const;
  [[nodiscard]] double reciprocal_rank(std::size_t row) const;
};

inline constexpr std::size_t kReliabilityBins = 10;

std::size_t reliability_bin(double probability);

/// A probability of 0 counts as 2^-52, so that one unit cannot make the loss infinite.
double log_loss_of(double probability);

struct ReliabilitySums {
  double weight = 0, score = 0, right = 0;
};
using Reliability = std::array<ReliabilitySums, kReliabilityBins>;

/// Weighted sums over units.
struct ScoreSums {
  explicit ScoreSums(std::size_t classes) : by_rank(classes), squared_errors(classes), per_class(classes) {}

  /// `standings` is room to work in.
  void add(const ScoreRows& rows, std::span<const double> weights, Standings& standings);
  void merge(const ScoreSums& other);

  /// Whether the scores lie from 0 to 1 and, if there are several, sum to 1. The sums from `log_loss` on mean
  /// nothing otherwise.
  [[nodiscard]] bool probabilities() const;

  double weight = 0;
  std::vector<double> by_rank;
  double low = std::numeric_limits<double>::infinity(), high = -std::numeric_limits<double>::infinity();
  double worst_sum = 0;  ///< The furthest that a unit's scores sum from 1.
  double log_loss = 0;
  double unscored = 0;  ///< The weight of true classes that are no candidate.
  std::vector<double> squared_errors;
  Reliability overall{};
  std::vector<Reliability> per_class;

 private:
  void add_probabilities(const ScoreRows& rows, std::span<const double> weights, const Standings& standings);
};

/// The units with one score for a class, or with those of a bin that starts at it.
struct Level {
  double score = 0, positives = 0, negatives = 0;
};

/// The figures of a class that follow from its levels, which descend.
ClassScores describe_levels(std::span<const Level> levels, const ScoreOptions& options, double beta);

/// Completes the figures of the classes, and adds those over all of them.
ScoreFigures describe_scores(std::vector<ClassScores> per_class, const ScoreSums& sums,
                             const ScoreOptions& options);

/// Scales the matrices of all thresholds to sum to 1.
void as_shares(ScoreFigures& figures);

/// The sums of rows that are all at hand, each counted once.
ScoreSums sum_scores(const ScoreRows& rows);

/// Their exact figures.
struct ScoreEstimate {
  ScoreFigures plain;     ///< Each row counts once.
  ScoreFigures weighted;  ///< By the design, if there is one, with the errors and limits that it supports.
  Warnings warnings;
};

ScoreEstimate estimate_scores(const ScoreRows& rows, const ScoreSums& plain, const WeightedRows* design,
                              const ScoreOptions& options, const FigureOptions& figure_options);

}  // namespace mapacc
