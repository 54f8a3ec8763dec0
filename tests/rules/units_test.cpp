#include <cmath>
#include <random>
#include <tuple>

#include <gmock/gmock.h>

#include "estimate/apply_design.hpp"
#include "estimate/differences.hpp"
#include "estimate/values.hpp"
#include "rules/scene.hpp"

namespace mapacc::test {
namespace {

using Kind = ReferenceUnit::Kind;
using testing::ElementsAre;

std::string counted_as(const AssessedSample& sample, std::size_t unit) {
  return sample.classes.info(sample.mapped(sample.units.outcomes[sample.units.fates[unit].outcome])).label;
}

TEST(Units, APlotTakesItsMajorityAndATieTheLowestCode) {
  Scene scene;
  scene.polygon("2", {{{}, 9}, {{"1"}, 2}, {{"2"}, 3}})
      .polygon("2", {{{"10"}, 4}, {{"2"}, 4}})
      .polygon("1", {{{"2"}, 5, Claim::kConflict}, {{"1"}, 1}});
  const AssessedSample sample = scene.under({.unit = Unit::kFeature});
  EXPECT_THAT((std::array{counted_as(sample, 0), counted_as(sample, 1), counted_as(sample, 2)}),
              ElementsAre("2", "2", "1"));
  EXPECT_EQ(sample.units.kind, UnitKind::kPlots);
}

TEST(Units, RecodingChangesAPlotsMajorityButNeverItsStratum) {
  Scene scene;
  scene.polygon("2", {{{"1"}, 4}, {{"2"}, 3}, {{"3"}, 3}}).points("2", "2").points("3", "2").points("1", "1");
  scene.totals({{{"1"}, 10}, {{"2"}, 10}, {{"3"}, 10}});
  EXPECT_EQ(counted_as(scene.under({.recode_map = "3=2", .design = Design::kRandom}), 0), "2");
  EXPECT_EQ(counted_as(scene.under({.recode_map = "3=2", .design = Design::kStratified}), 0), "1");
}

TEST(Units, EachFeatureIsUsedOrExcludedForOneReason) {
  Scene scene;
  scene.points("1", "1").points("1", "").points("9", "1").points("1", "9");
  scene.unit(Kind::kPoint, "1", {})
      .unit(Kind::kPoint, "1", {{}})
      .unit(Kind::kPoint, "1", {{{"1"}, 1, Claim::kOwn, false}});
  scene.polygon("1", {{{"1"}, 6, Claim::kConflict}, {{}, 2}});
  const ReferenceAccount account = scene.under({.ignore = {"9"}}).units.account;
  using enum Exclusion;
  EXPECT_EQ(account.excluded, (std::map<Exclusion, std::uint64_t>{{kUnlabelled, 1},
                                                                  {kOutsideMap, 1},
                                                                  {kMapNodata, 1},
                                                                  {kOutsideAoi, 1},
                                                                  {kIgnored, 2},
                                                                  {kConflict, 1}}));
  EXPECT_EQ(std::tuple(account.features, account.used, account.conflict_pixels), std::tuple(8, 1, 6));
}

TEST(Units, PolygonsThatSharePixelsAreOneCluster) {
  Scene scene;
  scene.polygon("1", {{{"1"}, 5}})
      .polygon("2", {{{"2"}, 7}})
      .polygon("1", {{{"1"}, 2, Claim::kShared}, {{"2"}, 3}});
  scene.tally.links = {{0, 2}};
  const Assessment result = scene.assessed({.priors = "1=1,2=1"});
  EXPECT_THAT(result.sample.matrix.cells(), ElementsAre(5, 0, 3, 7));
  EXPECT_THAT(strata_of(result), ElementsAre("1: 0.5 of 1", "2: 0.5 of 1"));
}

TEST(Units, BackgroundIsWhatThePolygonsLeave) {
  Scene scene;
  scene.polygon("1", {{{"1"}, 30}, {{"2"}, 10}}).totals({{{"1"}, 50}, {{"2"}, 950}});
  EXPECT_THAT(scene.assessed({.background = "2"}).sample.matrix.cells(), ElementsAre(30, 20, 10, 940));
}

TEST(Units, GroundThatOneMapIgnoresIsLeftOutForAll) {
  Scene scene(2);
  scene.unit(Kind::kPoint, "1", {{{"1", "2"}}})
      .unit(Kind::kPoint, "2", {{{"2", "2"}}})
      .unit(Kind::kPoint, "1", {{{"1", "9"}}});
  const Settings settings = parse_settings({.ignore = {"9"}});
  const MapComparison result = estimate_comparison(scene.tally, settings, 1);
  EXPECT_THAT(result.results[0].assessment.sample.matrix.cells(), ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(result.results[1].assessment.sample.matrix.cells(), ElementsAre(0, 0, 1, 1));
  EXPECT_EQ(result.pairs[0].only_first_right, 1);
}

TEST(Units, OfUnequalWeightHaveTheVarianceOfARatio) {
  Scene scene;
  scene.points("1", "1", 2, "1").points("2", "1", 1, "1").points("2", "2", 1, "1");
  Reference& reference = scene.tally.reference;
  reference.drawn = DrawnDesign{};
  reference.drawn_strata = {{.id = 1, .area = 100}};
  reference.stratum_areas = {100};
  const std::array weights{0.5F, 0.5F, 2.5F, 0.5F};
  reference.weights.assign(weights.begin(), weights.end());
  const Figure accuracy = scene.assessed().map->overall_accuracy;
  const double p = 1.5 / 4;
  EXPECT_DOUBLE_EQ(accuracy.value, p);
  EXPECT_DOUBLE_EQ(accuracy.se,
                   std::sqrt(4.0 / 3 * (3 * std::pow(0.5 * (1 - p), 2) + std::pow(2.5 * p, 2))) / 4);
}

/// Points and polygons in three strata, some of one unit and some ignored, scored 1 for the class that is
/// mapped.
Scene random_scores(unsigned seed) {
  std::mt19937 random(seed);
  const auto label = [&] { return std::to_string(1 + random() % 3); };
  Scene scene;
  for (const char* scored : {"1", "2", "3"}) scene.points(scored, scored, 1, scored);
  for (unsigned i = 0; i < seed; ++i)
    scene.unit(Kind::kPolygon, i % 5 == 4 ? "9" : label(), {{{label()}, 1.0 + random() % 3}, {{label()}}},
               i % 2 == 0 ? "1" : "2");
  PixelValues& values = scene.tally.values;
  values.columns.resize(3);
  for (std::uint32_t unit = 0; unit < scene.tally.reference.units.size(); ++unit) {
    for (const Count& count : scene.tally.counts_of(unit)) {
      const LabelId best = scene.tally.states[count.state].labels[0];
      for (int pixel = 0; pixel < count.size.pixels; ++pixel) {
        values.entries.push_back({unit, Claim::kOwn, 0, 0, 1, static_cast<std::uint16_t>(best),
                                  static_cast<std::uint32_t>(values.entries.size())});
        for (LabelId band = 0; band < 3; ++band)
          values.columns[band].append(std::array{band == best ? 1.0 : 0.0});
      }
    }
  }
  return scene;
}

TEST(Units, GiveScoresAndClassesOneVariance) {
  for (unsigned seed = 0; seed < 24; ++seed) {
    const Options options{
        .ignore = {"9"}, .unit = Unit::kPixel, .stratum_field = "s", .strata_sizes = "1=5,2=3,3=1"};
    Scene scene = random_scores(seed);
    const Figure by_class = scene.assessed(options).map->overall_accuracy;
    scene.tally.maps[0].content = Content::kScores;
    scene.tally.maps[0].bands = 3;
    const Figure by_score =
        estimate_score_accuracy(scene.under(options), parse_settings(options), {}).map->hits_at.at(1);
    EXPECT_NEAR(by_score.value, by_class.value, 1e-12) << seed;
    EXPECT_NEAR(by_score.se, by_class.se, 1e-12) << seed;
  }
}

}  // namespace

}  // namespace mapacc::test
