#include "stats/design/estimator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "stats/design/stratum_counts.hpp"

namespace mapacc {
namespace {

constexpr std::size_t kRoomKept = 1 << 16;

/// Sets each cell's score to `of(cell, its score)`, and gives their mean.
template <class Of>
Score rescore(const PooledStratum& stratum, std::span<Score> scores, Of of) {
  // A loop of its own, as the sum would leave the processor's registers for each call.
  for (std::size_t i = 0; i < scores.size(); ++i) scores[i] = of(stratum.cells[i], scores[i]);
  // About one of the scores, so that a constant one has exactly itself as its mean.
  const Score first = scores[0];
  Score sum;
  for (std::size_t i = 1; i < scores.size(); ++i) sum += stratum.cells[i].count * (scores[i] - first);
  return first + Score{sum.a / stratum.sizes.sum, sum.b / stratum.sizes.sum};
}

Score sum_of_parts(const auto& parts, std::span<const Score> scores) {
  Score sum;
  for (const auto& [cell, count] : parts) sum += count * scores[cell];
  return sum;
}

/// Sums the units' scores, but hands those of the parts of sites to `to_site(site, score)`.
template <class ToSite>
PowerSums sum_units(const PooledStratum& stratum, std::span<const Score> scores, ToSite to_site) {
  PowerSums sums;
  for (std::size_t i = 0; i < scores.size(); ++i) sums.add(scores[i], stratum.pure_in(i));
  stratum.for_each_mixed([&](auto parts, std::int32_t site) {
    site == kNoSite ? sums.add(sum_of_parts(parts, scores)) : to_site(site, sum_of_parts(parts, scores));
  });
  if (UnitSizes outside = stratum.outside_sizes; outside.sum > 0) {
    // Their scores differ under estimated priors alone, and then their mean will do for the skew.
    outside.squares = 0;
    sums.add((1 / outside.sum) * sum_of_parts(stratum.outside_parts, scores), outside);
    for (const auto& [first, second, sum] : stratum.outside_products)
      sums.add_product(scores[first], scores[second], sum);
  }
  return sums;
}

/// Calls `visit(score, units)` for the units that are no part of a site.
template <class Visit>
void for_each_unit(const PooledStratum& stratum, std::span<const Score> scores, Visit visit) {
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (const UnitSizes pure = stratum.pure_in(i); pure.units > 0)
      visit(pure.sum / pure.units * scores[i], pure.units);
  }
  stratum.for_each_mixed([&](auto parts, std::int32_t site) {
    if (site == kNoSite) visit(sum_of_parts(parts, scores), 1);
  });
}

/// Estimated priors solve q = P prior, so a unit that adds to P takes from the priors that its source speaks
/// for.
std::vector<Score> scores_through_priors(const SolvedPriors& solved, std::span<const Score> means) {
  // To a figure of one class most strata are alike, so only the others need their row of the inverse.
  Score usual;
  int lead = 0;
  for (const Score mean : means) {
    if (lead == 0) usual = mean;
    lead += mean == usual ? 1 : -1;
  }
  std::vector<Score> through;
  for (const double sum : solved.inverse_sums) through.push_back(sum * usual);
  for (std::size_t h = 0; h < means.size(); ++h) {
    const Score own = means[h] - usual;
    if (own == Score{}) continue;
    for (std::size_t source = 0; source < through.size(); ++source)
      through[source] += solved.inverse[h][source] * own;
  }
  return through;
}

/// The standard error of one stratum's prior, which changes by these gains with the share of each source.
double prior_error(const Estimator& estimator, std::span<const double> gains) {
  double variance = 0;
  std::vector<Score> scores;
  for (std::size_t h = 0; h < estimator.strata().size(); ++h) {
    const PooledStratum& stratum = estimator.strata()[h];
    scores.resize(stratum.cells.size());
    const Score mean =
        rescore(stratum, scores, [&](const Cell& cell, Score) { return Score{gains[cell.source]}; });
    for (Score& score : scores) score = score - mean;
    double of_sites = 0;
    const PowerSums sums = sum_units(
        stratum, scores, [&](std::int32_t, Score residual) { of_sites += residual.a * residual.a; });
    variance += std::pow(residual_rate(estimator.weight(h), stratum.sizes), 2) * (sums.squares(0) + of_sites);
  }
  return std::sqrt(std::max(0.0, variance));
}

}  // namespace

Estimator::Estimator(const Sample& sample, Weights weights) : sample_(sample), weights_(std::move(weights)) {
  std::vector<bool> met;
  for (const Stratum& stratum : sample.strata) {
    const PooledStratum& pooled = strata_.emplace_back(stratum);
    units_ += pooled.sizes.units;
    for (const std::uint32_t cluster : pooled.mixed) {
      const std::int32_t site = stratum.clusters.site(cluster);
      if (site == kNoSite) continue;
      met.resize(std::max<std::size_t>(met.size(), site + 1));
      if (met[site]) --units_;
      met[site] = true;
    }
  }
  sites_ = met.size();
  if (!weights_.solved) return;
  for (const std::vector<double>& gains : weights_.solved->inverse)
    prior_errors_.push_back(prior_error(*this, gains));
}

Estimator::Estimator(const Estimator& finer, const std::function<std::int32_t(const Cell&)>& row_of)
    : sample_(finer.sample_),
      weights_(finer.weights_),
      prior_errors_(finer.prior_errors_),
      sites_(finer.sites_),
      units_(finer.units_) {
  for (const PooledStratum& stratum : finer.strata_) strata_.emplace_back(stratum, row_of);
}

bool Estimator::has_bearing(std::size_t stratum) const {
  const std::vector<Cell>& cells = strata_[stratum].cells;
  if (!weights_.solved && shows_no_class(sample_.strata[stratum]))
    return std::ranges::any_of(cells, [](const Cell& cell) { return cell.map != kOutside; });
  return !cells.empty();
}

RatioEstimate Estimator::estimate(const Scoring& scoring, std::span<const double> copies) const {
  std::size_t cells = 0;
  for (const PooledStratum& stratum : strata_) cells += stratum.cells.size();
  // Kept for the next figure, as fresh pages for a million scores cost more than filling them.
  thread_local std::vector<Score> room;
  if (room.size() < cells || room.size() > 2 * cells + kRoomKept) room = std::vector<Score>(cells);
  std::vector<std::span<Score>> scores(strata_.size());
  std::vector<Score> means(strata_.size());
  for (std::size_t h = 0, used = 0; h < strata_.size(); used += scores[h++].size()) {
    if (!has_bearing(h)) continue;
    scores[h] = std::span(room).subspan(used, strata_[h].cells.size());
    means[h] = rescore(strata_[h], scores[h], [&](const Cell& cell, Score) { return scoring.of(cell); });
  }
  const bool through_priors = weights_.solved && !scoring.free_of_priors;
  const std::vector<Score> through =
      through_priors ? scores_through_priors(*weights_.solved, means)
                     : std::vector<Score>(std::max<std::size_t>(sample_.source_areas.size(), 1));

  RatioEstimate estimate(scoring.bounds);
  std::vector<Score> sites(sites_), allowed, gaps;
  for (std::size_t h = 0; h < strata_.size(); ++h) {
    const PooledStratum& stratum = strata_[h];
    const double weight_error = through_priors ? prior_errors_[h] : 0;
    if (weight(h) + weight_error == 0 || scores[h].empty()) continue;
    const auto less_priors = [&](const Cell& cell, Score score) { return score - through[cell.source]; };
    const Score centre = through_priors ? rescore(stratum, scores[h], less_priors) : means[h];
    for (Score& score : scores[h]) score = score - origin(centre);

    const double times = copies.empty() ? 1 : copies[h];
    const UnitSizes sizes = times * stratum.sizes;
    const double rate = residual_rate(weight(h), sizes) * std::sqrt(times);
    const PowerSums sums = sum_units(
        stratum, scores[h], [&](std::int32_t site, Score residual) { sites[site] += rate * residual; });
    PowerSums copied;
    copied.add(residuals(sums), times, times, times);
    if (scoring.on_residual) {
      const Score of_mean_unit = sample_.known_sizes ? Score{} : sizes.sum / sizes.units * centre;
      for_each_unit(stratum, scores[h], [&](Score score, double units) {
        scoring.on_residual(rate * (score - of_mean_unit), units);
      });
    }

    scoring.allowed(h, through, allowed);
    gaps.clear();
    for (const Score score : allowed) gaps.push_back(score - centre);
    estimate.add({h, weight(h), weight_error, sizes, means[h], copied, gaps,
                  sites_ > 0 ? stratum.sizes.units / units_ : 0});
  }
  for (const Score residual : sites) {
    estimate.add_site(residual);
    if (scoring.on_residual) scoring.on_residual(residual, 1);
  }
  return estimate;
}

void keep_extremes(std::vector<Score>& scores, Limits bounds) {
  HighestScores highest(bounds), lowest(bounds);
  for (const Score score : scores) {
    highest.add(score);
    lowest.add(-1 * score);
  }
  scores.clear();
  for (const HighestScores::Entry& entry : highest.entries()) scores.push_back(entry.score);
  for (const HighestScores::Entry& entry : lowest.entries()) scores.push_back(-1 * entry.score);
}

}  // namespace mapacc
