#include "stats/classes/class_estimates.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <limits>
#include <optional>
#include <tuple>
#include <utility>

#include "stats/classes/possible_cells.hpp"

namespace mapacc {
namespace {

/// To one class all others are alike, so one stands for them. There may be one that the sample lacks.
std::array<ClassIndex, 2> with_another(ClassIndex k) {
  return {k, k + 1};
}

/// Strata of unknown size may hold more ground than their weights add up to.
Limits bounds_of(const Estimator& estimator, const OutcomeScores& scores) {
  return {0, scores == kArea && !estimator.sample().known_sizes ? std::numeric_limits<double>::max() : 1};
}

/// Goes through the units of a stratum, and tells each class that a unit shows what that unit is to it.
class UnitOutcomes {
 public:
  /// Without `commissions`, those pass for other ground, and most units then show one class.
  UnitOutcomes(std::size_t classes, bool commissions) : commissions_(commissions), open_(classes) {}

  /// Calls `whole(ground, sizes)` for each unit and `of_class(class, outcomes, ground, sizes)` for each of
  /// its classes. The ground is its part inside and outside the population. All amounts are for each 1 of the
  /// sizes.
  template <class Whole, class OfClass>
  void visit(const PooledStratum& stratum, Whole whole, OfClass of_class) {
    const auto close = [&](const UnitSizes& sizes) {
      whole(ground_, sizes);
      for (const ClassIndex k : shown_) {
        ByOutcome outcomes = *std::exchange(open_[k], std::nullopt);
        outcomes[kOther] =
            std::max(0.0, ground_.a - outcomes[kHit] - outcomes[kCommission] - outcomes[kOmission]);
        outcomes[kNotInPopulation] = ground_.b;
        of_class(k, outcomes, ground_, sizes);
      }
      shown_.clear();
      ground_ = {};
    };
    for (std::size_t i = 0; i < stratum.cells.size(); ++i) {
      add(stratum.cells[i], 1);
      close(stratum.pure_in(i));
    }
    stratum.for_each_mixed([&](auto parts, std::int32_t /*site*/) {
      for (const auto& [cell, count] : parts) add(stratum.cells[cell], count);
      close(UnitSizes::of(1));
    });
    whole(Score{0, 1}, stratum.outside_sizes);
  }

 private:
  void add(const Cell& cell, double count) {
    (cell.map == kOutside ? ground_.b : ground_.a) += count;
    if (cell.map == kOutside) return;
    const auto open = [&](ClassIndex k) -> ByOutcome& {
      if (open_[k]) return *open_[k];
      shown_.push_back(k);
      return open_[k].emplace();
    };
    if (commissions_ && cell.map != cell.reference) open(cell.map)[kCommission] += count;
    open(cell.reference)[cell.map == cell.reference ? kHit : kOmission] += count;
  }

  bool commissions_;
  Score ground_;
  std::vector<std::optional<ByOutcome>> open_;
  std::vector<ClassIndex> shown_;
};

/// By class: the share of the stratum's sample that has each outcome.
std::vector<ByOutcome> outcome_shares(const PooledStratum& stratum, std::size_t classes) {
  std::vector<ByOutcome> shares(classes);
  double inside = 0, outside = 0;
  for (const Cell& cell : stratum.cells) {
    (cell.map == kOutside ? outside : inside) += cell.count;
    if (cell.map == kOutside) continue;
    shares[cell.map][cell.map == cell.reference ? kHit : kCommission] += cell.count;
    if (cell.map != cell.reference) shares[cell.reference][kOmission] += cell.count;
  }
  for (ByOutcome& own : shares) {
    own[kOther] = std::max(0.0, inside - own[kHit] - own[kCommission] - own[kOmission]);
    own[kNotInPopulation] = outside;
    for (double& share : own) share /= inside + outside;
  }
  return shares;
}

/// One figure of one class in one stratum.
struct FigureInStratum {
  Score mean;
  OutcomeScores scores;  ///< From the origin of the residuals.
  PowerSums sums;        ///< Over the units that show the class.
};

void add_stratum(const Estimator& estimator, std::size_t h, std::span<const OutcomeScores> figures,
                 std::vector<std::vector<RatioEstimate>>& estimates) {
  const PooledStratum& stratum = estimator.strata()[h];
  std::vector<FigureInStratum> all;
  all.reserve(estimates.size() * figures.size());
  for (const ByOutcome& shares : outcome_shares(stratum, estimates.size())) {
    for (OutcomeScores scores : figures) {
      const Score mean = total_score(scores, shares);
      for (Score& score : scores) score = score - estimator.origin(mean);
      all.push_back({mean, scores});
    }
  }
  const auto of_class = [&](ClassIndex k) {
    return std::span(all).subspan(k * figures.size(), figures.size());
  };

  PowerSums ground;
  std::vector<PowerSums> ground_showing(estimates.size());
  const auto tells_commissions = [](const OutcomeScores& scores) {
    return scores[kCommission] != scores[kOther];
  };
  UnitOutcomes(estimates.size(), std::ranges::any_of(figures, tells_commissions))
      .visit(
          stratum, [&](Score own, const UnitSizes& sizes) { ground.add(own, sizes); },
          [&](ClassIndex k, const ByOutcome& outcomes, Score own, const UnitSizes& sizes) {
            ground_showing[k].add(own, sizes);
            for (FigureInStratum& figure : of_class(k))
              figure.sums.add(total_score(figure.scores, outcomes), sizes);
          });

  std::vector<Score> allowed;
  for (ClassIndex k = 0; k < std::ssize(estimates); ++k) {
    std::bitset<kOutcomes> possible;
    for_each_possible(estimator, h, with_another(k), with_another(k),
                      [&](const Cell& cell) { possible.set(outcome_for(k, cell.map, cell.reference)); });
    // The units that do not show the class differ only in their ground inside and outside the population.
    PowerSums rest = ground;
    rest.add(ground_showing[k], -1, -1, -1);
    for (std::size_t f = 0; f < figures.size(); ++f) {
      auto& [mean, scores, sums] = of_class(k)[f];
      if (rest.units() > 0) sums.add(rest.combined(scores[kOther], scores[kNotInPopulation]), 1, 1, 1);
      allowed.clear();
      for (std::size_t outcome = 0; outcome < kOutcomes; ++outcome) {
        if (possible[outcome]) allowed.push_back(figures[f][outcome] - mean);
      }
      estimates[k][f].add(
          {h, estimator.weight(h), 0, stratum.sizes, mean, estimator.residuals(sums), allowed});
    }
  }
}

}  // namespace

Scoring class_scoring(const Estimator& estimator, ClassIndex of_class, const OutcomeScores& scores) {
  const std::vector<Stratum>& strata = estimator.sample().strata;
  const auto may_hold = [of_class, any = estimator.sample().has_alternates](const Stratum& stratum) {
    return any || stratum.reference_class.value_or(of_class) == of_class;
  };
  const auto score = [of_class, scores](const Cell& cell) {
    return scores[outcome_for(of_class, cell.map, cell.reference)];
  };
  const Limits bounds = bounds_of(estimator, scores);
  const auto allowed = [=, &estimator, last = std::size_t{0}](std::size_t h, std::span<const Score> through,
                                                              std::vector<Score>& list) mutable {
    // Under estimated priors the list is long, and the same for all strata of other classes.
    const auto kind = [&](std::size_t i) {
      const Stratum& stratum = estimator.sample().strata[i];
      return std::tuple(may_hold(stratum), stratum.reference_class.value_or(kOutside) == kOutside,
                        estimator.strata()[i].has_outside);
    };
    if (kind(std::exchange(last, h)) == kind(h) && !std::get<0>(kind(h)) && through.size() > 1 &&
        !list.empty())
      return;
    list.clear();
    for_each_possible(estimator, h, with_another(of_class), with_another(of_class),
                      [&](const Cell& cell) { list.push_back(score(cell) - through[cell.source]); });
    keep_extremes(list, bounds);
  };
  return {score, allowed, bounds,
          scores == kProducersAccuracy && std::ranges::count_if(strata, may_hold) == 1};
}

std::vector<std::vector<RatioEstimate>> estimate_classes(const Estimator& estimator,
                                                         std::span<const OutcomeScores> figures) {
  const bool by_stratum = estimator.has_independent_strata();
  std::vector<std::vector<RatioEstimate>> estimates(estimator.sample().classes.size());
  for (ClassIndex k = 0; k < std::ssize(estimates); ++k) {
    for (const OutcomeScores& scores : figures)
      estimates[k].push_back(by_stratum ? RatioEstimate(bounds_of(estimator, scores))
                                        : estimator.estimate(class_scoring(estimator, k, scores)));
  }
  for (std::size_t h = 0; by_stratum && h < estimator.strata().size(); ++h) {
    if (estimator.weight(h) > 0 && estimator.has_bearing(h)) add_stratum(estimator, h, figures, estimates);
  }
  return estimates;
}

}  // namespace mapacc
