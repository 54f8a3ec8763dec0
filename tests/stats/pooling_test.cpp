// The short cuts for many maps and many rows, against the estimator on every cell.

#include <random>
#include <utility>

#include <gtest/gtest.h>

#include "stats/classes/class_estimates.hpp"
#include "stats/classes/differences.hpp"
#include "stats/design/ratio_sum.hpp"
#include "stats/design/stratum_counts.hpp"
#include "stats/samples.hpp"

namespace mapacc::test {
namespace {

constexpr ClassIndex kPooledClasses = 4;

struct JointSample {
  Sample sample;
  std::size_t maps;
  std::vector<ClassIndex> shown;  ///< By row, and then by map.

  [[nodiscard]] Sample on(std::size_t map) const {
    const auto seen = [&](const auto& cells) {
      std::vector<Cell> own(cells.begin(), cells.end());
      for (Cell& cell : own) cell.map = cell.map == kOutside ? kOutside : shown[cell.row * maps + map];
      return own;
    };
    Sample own = sample;
    for (Stratum& stratum : own.strata) {
      stratum.units = seen(stratum.units);
      const Clusters clusters = std::exchange(stratum.clusters, {});
      for (std::size_t c = 0; c < clusters.size(); ++c)
        stratum.clusters.add(seen(cells_of(clusters, c)), clusters.site(c));
    }
    return own;
  }
};

/// Points, polygons and sites on four maps, some of them partly outside the population.
JointSample on_four_maps(unsigned seed, Design design) {
  std::mt19937 random(seed);
  const auto below = [&](unsigned n) { return static_cast<int>(random() % n); };
  JointSample all{empty_sample(design, kPooledClasses, {5, 3, 1, 2}), 4};
  for (ClassIndex h = 0; h < kPooledClasses; ++h) {
    Stratum& stratum = all.sample.strata[h];
    if (design == Design::kPriors) stratum.reference_class = h;
    const auto draw = [&] {
      if (h % 2 == 0 && below(6) == 0) return Cell{.count = 2};
      const ClassIndex reference = stratum.reference_class.value_or(below(kPooledClasses));
      const auto row = static_cast<std::int32_t>(all.shown.size() / all.maps);
      for (std::size_t map = 0; map < all.maps; ++map)
        all.shown.push_back(below(3) == 0 ? below(kPooledClasses) : reference);
      return Cell{
          .map = all.shown[row * all.maps], .reference = reference, .count = 1.0 + below(9), .row = row};
    };
    for (int unit = 0; unit < 8; ++unit) {
      if (unit < 2 * h) stratum.units.push_back(draw());
      stratum.clusters.add(std::vector{draw(), draw(), draw()}, seed % 2 == 1 && unit < 2 ? unit : kNoSite);
    }
  }
  return all;
}

using PixelScore = std::function<Score(ClassIndex first, ClassIndex second, ClassIndex reference)>;

RatioEstimate pixel_by_pixel(const JointSample& all, const MapPair& pair, const PixelScore& score,
                             Limits bounds) {
  Warnings none;
  const Estimator estimator(all.sample, weigh_strata(all.sample, none));
  const auto of = [&](const Cell& cell) {
    const auto on = [&](std::size_t map) { return all.shown[cell.row * all.maps + map]; };
    return cell.map == kOutside ? Score{} : score(on(pair.first), on(pair.second), cell.reference);
  };
  const auto allowed = [&](std::size_t h, std::span<const Score>, std::vector<Score>& list) {
    list.assign(estimator.strata()[h].has_outside ? 1 : 0, Score{});
    for (int i = 0; i < kPooledClasses * kPooledClasses * kPooledClasses; ++i) {
      list.push_back(
          score(i % kPooledClasses, i / kPooledClasses % kPooledClasses,
                all.sample.strata[h].reference_class.value_or(i / kPooledClasses / kPooledClasses)));
    }
  };
  return estimator.estimate({of, allowed, bounds});
}

Figure class_difference_by_pixel(const JointSample& all, const MapPair& pair, ClassIndex k,
                                 const OutcomeScores& scores, double z) {
  const PixelScore first = [&](ClassIndex a, ClassIndex, ClassIndex truth) {
    return scores[outcome_for(k, a, truth)];
  };
  const PixelScore second = [&](ClassIndex, ClassIndex b, ClassIndex truth) { return first(b, b, truth); };
  const RatioEstimate a = pixel_by_pixel(all, pair, first, {0, 1}),
                      b = pixel_by_pixel(all, pair, second, {0, 1});
  const std::array terms{RatioTerm{1, a.ratio(z), a.denominator()},
                         RatioTerm{-1, b.ratio(z), b.denominator()}};
  return sum_of_ratios(
      a.value() - b.value(), terms, z, [&](std::span<const TermScale> scales, Limits bounds) {
        return pixel_by_pixel(
            all, pair,
            [&](auto... classes) { return scales[0](first(classes...)) + scales[1](second(classes...)); },
            bounds);
      });
}

TEST(Pooling, DifferencesFromTheSharesOfUnitsAreThoseFromTheirPixels) {
  const double z = z_quantile(0.95);
  for (unsigned seed = 0; seed < 4; ++seed) {
    const JointSample all = on_four_maps(seed, seed < 2 ? Design::kPriors : Design::kStratified);
    const ComparedSample compared{{all.on(0), all.on(1), all.on(2), all.on(3)}, Discordance(4)};
    const std::vector<MapPair> pairs =
        compare_pairs(compared, {}, Criterion::kOverallAccuracy, [](std::size_t count, const auto& work) {
          while (count-- > 0) work(count);
        });
    ASSERT_EQ(pairs.size(), 6);
    for (const MapPair& pair : pairs) {
      const auto lead = [](ClassIndex a, ClassIndex b, ClassIndex truth) {
        return Score{1.0 * (a == truth) - 1.0 * (b == truth), 1};
      };
      std::vector found{pair.differences.overall_accuracy},
          expected{pixel_by_pixel(all, pair, lead, {-1, 1}).ratio(z)};
      for (ClassIndex k = 0; k < kPooledClasses; ++k) {
        const ClassDifference& own = pair.differences.per_class[k];
        found.insert(found.end(), {own.users_accuracy, own.producers_accuracy});
        for (const OutcomeScores& scores : {kUsersAccuracy, kProducersAccuracy})
          expected.push_back(class_difference_by_pixel(all, pair, k, scores, z));
      }
      expect_same_figures(found, expected);
    }
  }
}

TEST(Pooling, RowsInGroupsGiveTheFiguresOfSingleRows) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    Sample sample = on_four_maps(seed, Design::kStratified).sample;
    sample.known_sizes = seed < 4;
    Warnings none;
    const Estimator rows(sample, weigh_strata(sample, none));
    const Estimator groups(rows, [](const Cell& cell) { return cell.row % 3; });
    EXPECT_LE(groups.strata()[0].cells.size(), 4);
    const Scoring scoring{
        [](const Cell& cell) { return cell.map == kOutside ? Score{} : Score{cell.row % 3 / 2.0, 1}; },
        [](std::size_t, std::span<const Score>, std::vector<Score>& list) { list = {{0, 1}, {1, 1}}; }};
    expect_same_figures({groups.estimate(scoring).ratio(2)}, {rows.estimate(scoring).ratio(2)});
  }
}

}  // namespace
}  // namespace mapacc::test
