#include "stats/values/weighted_rows.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "stats/design/stratum_counts.hpp"

namespace mapacc {
namespace {

bool is_left_out(const Stratum& stratum) {
  return shows_no_class(stratum) || stratum.reference_class == kOutside;
}

/// The scores that the design allows in a stratum. One of a single true class holds one kind of row.
std::vector<Score> possible_in(const Stratum& stratum, const PooledStratum& pooled,
                               const PossibleScores& possible) {
  if (is_left_out(stratum)) return {Score{}};
  const auto seen = std::ranges::find_if(pooled.cells, [](const Cell& cell) { return cell.row != kOutside; });
  std::span kinds = possible.by_kind;
  if (stratum.reference_class && seen != pooled.cells.end())
    kinds = kinds.subspan(possible.kind_of(seen->row), 1);
  std::vector<Score> scores(pooled.has_outside ? 1 : 0);
  for (const std::vector<Score>& kind : kinds) scores.insert(scores.end(), kind.begin(), kind.end());
  return scores;
}

/// Scores that make a figure's change a total over all strata.
auto as_total(const OfRow<double>& influence, double population) {
  return [&influence, rate = 1 / population](const Cell& cell) {
    return Score{cell.row == kOutside ? 0 : rate * influence(cell.row)};
  };
}

}  // namespace

WeightedRows::WeightedRows(Sample sample, Weights weights, std::size_t rows, const FigureOptions& options)
    : sample_(std::move(sample)),
      estimator_(sample_, std::move(weights)),
      options_(options),
      z_(z_quantile(options.confidence)) {
  for (std::size_t h = 0; h < sample_.strata.size(); ++h) {
    Clusters& clusters = sample_.strata[h].clusters;
    clusters.forget_kinds();  // The estimator has its own cells.
    if (estimator_.strata()[h].mixed.empty()) clusters = {};
  }
  weights_.resize(rows);
  double units = 0;
  for (std::size_t h = 0; h < sample_.strata.size(); ++h) {
    const PooledStratum& stratum = estimator_.strata()[h];
    const double rate = estimator_.weight(h) / stratum.sizes.sum;
    for (const Cell& cell : stratum.cells) {
      if (cell.row != kOutside) weights_[cell.row] = rate * cell.count;
    }
    units += stratum.sizes.units;
    has_lone_unit_ = has_lone_unit_ || is_lone(h);
  }
  sampled_ = sample_.design != Design::kCensus && units > 1;
  population_ = std::accumulate(weights_.begin(), weights_.end(), 0.0);
  require_population(population_);
  for (double& weight : weights_) weight /= population_;
}

bool WeightedRows::is_lone(std::size_t stratum) const {
  return estimator_.weight(stratum) > 0 && estimator_.strata()[stratum].sizes.units <= 1 &&
         !is_left_out(sample_.strata[stratum]);
}

UnitSizes WeightedRows::units_in(const OfRow<bool>& domain) const {
  UnitSizes units;
  const auto add = [&](double size) { units += UnitSizes::of(size, size > 0 ? 1 : 0); };
  std::map<std::int32_t, double> sites;
  for (const PooledStratum& stratum : estimator_.strata()) {
    const auto weight_of = [&](std::size_t cell) {
      const std::int32_t row = stratum.cells[cell].row;
      return row != kOutside && domain(row) ? weights_[row] : 0;
    };
    for (std::size_t cell = 0; cell < stratum.cells.size(); ++cell) {
      if (stratum.pure_in(cell).units > 0) add(weight_of(cell));
    }
    stratum.for_each_mixed([&](auto parts, std::int32_t site) {
      double size = 0;
      for (const PooledStratum::Part part : parts) size += weight_of(part.cell);
      add(site == kNoSite ? size : 0);
      if (site != kNoSite) sites[site] += size;
    });
  }
  for (const auto& [site, size] : sites) add(size);
  return units;
}

Scoring WeightedRows::scoring(const Estimator& estimator, const PossibleScores& possible,
                              std::vector<Score> if_lone) const {
  return {.allowed = [this, &estimator, possible, if_lone = std::move(if_lone)](
                         std::size_t h, std::span<const Score> through_priors, std::vector<Score>& allowed) {
    allowed.clear();
    for (const Score score : is_lone(h) && !if_lone.empty()
                                 ? if_lone
                                 : possible_in(sample_.strata[h], estimator.strata()[h], possible)) {
      for (const Score through : through_priors) allowed.push_back(score - through);
    }
  }};
}

Figure WeightedRows::share(const OfRow<Score>& score, const PossibleScores& possible) const {
  return share(estimator_, score, possible);
}

Estimator WeightedRows::grouped(const OfRow<std::int32_t>& group_of) const {
  return {estimator_, [&](const Cell& cell) { return group_of(cell.row); }};
}

Figure WeightedRows::share(const Estimator& groups, const OfRow<Score>& score,
                           const PossibleScores& possible) const {
  Scoring ratio = scoring(groups, possible, {{0, 1}, {1, 1}});
  ratio.of = [&](const Cell& cell) { return cell.row == kOutside ? Score{} : score(cell.row); };
  return by_method(groups.estimate(ratio).ratio(z_), options_);
}

Figure WeightedRows::of_ranks(double value, const OfRow<double>& influence,
                              const PossibleScores& possible) const {
  // A unit that the scores fail on ranks by chance, which is half as bad as ranking last.
  constexpr double kByChance = 0.5;
  PossibleScores likely = possible;
  for (std::vector<Score>& kind : likely.by_kind) {
    for (Score& score : kind) score = kByChance / population_ * score;
  }
  Scoring total = scoring(estimator_, likely, {});
  total.of = as_total(influence, population_);
  total.bounds = {-1, 1};
  const Figure change = estimator_.estimate(total).total(z_);
  const Limits limits{std::max(0.0, value + change.low), std::min(1.0, value + change.high)};
  return by_method(with_limits(value, has_lone_unit_ ? spread(influence).se : change.se, limits), options_);
}

Spread WeightedRows::spread(const OfRow<double>& influence) const {
  std::vector<Score> seen;
  if (has_lone_unit_) {
    const auto [lowest, highest] = std::ranges::minmax(by_row(weights_.size(), influence));
    seen = {{lowest / population_}, {highest / population_}};
  }
  Spread spread;
  Scoring total = scoring(estimator_, {.by_kind = {std::vector<Score>()}}, seen);
  total.of = as_total(influence, population_);
  total.on_residual = [&](Score residual, double units) {
    spread.cubes += units * residual.a * residual.a * residual.a;
    if (std::abs(residual.a) <= std::abs(spread.next_largest)) return;
    spread.next_largest = residual.a;
    if (std::abs(residual.a) > std::abs(spread.largest)) std::swap(spread.largest, spread.next_largest);
  };
  spread.se = estimator_.estimate(total).total(z_).se;
  return spread;
}

}  // namespace mapacc
