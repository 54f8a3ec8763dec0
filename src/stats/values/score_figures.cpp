#include <algorithm>
#include <cmath>
#include <numeric>

#include "stats/design/intervals.hpp"
#include "stats/values/score_totals.hpp"

namespace mapacc {
namespace {

/// Rates that differ by less are equal but for rounding.
constexpr double kRateSlack = 1e-12;

/// What is called the class from some level up.
struct Called {
  double score = 0, hits = 0, false_alarms = 0;
};

class RocCurve {
 public:
  RocCurve(std::span<const Level> levels, double beta) : levels_(levels), beta_squared_(beta * beta) {
    for (const Level& level : levels) {
      if (level.positives + level.negatives == 0) continue;
      area_ += level.negatives * (positives_ + level.positives / 2);
      positives_ += level.positives;
      negatives_ += level.negatives;
      precisions_ += level.positives * positives_ / (positives_ + negatives_);
      ++steps_;
    }
  }

  [[nodiscard]] ClassScores describe(const ScoreOptions& options) const {
    ClassScores result;
    result.share = positives_ / (positives_ + negatives_);
    if (positives_ > 0) result.average_precision = {std::min(1.0, precisions_ / positives_)};
    if (positives_ == 0 || negatives_ == 0) return result;
    result.auc = {std::min(1.0, area_ / positives_ / negatives_)};
    result.curve = thinned();
    result.optimal = best([&](const Called& at) { return sensitivity(at) + specificity(at); });
    result.best_f_beta = best([&](const Called& at) { return f_beta(at); });
    result.strict = best([&](const Called& at) {
      return specificity(at) >= options.specificity - kRateSlack ? sensitivity(at) : kUndefined;
    });
    result.lenient = best([&](const Called& at) {
      return sensitivity(at) >= options.sensitivity - kRateSlack ? specificity(at) : kUndefined;
    });
    return result;
  }

 private:
  template <class Visit>
  void for_each_step(Visit visit) const {
    Called at;
    for (const Level& level : levels_) {
      if (level.positives + level.negatives == 0) continue;
      visit(at = {level.score, at.hits + level.positives, at.false_alarms + level.negatives});
    }
  }

  [[nodiscard]] double sensitivity(const Called& at) const { return at.hits / positives_; }
  [[nodiscard]] double specificity(const Called& at) const { return 1 - at.false_alarms / negatives_; }
  static double precision(const Called& at) { return at.hits / (at.hits + at.false_alarms); }
  [[nodiscard]] double f_beta(const Called& at) const {
    return (1 + beta_squared_) * at.hits / (beta_squared_ * positives_ + at.hits + at.false_alarms);
  }

  /// The highest threshold of the greatest merit; none where no merit is defined.
  template <class Merit>
  [[nodiscard]] std::optional<Threshold> best(Merit merit) const {
    std::optional<Called> chosen;
    double most = -1;
    for_each_step([&](const Called& at) {
      if (!(merit(at) > most + kRateSlack)) return;
      most = merit(at);
      chosen = at;
    });
    if (!chosen) return std::nullopt;
    Threshold threshold{chosen->score,          ErrorMatrix(2),       {sensitivity(*chosen)},
                        {specificity(*chosen)}, {precision(*chosen)}, {f_beta(*chosen)}};
    threshold.matrix(0, 0) = chosen->hits;
    threshold.matrix(0, 1) = chosen->false_alarms;
    threshold.matrix(1, 0) = positives_ - chosen->hits;
    threshold.matrix(1, 1) = negatives_ - chosen->false_alarms;
    return threshold;
  }

  /// Keeps a point wherever the next would lie more than a step along the ROC curve, which is 2 long.
  [[nodiscard]] std::vector<CurvePoint> thinned() const {
    constexpr std::size_t kMostPoints = 400;
    const double step = steps_ <= kMostPoints ? -1 : 4.0 / (kMostPoints - 2);
    const auto along = [&](const Called& at) { return sensitivity(at) + 1 - specificity(at); };
    std::vector<CurvePoint> curve;
    double last = 0;
    const auto keep = [&](const Called& at) {
      curve.push_back({at.score, at.false_alarms / negatives_, sensitivity(at), precision(at)});
      last = along(at);
    };
    std::optional<Called> before;
    for_each_step([&](const Called& next) {
      if (before && (curve.empty() || along(next) - last > step)) keep(*before);
      before = next;
    });
    keep(*before);
    return curve;
  }

  std::span<const Level> levels_;
  double beta_squared_;
  double positives_ = 0, negatives_ = 0, area_ = 0, precisions_ = 0;
  std::size_t steps_ = 0;  ///< The levels that have any weight.
};

std::vector<ReliabilityBin> describe_reliability(const Reliability& sums, double total) {
  std::vector<ReliabilityBin> bins;
  for (const ReliabilitySums& sum : sums) {
    const auto i = static_cast<double>(bins.size());
    bins.push_back({i / kReliabilityBins,
                    (i + 1) / kReliabilityBins,
                    sum.weight / total,
                    quotient(sum.score, sum.weight),
                    {quotient(sum.right, sum.weight)}});
  }
  return bins;
}

/// Over the classes where the figure is defined.
Figure average_score(std::span<const ClassScores> classes, Figure ClassScores::* figure, bool by_share) {
  double sum = 0;
  double total = 0;
  for (const ClassScores& scores : classes) {
    if (!(scores.*figure).defined()) continue;
    sum += (by_share ? scores.share : 1) * (scores.*figure).value;
    total += by_share ? scores.share : 1;
  }
  return {quotient(sum, total)};
}

void describe_ranks(const ScoreSums& sums, const ScoreOptions& options, ScoreFigures& figures) {
  const std::span<const double> ranks = sums.by_rank;
  double reciprocals = 0;
  for (std::size_t i = 0; i < ranks.size(); ++i) reciprocals += ranks[i] / static_cast<double>(i + 1);
  figures.mrr = {std::min(1.0, reciprocals / sums.weight)};
  for (const int k : options.hits) {
    const auto best = ranks.first(std::min<std::size_t>(k, ranks.size()));
    const double hits = std::accumulate(best.begin(), best.end(), 0.0) / sums.weight;
    figures.hits_at[k] = {hits > 1 - kRateSlack ? 1 : hits};
  }
}

void describe_probabilities(const ScoreSums& sums, ScoreFigures& figures) {
  figures.brier = {sums.unscored / sums.weight};
  for (std::size_t c = 0; c < figures.per_class.size(); ++c) {
    figures.per_class[c].brier = {sums.squared_errors[c] / sums.weight};
    figures.per_class[c].reliability = describe_reliability(sums.per_class[c], sums.weight);
    figures.brier.value += figures.per_class[c].brier.value;
  }
  figures.log_loss = {sums.log_loss / sums.weight};
  figures.reliability = describe_reliability(sums.overall, sums.weight);
  figures.calibration_error = {0};
  for (const ReliabilitySums& bin : sums.overall)
    figures.calibration_error.value += std::abs(bin.score - bin.right) / sums.weight;
}

}  // namespace

ClassScores describe_levels(std::span<const Level> levels, const ScoreOptions& options, double beta) {
  return RocCurve(levels, beta).describe(options);
}

ScoreFigures describe_scores(std::vector<ClassScores> per_class, const ScoreSums& sums,
                             const ScoreOptions& options) {
  ScoreFigures figures;
  figures.macro_auc = average_score(per_class, &ClassScores::auc, false);
  figures.weighted_auc = average_score(per_class, &ClassScores::auc, true);
  figures.macro_average_precision = average_score(per_class, &ClassScores::average_precision, false);
  figures.weighted_average_precision = average_score(per_class, &ClassScores::average_precision, true);
  figures.per_class = std::move(per_class);
  if (figures.per_class.size() > 1) describe_ranks(sums, options, figures);
  if (sums.probabilities()) describe_probabilities(sums, figures);
  return figures;
}

void as_shares(ScoreFigures& figures) {
  for (ClassScores& scores : figures.per_class) {
    for (auto* threshold : {&scores.optimal, &scores.best_f_beta, &scores.strict, &scores.lenient}) {
      if (!*threshold) continue;
      ErrorMatrix& matrix = (*threshold)->matrix;
      const double total = matrix.total();
      for (std::size_t cell = 0; cell < 4; ++cell) matrix(cell / 2, cell % 2) /= total;
    }
  }
}

}  // namespace mapacc
