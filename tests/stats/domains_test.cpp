#include "stats/design/domains.hpp"

#include <cmath>
#include <random>
#include <utility>

#include <gtest/gtest.h>

#include "stats/samples.hpp"

namespace mapacc::test {
namespace {

constexpr int kTestZones = 4;

/// Points and polygons, whose cells are marked with a zone or with none. Only `zone` is in the population,
/// where there is one.
Sample zoned_sample(unsigned seed, bool estimated_priors, std::optional<int> zone) {
  std::mt19937 random(seed);
  const auto below = [&](unsigned n) { return static_cast<int>(random() % n); };
  Sample sample = empty_sample(estimated_priors ? Design::kPriors : Design::kStratified, 3, {5, 3, 1});
  if (estimated_priors) sample.source_areas = {{"A", 40, 0}, {"B", 35, 1}, {"C", 25, 2}};
  for (ClassIndex h = 0; h < 3; ++h) {
    if (estimated_priors) sample.strata[h].reference_class = h;
    const auto draw = [&](int usual_zone) {
      const ClassIndex map = below(4) == 0 ? below(3) : h;
      Cell cell{map, h,        1.0 + below(9),
                map, kOutside, below(5) == 0 ? below(kTestZones + 1) - 1 : usual_zone};
      if (zone && cell.zone != zone) cell.map = cell.reference = kOutside;
      return cell;
    };
    for (int unit = 0; unit < 20; ++unit) {
      const int usual_zone = unit % kTestZones;
      if (unit < 3 * h) sample.strata[h].units.push_back(draw(usual_zone));
      sample.strata[h].clusters.add(std::vector{draw(usual_zone), draw(usual_zone), draw(usual_zone)});
    }
  }
  return sample;
}

TEST(Domains, GiveTheEstimatesOfTheWholeSampleWithAllOtherGroundOutside) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    const bool estimated_priors = seed % 2 == 1;
    const Sample whole = zoned_sample(seed, estimated_priors, std::nullopt);
    const Domains domains(whole, kTestZones, [](const Cell& cell) { return std::span(&cell.zone, 1); });
    for (int zone = 0; zone < kTestZones; ++zone) {
      const Sample own = domains.sample(zone);
      EXPECT_LT(own.strata[0].clusters.size(), whole.strata[0].clusters.size());
      const std::vector<Figure> ours = all_figures(estimate(own));
      const std::vector<Figure> plain = all_figures(estimate(zoned_sample(seed, estimated_priors, zone)));
      for (std::size_t i = 0; i < plain.size(); ++i) {
        for (const auto part : {&Figure::value, &Figure::se, &Figure::low, &Figure::high}) {
          if (std::isnan(ours[i].*part) && std::isnan(plain[i].*part)) continue;
          // Under estimated priors, the skew that clusters outside the zone bring is taken from their mean
          // score.
          const bool exact = !estimated_priors || part == &Figure::value || part == &Figure::se;
          EXPECT_NEAR(ours[i].*part, plain[i].*part,
                      exact ? 1e-7 : 1e-7 + 0.02 * (plain[i].high - plain[i].low))
              << "seed " << seed << ", figure " << i;
        }
      }
    }
  }
}

/// Many strata of unequal size, each with units in a zone or two. Some have one unit, and some one class of
/// the map.
Sample finely_stratified(unsigned seed, std::optional<int> zone) {
  std::mt19937 random(seed);
  const auto below = [&](unsigned n) { return static_cast<int>(random() % n); };
  Sample sample = empty_sample(Design::kStratified, 3, std::vector(24, 1.0));
  sample.known_sizes = seed % 4 != 3;
  for (ClassIndex h = 0; h < std::ssize(sample.strata); ++h) {
    Stratum& stratum = sample.strata[h];
    stratum.size = 1 + below(50);
    if (seed % 2 == 1) stratum.map_classes = {{h % 3}};
    for (int unit = h % 7 == 0 ? 1 : 2 + below(5); unit > 0; --unit) {
      const ClassIndex map = stratum.map_classes ? h % 3 : below(3);
      Cell cell{map, below(3) == 0 ? below(3) : map, 1, 0, kOutside, (h + below(8) / 7) % kTestZones};
      if (zone && cell.zone != zone) cell.map = cell.reference = kOutside;
      Cell part = cell;
      part.count = 1 + below(6);
      h % 2 == 0 ? stratum.units.push_back(cell) : stratum.clusters.add(std::vector{cell, part});
    }
  }
  return sample;
}

TEST(Domains, LeaveOutTheStrataThatChangeNoFigure) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    const Sample whole = finely_stratified(seed, std::nullopt);
    const Domains domains(whole, kTestZones, [](const Cell& cell) { return std::span(&cell.zone, 1); });
    for (int zone = 0; zone < kTestZones; ++zone) {
      Sample plain = finely_stratified(seed, zone);
      const Sample own = domains.sample(zone);
      EXPECT_LT(own.strata.size(), whole.strata.size());
      expect_same_figures(all_figures(estimate(own)), all_figures(estimate(plain)));

      Domains::Contents contents;
      for (std::uint32_t h = 0; h < plain.strata.size(); ++h) {
        if (h == 2 || std::cmp_equal(h % kTestZones, zone) || std::cmp_equal((h + 1) % kTestZones, zone)) {
          contents[h] = std::nullopt;
        } else {
          plain.strata[h].map_classes.emplace();
        }
      }
      expect_same_figures(all_figures(estimate(domains.sample(zone, contents))),
                          all_figures(estimate(plain)));
    }
  }
}

}  // namespace
}  // namespace mapacc::test
