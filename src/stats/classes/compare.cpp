#include "mapacc/stats/compare.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <boost/math/special_functions/beta.hpp>

#include "mapacc/stats/estimate.hpp"
#include "stats/classes/differences.hpp"
#include "stats/classes/estimate.hpp"
#include "stats/design/intervals.hpp"
#include "stats/design/stratum_counts.hpp"

namespace mapacc {
namespace {

/// Independent units, each of which stands for as much ground as any other.
bool has_equal_weights(const Sample& sample) {
  const auto is_whole = [](const Cell& cell) { return cell.count == std::floor(cell.count); };
  const double first = sample.strata[0].size / count_units(sample.strata[0]);
  return std::ranges::all_of(sample.strata, [&](const Stratum& stratum) {
    return stratum.clusters.empty() && std::ranges::all_of(stratum.units, is_whole) &&
           std::abs(stratum.size / count_units(stratum) - first) <= 1e-9 * first;
  });
}

ComparedSample as_compared(const Sample& paired) {
  ComparedSample compared{{paired, paired}, Discordance(2)};
  const auto show_second = [&](std::vector<Cell>& cells) {
    for (Cell& cell : cells) {
      if (cell.map == kOutside) continue;
      compared.discordance.add(
          cell.count, [&](std::size_t map) { return (map == 0 ? cell.map : cell.second) == cell.reference; });
      cell.map = cell.second;
    }
  };
  for (Stratum& stratum : compared.by_map[1].strata) {
    show_second(stratum.units);
    const Clusters clusters = std::exchange(stratum.clusters, {});
    for (std::size_t c = 0; c < clusters.size(); ++c) {
      std::vector<Cell> cells;
      std::ranges::copy(cells_of(clusters, c), std::back_inserter(cells));
      show_second(cells);
      stratum.clusters.add(cells, clusters.site(c));
    }
  }
  return compared;
}

void one_by_one(std::size_t count, const std::function<void(std::size_t)>& work) {
  for (std::size_t i = 0; i < count; ++i) work(i);
}

MapAccuracy as_random_sample(const ErrorMatrix& counts, double confidence) {
  Sample sample{.classes = std::vector<std::string>(counts.classes()), .strata = {Stratum{}}};
  for (ClassIndex i = 0; i < std::ssize(sample.classes); ++i) {
    for (ClassIndex j = 0; j < std::ssize(sample.classes); ++j) {
      if (counts(i, j) > 0) sample.strata[0].units.push_back({i, j, counts(i, j)});
    }
  }
  return estimate_zone_accuracy(sample, {.confidence = confidence});
}

/// Newcombe's (1998) limits, from those of each figure.
Figure independent_difference(const Figure& first, const Figure& second) {
  const double value = first.value - second.value;
  return {value, std::hypot(first.se, second.se),
          value - std::hypot(first.value - first.low, second.high - second.value),
          value + std::hypot(first.high - first.value, second.value - second.low)};
}

Verdict verdict_on(const MapPair& pair, double confidence, bool census) {
  const double lead = pair.lead().value;
  if (census && std::isnan(lead)) return Verdict::kUntested;
  if (census && lead == 0) return Verdict::kEqual;
  if (!census && std::isnan(pair.p_holm)) return Verdict::kUntested;
  if (!census && pair.p_holm >= 1 - confidence) return Verdict::kUndecided;
  return lead > 0 ? Verdict::kFirstBetter : Verdict::kSecondBetter;
}

}  // namespace

std::vector<MapPair> compare_pairs(const ComparedSample& compared, const FigureOptions& options,
                                   Criterion criterion, const ForEach& for_each) {
  const Sample& sample = compared.by_map[0];
  const bool tested = sample.has_sampling_error();
  const bool by_mcnemar = tested && criterion == Criterion::kOverallAccuracy && has_equal_weights(sample);
  std::vector<MapPair> pairs =
      differences_of_pairs(compared, options, criterion, tested && !by_mcnemar, for_each);
  if (sample.design == Design::kCensus) return pairs;  // It weighs areas.
  for (MapPair& pair : pairs) {
    pair.only_first_right = compared.discordance.only(pair.first, pair.second);
    pair.only_second_right = compared.discordance.only(pair.second, pair.first);
    if (tested) pair.test = by_mcnemar ? DifferenceTest::kMcNemar : DifferenceTest::kLimits;
    if (by_mcnemar) pair.p = mcnemar_p(pair.only_first_right, pair.only_second_right);
  }
  return pairs;
}

Differences estimate_differences(const Sample& paired, const FigureOptions& options, Criterion criterion) {
  return differences_of_pairs(as_compared(paired), options, criterion, false, one_by_one)[0].differences;
}

MapPair compare_paired(const Sample& paired, const FigureOptions& options, Criterion criterion) {
  return compare_pairs(as_compared(paired), options, criterion, one_by_one)[0];
}

double kappa_variance(const ErrorMatrix& counts) {
  const double n = counts.total();
  // Our variances divide by n - 1, and the classical one by n.
  return std::pow(as_random_sample(counts, FigureOptions{}.confidence).kappa.se, 2) * (n - 1) / n;
}

MapPair compare_kappas(const ComparedMap& first, const ComparedMap& second, double confidence) {
  const auto estimate = [&](const Assessment& result) {
    return result.map ? *result.map : as_random_sample(result.sample.matrix, confidence);
  };
  const MapAccuracy a = estimate(first.assessment);
  const MapAccuracy b = estimate(second.assessment);
  MapPair pair{.differences = {independent_difference(a.overall_accuracy, b.overall_accuracy)},
               .test = DifferenceTest::kKappaZ};
  const double value = a.kappa.value - b.kappa.value;
  const double se = std::sqrt(first.kappa_variance + second.kappa_variance);
  pair.kappa_difference = {value, se, value - z_quantile(confidence) * se,
                           value + z_quantile(confidence) * se};
  if (value == 0 || se > 0) pair.z = value == 0 ? 0 : value / se;
  pair.p = std::erfc(std::abs(pair.z) / std::numbers::sqrt2);
  return pair;
}

double mcnemar_p(double only_first, double only_second) {
  const auto [fewer, more] = std::minmax(only_first, only_second);
  if (more - fewer <= 1) return 1;
  // The chance of at most `fewer` heads in all the tosses.
  return 2 * boost::math::ibeta(more, fewer + 1, 0.5);
}

std::vector<double> holm_adjusted(std::span<const double> p) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < p.size(); ++i) {
    if (!std::isnan(p[i])) order.push_back(i);
  }
  std::ranges::sort(order, {}, [&](std::size_t i) { return p[i]; });
  std::vector<double> adjusted(p.size(), kUndefined);
  double highest = 0;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    highest = std::clamp(static_cast<double>(order.size() - rank) * p[order[rank]], highest, 1.0);
    adjusted[order[rank]] = highest;
  }
  return adjusted;
}

void judge_pairs(std::span<MapPair> pairs, double confidence, bool census) {
  std::vector<double> p;
  for (const MapPair& pair : pairs) p.push_back(pair.p);
  const std::vector<double> adjusted = holm_adjusted(p);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    pairs[i].p_holm = adjusted[i];
    pairs[i].verdict = verdict_on(pairs[i], confidence, census);
  }
}

}  // namespace mapacc
