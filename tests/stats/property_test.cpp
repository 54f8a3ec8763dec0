#include <array>
#include <random>
#include <utility>

#include <gtest/gtest.h>

#include "stats/samples.hpp"

namespace mapacc::test {
namespace {

int pick(std::mt19937& random, int least, int most) {
  return least + static_cast<int>(random() % static_cast<unsigned>(most - least + 1));
}

/// Each design in turn, every third with ground outside. A `least` of 0 gives empty cells and one-unit
/// strata.
Sample arbitrary_sample(int seed, int least, int most) {
  std::mt19937 random(seed);
  const int classes = pick(random, 2, 4);
  Rows rows(classes, std::vector<double>(classes));
  std::vector<double> sizes;
  for (int i = 0; i < classes; ++i) {
    for (int j = 0; j < classes; ++j)
      rows[i][j] = i == j ? 1 + 9 * pick(random, least, most) : pick(random, least, most);
    sizes.push_back(pick(random, 40, 80));
  }
  Sample sample =
      std::array{sample_of(Design::kRandom, rows), sample_of(Design::kStratified, rows, sizes),
                 sample_of(Design::kPriors, rows, sizes), sample_with_map_areas(rows, sizes)}[seed % 4];
  if (seed % 3 == 0) sample.strata[0].units.push_back({.count = 1.0 * pick(random, 1, 1 + most)});
  return sample;
}

void expect_same_figures(const MapAccuracy& a, const MapAccuracy& b) {
  const std::vector<Figure> first = all_figures(a), second = all_figures(b);
  for (std::size_t f = 0; f < first.size(); ++f) {
    for (const auto part : {&Figure::value, &Figure::se, &Figure::low, &Figure::high}) {
      if (std::isnan(first[f].*part) && std::isnan(second[f].*part)) continue;
      ASSERT_NEAR(first[f].*part, second[f].*part, 1e-6) << "figure " << f;
    }
  }
}

TEST(Properties, LimitsHoldTheEstimateAndGrowWithConfidence) {
  for (int seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const Sample sample = arbitrary_sample(seed, 0, seed % 5 == 0 ? 0 : 1);
    MapAccuracy map;
    try {
      map = estimate(sample, {.confidence = 0.8, .beta = 0.5});
    } catch (const Error&) {
      ASSERT_FALSE(sample.source_areas.empty());
      continue;
    }
    const std::vector<Figure> narrow = all_figures(map), wide = all_figures(estimate(sample, {.beta = 0.5}));
    ASSERT_TRUE(map.overall_accuracy.has_limits());
    EXPECT_NEAR(map.quantity_disagreement.value + map.exchange.value + map.shift.value,
                1 - map.overall_accuracy.value, 1e-12);
    for (std::size_t f = 0; f < narrow.size(); ++f) {
      ASSERT_EQ(narrow[f].has_limits(), !std::isnan(narrow[f].se));
      if (!narrow[f].has_limits()) continue;
      const std::array order{wide[f].low - 1e-9, narrow[f].low, narrow[f].value, narrow[f].high,
                             wide[f].high + 1e-9};
      ASSERT_TRUE(std::ranges::is_sorted(order)) << "figure " << f << testing::PrintToString(order);
      if (f >= map.area.size()) {
        ASSERT_LE(wide[f].high, 1 + 1e-12);
      }
    }
  }
}

TEST(Properties, APointIsAClusterOfOnePixel) {
  for (int seed = 0; seed < 24; ++seed) {
    const Sample points = arbitrary_sample(seed, 1, 3);
    Sample clusters = points;
    for (Stratum& stratum : clusters.strata) {
      for (const Cell& cell : std::exchange(stratum.units, {})) {
        const std::array halves{Cell{cell.map, cell.reference, 0.5, cell.source},
                                Cell{cell.map, cell.reference, 0.5, cell.source}};
        for (int i = 0; i < cell.count; ++i) stratum.clusters.add(halves);
      }
    }
    expect_same_figures(estimate(points), estimate(clusters));
  }
}

// A unit's influence on a figure is found by nudging its count: this checks every gradient.
TEST(Properties, StandardErrorsMatchNumericalLinearisation) {
  constexpr double kStep = 1e-6;
  for (int seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    Sample sample = arbitrary_sample(seed, 2, 4);
    const MapAccuracy map = estimate(sample, {.beta = 3});
    const std::vector<Figure> figures = all_figures(map);
    std::vector<double> variances(figures.size());
    sample.known_units = false;
    for (std::size_t h = 0; h < sample.strata.size(); ++h) {
      const double n = map.strata[h].units;
      for (Cell& cell : sample.strata[h].units) {
        cell.count += kStep;
        const std::vector<Figure> nudged = all_figures(estimate(sample, {.beta = 3}));
        cell.count -= kStep;
        for (std::size_t f = 0; f < figures.size(); ++f) {
          variances[f] +=
              n / (n - 1) * cell.count * std::pow((nudged[f].value - figures[f].value) / kStep, 2);
        }
      }
    }
    for (std::size_t f = 0; f < figures.size(); ++f) {
      if (!figures[f].has_limits()) continue;
      ASSERT_NEAR(figures[f].se, std::sqrt(variances[f]), 1e-5 * figures[f].se + 1e-7) << "figure " << f;
    }
  }
}

TEST(Properties, LargeSamplesHaveWaldLimits) {
  for (int seed = 0; seed < 24; ++seed) {
    const Sample sample = arbitrary_sample(seed, 100'000, 200'000);
    for (const Figure& figure : all_figures(estimate(sample))) {
      if (!figure.has_limits()) continue;
      // Under estimated priors, the limits leave out the correlation of a stratum's cells.
      const double tolerance = sample.source_areas.empty() ? 0.03 : 0.25;
      ASSERT_NEAR((figure.high - figure.low) / (2 * 1.96 * figure.se), 1, tolerance) << "seed " << seed;
    }
  }
}

TEST(Properties, TheOrderOfStrataAndCellsDoesNotMatter) {
  for (int seed = 0; seed < 24; ++seed) {
    const Sample sample = arbitrary_sample(seed, 1, 5);
    Sample reversed = sample;
    std::ranges::reverse(reversed.strata);
    for (Stratum& stratum : reversed.strata) std::ranges::reverse(stratum.units);
    expect_same_figures(estimate(sample), estimate(reversed));
  }
}

}  // namespace
}  // namespace mapacc::test
