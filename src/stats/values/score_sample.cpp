#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <ranges>
#include <utility>

#include "stats/values/score_totals.hpp"
#include "stats/values/unbounded_limits.hpp"

namespace mapacc {
namespace {

/// For a negative and for a positive row of one level.
using ByKind = std::array<double, 2>;

/// One class against the rest, sorted by score. It serves each class in turn, which spares fresh memory.
struct Ranking {
  struct Place {
    std::uint32_t row, level;
  };

  std::vector<std::uint8_t> positive;  ///< By row: 1 or 0.
  std::vector<Level> levels;
  std::vector<Place> order;
  std::vector<ByKind> influences;  ///< By level, for the figure in hand.

  /// Leaves the levels without weight.
  void rank(const ScoreRows& rows, std::size_t candidate);
  /// Without `weights`, each row has 1.
  void weigh(std::span<const double> weights);

  [[nodiscard]] std::vector<double> influence_by_row() const {
    std::vector<double> values(order.size());
    for (const auto [row, level] : order) values[row] = influences[level][positive[row]];
    return values;
  }

  [[nodiscard]] PossibleScores possible(std::vector<Score> if_negative,
                                        std::vector<Score> if_positive) const {
    return {{std::move(if_negative), std::move(if_positive)},
            [this](std::size_t i) { return std::size_t{positive[i]}; }};
  }
};

/// Sorts by the upper half of each number, and keeps the order of those that are level there.
void sort_by_upper_half(std::vector<std::uint64_t>& numbers, std::vector<std::uint64_t>& room) {
  constexpr int kBits = 11;
  room.resize(numbers.size());
  for (int shift = 32; shift < 64; shift += kBits) {
    const auto digit = [shift](std::uint64_t number) { return (number >> shift) % (1 << kBits); };
    std::array<std::uint32_t, 1 << kBits> next{};
    for (const std::uint64_t number : numbers) ++next[digit(number)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), std::uint32_t{0});
    for (const std::uint64_t number : numbers) room[next[digit(number)]++] = number;
    numbers.swap(room);
  }
}

void Ranking::rank(const ScoreRows& rows, std::size_t candidate) {
  const std::vector<double>& scores = rows.scores[candidate];
  positive.clear();
  for (const std::int32_t truth : rows.truth) positive.push_back(std::cmp_equal(truth, candidate) ? 1 : 0);
  // The upper bits of a score, turned so that they rise as it falls, and below them the row.
  std::vector<std::uint64_t> keys(rows.size()), room;
  for (std::size_t row = 0; row < keys.size(); ++row) {
    const auto bits = std::bit_cast<std::uint64_t>(scores[row] + 0.0);  // Adding 0 turns -0 into 0.
    keys[row] = (bits >> 63 != 0 ? bits : bits ^ (~std::uint64_t{0} >> 1)) >> 32 << 32 | row;
  }
  sort_by_upper_half(keys, room);

  order.clear();
  levels.clear();
  levels.reserve(keys.size());
  std::vector<std::pair<double, std::uint32_t>> near;
  for (std::size_t row = 0; row < keys.size(); ++row)
    room[row] = std::bit_cast<std::uint64_t>(scores[static_cast<std::uint32_t>(keys[row])]);
  for (std::size_t first = 0; first < keys.size(); first += near.size()) {
    near.clear();
    for (std::size_t i = first; i < keys.size() && keys[i] >> 32 == keys[first] >> 32; ++i)
      near.emplace_back(-std::bit_cast<double>(room[i]), static_cast<std::uint32_t>(keys[i]));
    if (!std::ranges::is_sorted(near)) std::ranges::sort(near);
    for (const auto& [negated, row] : near) {
      if (levels.empty() || levels.back().score != -negated) levels.push_back({-negated});
      order.push_back({row, static_cast<std::uint32_t>(levels.size() - 1)});
    }
  }
}

void Ranking::weigh(std::span<const double> weights) {
  for (Level& level : levels) level = {level.score};
  for (const auto [row, level] : order) {
    const double weight = weights.empty() ? 1 : weights[row];
    levels[level].positives += weight * positive[row];
    levels[level].negatives += weight * (1 - positive[row]);
  }
}

/// A figure of one class, with how fast it changes with the weight of a row.
struct Linearised {
  double value = 0;
  std::vector<double> influence;
  Limits of_negative, of_positive;  ///< The range of the influence that such a row could have.

  [[nodiscard]] Figure estimate(const Ranking& ranking, const WeightedRows& design) const {
    return design.of_ranks(
        value, [this](std::size_t i) { return influence[i]; },
        ranking.possible({{of_negative.low}, {of_negative.high}}, {{of_positive.low}, {of_positive.high}}));
  }
};

/// The AUC is the positives' mean share of negatives below them, and the negatives' mean share of positives
/// above them: their placement values (DeLong, DeLong & Clarke-Pearson 1988).
Linearised linearise_auc(Ranking& ranking, double auc) {
  std::vector<ByKind>& influences = ranking.influences;
  influences.clear();
  influences.reserve(ranking.levels.size());
  Level passed;
  for (const Level& level : ranking.levels) {
    // Each level's own units count half.
    influences.push_back({passed.positives + level.positives / 2, passed.negatives + level.negatives / 2});
    passed = {0, passed.positives + level.positives, passed.negatives + level.negatives};
  }
  for (ByKind& own : influences) {
    const auto [positives_above, negatives_above] = own;
    own = {(positives_above / passed.positives - auc) / passed.negatives,
           (1 - negatives_above / passed.negatives - auc) / passed.positives};
  }
  const auto among = [&](double weight) { return Limits{-auc / weight, (1 - auc) / weight}; };
  return {auc, ranking.influence_by_row(), among(passed.negatives), among(passed.positives)};
}

/// A row weighs in through the precision at its own score, if it is positive, and through that at every lower
/// one.
Linearised linearise_precision(Ranking& ranking, double value) {
  std::vector<ByKind>& influences =
      ranking.influences;  // At first a level's precision and its pull on the figure.
  influences.clear();
  double hits = 0;
  double called = 0;
  for (const Level& level : ranking.levels) {
    hits += level.positives;
    called += level.positives + level.negatives;
    influences.push_back(called > 0 ? ByKind{hits / called, level.positives / called} : ByKind{});
  }
  Level change;  // How a positive and a negative at a level change the precisions from there down.
  for (ByKind& own : influences | std::views::reverse) {
    const auto [precision, pull] = own;
    change = {0, change.positives + pull * (1 - precision), change.negatives - pull * precision};
    own = {change.negatives / hits, (precision - value + change.positives) / hits};
  }
  // The extremes are a row above all others, where a positive has a precision of 1, and one below them.
  return {value,
          ranking.influence_by_row(),
          {change.negatives / hits, 0},
          {(hits / called - value) / hits, (1 - value + change.positives) / hits}};
}

void add_threshold_limits(ClassScores& figures, std::span<const double> scores, const Ranking& ranking,
                          const WeightedRows& design, double beta) {
  const std::array thresholds{&figures.optimal, &figures.best_f_beta, &figures.strict, &figures.lenient};
  std::array<double, thresholds.size()> least{};
  std::ranges::transform(thresholds, least.begin(), [](const auto* one) { return *one ? (*one)->score : 0; });
  // A row's group has a bit for being positive, and then one for each threshold that calls it so.
  const Estimator groups = design.grouped([&](std::size_t i) {
    std::int32_t group = ranking.positive[i];
    for (std::size_t t = 0; t < least.size(); ++t)
      group |= static_cast<std::int32_t>(scores[i] >= least[t]) << (t + 1);
    return group;
  });
  for (std::size_t t = 0; t < thresholds.size(); ++t) {
    if (!*thresholds[t]) continue;
    const auto share = [&](auto of) {
      const auto bit = [](std::size_t group, std::size_t place) {
        return static_cast<double>((group >> place) & 1);
      };
      return design.share(
          groups, [&](std::size_t group) { return of(bit(group, 0), bit(group, t + 1)); },
          {{{of(0, 0), of(0, 1)}, {of(1, 0), of(1, 1)}}, [](std::size_t group) { return group & 1; }});
    };
    Threshold& threshold = **thresholds[t];
    threshold.sensitivity = share([](double positive, double called) { return positive * Score{called, 1}; });
    threshold.specificity =
        share([](double positive, double called) { return (1 - positive) * Score{1 - called, 1}; });
    threshold.precision = share([](double positive, double called) { return called * Score{positive, 1}; });
    threshold.f_beta = share([&](double positive, double called) {
      return Score{positive * called, (beta * beta * positive + called) / (1 + beta * beta)};
    });
  }
}

/// A weighted mean of a figure over the classes, gathered class by class.
class ClassMean {
 public:
  /// With `by_share` each class weighs as much as its rows, and otherwise all weigh the same.
  ClassMean(const ScoreRows& rows, bool by_share)
      : rows_(rows), by_share_(by_share), classes_(rows.scores.size() + 1) {}

  void add(std::size_t candidate, const Linearised& figure, double share) {
    const double weight = by_share_ ? share : 1;
    influence_.resize(rows_.size());
    for (std::size_t i = 0; i < influence_.size(); ++i) influence_[i] += weight * figure.influence[i];
    for (std::size_t c = 0; c < classes_.size(); ++c) {
      const Limits range = c == candidate ? figure.of_positive : figure.of_negative;
      classes_[c].range.low += weight * range.low;
      classes_[c].range.high += weight * range.high;
    }
    classes_[candidate].value = figure.value;
    weight_ += weight;
  }

  void add_limits(Figure& mean, const WeightedRows& design) const {
    if (weight_ == 0) return;
    // A row also adds to the share of its class, and so draws the mean towards that class's figure.
    const auto on_mean = [&](double influence, const TrueClass& own) {
      return (influence + (by_share_ && own.value ? *own.value - mean.value : 0)) / weight_;
    };
    const auto class_of = [&](std::size_t i) {
      return rows_.truth[i] == kNoCandidate ? rows_.scores.size() : static_cast<std::size_t>(rows_.truth[i]);
    };
    PossibleScores possible{.kind_of = class_of};
    for (const TrueClass& own : classes_)
      possible.by_kind.push_back({{on_mean(own.range.low, own)}, {on_mean(own.range.high, own)}});
    mean = design.of_ranks(
        mean.value, [&](std::size_t i) { return on_mean(influence_[i], classes_[class_of(i)]); }, possible);
  }

 private:
  struct TrueClass {
    std::optional<double> value;
    Limits range;  ///< Of the influence that its rows could have.
  };

  ScoreRows rows_;
  bool by_share_;
  std::vector<TrueClass> classes_;  ///< The last stands for all that have no score.
  std::vector<double> influence_;
  double weight_ = 0;
};

/// Gives a figure the error and limits of the mean of `of(row)`, which it is but for rounding.
template <class Of>
void add_mean_limits(Figure& figure, const WeightedRows& design, Of of, double highest = 1) {
  const std::vector<Score> ends{{0, 1}, {1, 1}};
  const Figure mean = design.share([&](std::size_t i) { return Score{of(i) / highest, 1}; }, {{ends}});
  figure = with_limits(figure.value, highest * mean.se, {highest * mean.low, highest * mean.high});
}

void add_rank_limits(const Standings& standings, const WeightedRows& design, ScoreFigures& figures) {
  add_mean_limits(figures.mrr, design, [&](std::size_t i) { return standings.reciprocal_rank(i); });
  const bool all_scored = std::ranges::count(standings.level, 0) == 0;
  for (auto& [k, figure] : figures.hits_at) {
    if (all_scored && std::cmp_greater_equal(k, figures.per_class.size())) {
      figure = {1, 0, 1, 1};
    } else {
      add_mean_limits(figure, design, [&, top = k](std::size_t i) { return standings.hit(i, top); });
    }
  }
}

void add_brier_limits(const ScoreRows& rows, const WeightedRows& design, ScoreFigures& figures) {
  const bool several = rows.scores.size() > 1;
  const auto square = [&](std::size_t c, std::size_t i) {
    return std::pow(rows.scores[c][i] - (std::cmp_equal(rows.truth[i], c) ? 1 : 0), 2);
  };
  for (std::size_t c = 0; c < rows.scores.size(); ++c)
    add_mean_limits(figures.per_class[c].brier, design, [&](std::size_t i) { return square(c, i); });
  const auto of_row = [&](std::size_t i) {
    double sum = several && rows.truth[i] == kNoCandidate ? 1 : 0;
    for (std::size_t c = 0; c < rows.scores.size(); ++c) sum += square(c, i);
    return sum;
  };
  add_mean_limits(figures.brier, design, of_row, several ? 2 : 1);
}

void add_reliability_limits(const Standings& standings, const WeightedRows& design, ScoreFigures& figures) {
  const std::vector<Score> possible{{0, 0}, {0, 1}, {1, 1}};
  // Rows of one bin are alike where they are right, or wrong, or tied with as many others.
  const auto bin_of = [&](std::size_t i) { return reliability_bin(standings.best[i]); };
  const Estimator groups = design.grouped([&](std::size_t i) {
    return static_cast<std::int32_t>(
        bin_of(i) +
        kReliabilityBins * (standings.above[i] > 0 ? 0 : static_cast<std::size_t>(standings.level[i])));
  });
  for (std::size_t bin = 0; bin < kReliabilityBins; ++bin) {
    Figure& observed = figures.reliability[bin].observed;
    if (!observed.defined()) continue;
    const auto score = [&](std::size_t group) {
      const std::size_t tied = group / kReliabilityBins;
      return group % kReliabilityBins == bin ? Score{tied > 0 ? 1 / static_cast<double>(tied) : 0, 1}
                                             : Score{};
    };
    const Figure share = design.share(groups, score, {{possible}});
    observed = with_limits(observed.value, share.se, {share.low, share.high});
  }
}

void add_loss_limits(const ScoreRows& rows, const Standings& standings, const WeightedRows& design,
                     Figure& loss, Warnings& warnings) {
  // The extra unit is one of ordinary confidence that turns out wrong.
  double if_wrong = 0;
  for (std::size_t i = 0; i < rows.size(); ++i)
    if_wrong += design.weights()[i] * log_loss_of(std::min(standings.best[i], 1 - standings.best[i]));
  const auto influence = [&, mean = loss.value](std::size_t i) {
    return log_loss_of(standings.given(rows, i)) - mean;
  };
  const UnitSizes units = design.units_in([](std::size_t) { return true; });
  UnboundedLimits limits(design);
  loss = limits.estimate({"log loss",
                          loss.value,
                          Support::kPositive,
                          influence,
                          units,
                          {units.share_of_another() * (if_wrong - loss.value)}});
  limits.warn_of_withheld(warnings);
}

}  // namespace

ScoreSums sum_scores(const ScoreRows& rows) {
  ScoreSums sums(rows.scores.size());
  Standings standings;
  sums.add(rows, std::vector<double>(rows.size(), 1), standings);
  return sums;
}

ScoreEstimate estimate_scores(const ScoreRows& rows, const ScoreSums& plain, const WeightedRows* design,
                              const ScoreOptions& options, const FigureOptions& figure_options) {
  const bool sampled = design != nullptr && design->sampled();
  ClassMean macro_auc(rows, false), weighted_auc(rows, true);
  ClassMean macro_precision(rows, false), weighted_precision(rows, true);
  std::vector<ClassScores> plain_classes, weighted_classes;
  Ranking ranking;
  for (std::size_t c = 0; c < rows.scores.size(); ++c) {
    ranking.rank(rows, c);
    ranking.weigh({});
    plain_classes.push_back(describe_levels(ranking.levels, options, figure_options.beta));
    if (design == nullptr) continue;
    ranking.weigh(design->weights());
    ClassScores& scores =
        weighted_classes.emplace_back(describe_levels(ranking.levels, options, figure_options.beta));
    if (!sampled || !scores.auc.defined()) continue;
    const auto add = [&](const Linearised& figure, ClassMean& macro, ClassMean& weighted) {
      macro.add(c, figure, scores.share);
      weighted.add(c, figure, scores.share);
      return figure.estimate(ranking, *design);
    };
    scores.auc = add(linearise_auc(ranking, scores.auc.value), macro_auc, weighted_auc);
    scores.average_precision = add(linearise_precision(ranking, scores.average_precision.value),
                                   macro_precision, weighted_precision);
    add_threshold_limits(scores, rows.scores[c], ranking, *design, figure_options.beta);
  }
  ScoreEstimate estimate{describe_scores(std::move(plain_classes), plain, options)};
  if (design == nullptr) return estimate;
  ranking = {};

  ScoreSums sums(rows.scores.size());
  Standings standings;
  sums.add(rows, design->weights(), standings);
  ScoreFigures& figures = estimate.weighted = describe_scores(std::move(weighted_classes), sums, options);
  if (!sampled) return estimate;
  macro_auc.add_limits(figures.macro_auc, *design);
  weighted_auc.add_limits(figures.weighted_auc, *design);
  macro_precision.add_limits(figures.macro_average_precision, *design);
  weighted_precision.add_limits(figures.weighted_average_precision, *design);
  if (figures.mrr.defined()) add_rank_limits(standings, *design, figures);
  if (!sums.probabilities()) return estimate;
  add_brier_limits(rows, *design, figures);
  add_reliability_limits(standings, *design, figures);
  add_loss_limits(rows, standings, *design, figures.log_loss, estimate.warnings);
  return estimate;
}

}  // namespace mapacc
