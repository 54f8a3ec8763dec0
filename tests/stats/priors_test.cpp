#include <gmock/gmock.h>

#include "stats/samples.hpp"

namespace mapacc::test {
namespace {

using testing::HasSubstr;

void expect_priors(const Sample& sample, const std::vector<double>& priors) {
  const MapAccuracy map = estimate(sample);
  ASSERT_EQ(map.strata.size(), priors.size());
  for (std::size_t j = 0; j < priors.size(); ++j) EXPECT_NEAR(map.strata[j].weight, priors[j], 1e-6);
}

void expect_refusal(const Sample& sample, const std::string& words) {
  EXPECT_THAT([&] { estimate(sample); }, testing::ThrowsMessage<Error>(HasSubstr(words)));
}

TEST(EstimatedPriors, SolveTheMapsShares) {
  const Sample sample = sample_with_map_areas(kRichards, {500, 300, 200});
  expect_priors(sample, {0.693732, 0.164320, 0.141948});
  const MapAccuracy map = estimate(sample);
  EXPECT_TRUE(map.priors_estimated);
  EXPECT_NEAR(map.area[0].value, 693.732, 1e-3);
  EXPECT_NEAR(map.per_class[1].mapped_share.value, 0.3, 1e-12);
  EXPECT_EQ(warning(sample, "priors_misfit") + warning(sample, "priors_ill_conditioned"), "");
}

TEST(EstimatedPriors, RecoverTheNinetyTenExample) {
  const MapAccuracy map = estimate(sample_with_map_areas({{50, 0}, {50, 100}}, {45, 55}));
  EXPECT_NEAR(map.overall_accuracy.value, 0.55, 1e-12);
  // The prior of A is 0.45 / PA, so it changes 1.8 times as fast as PA does.
  EXPECT_NEAR(map.per_class[0].area_share.se, 1.8 * std::sqrt(0.25 / 99), 1e-12);
}

TEST(EstimatedPriors, AreNeverNegative) {
  const Sample sample = sample_with_map_areas(kRichards, {0.7, 0.15, 0.15});
  expect_priors(sample, {0.939246, 0, 0.060754});
  EXPECT_THAT(warning(sample, "priors_misfit"), HasSubstr("that of B would be negative"));
  EXPECT_GT(estimate(sample).area[1].high, 0.05);
}

TEST(EstimatedPriors, TakeMoreMapClassesThanStrata) {
  Sample sample = empty_sample(Design::kPriors, 2, {1, 1});
  sample.strata[0] = {.reference_class = 0, .units = {{0, 0, 60, 0}, {0, 0, 30, 1}, {1, 0, 10, 2}}};
  sample.strata[1] = {.reference_class = 1, .units = {{0, 1, 20, 1}, {1, 1, 80, 2}}};
  sample.source_areas = {{"A1", 0.7 * 60}, {"A2", 0.7 * 30 + 0.3 * 20}, {"B", 0.7 * 10 + 0.3 * 80}};
  expect_priors(sample, {0.7, 0.3});
  EXPECT_EQ(warning(sample, "priors_misfit"), "");
  sample.source_areas[1].area *= 2;
  EXPECT_NE(warning(sample, "priors_misfit"), "");
}

TEST(EstimatedPriors, KeepAnIgnoredClassInTheEquations) {
  Sample sample = sample_with_map_areas(kRichards, {500, 300, 200});
  const MapAccuracy whole = estimate(sample);
  sample.classes.pop_back();
  sample.strata[2].reference_class = sample.source_areas[2].map = kOutside;
  for (Stratum& stratum : sample.strata) {
    for (Cell& cell : stratum.units) {
      if (cell.map == 2 || cell.reference == 2) cell.map = cell.reference = kOutside;
    }
  }
  EXPECT_NEAR(estimate(sample).area[0].value, whole.area[0].value * 45 / 50, 1e-9);
}

TEST(EstimatedPriors, AreRefusedPastTheLimitOfClasses) {
  Sample sample = sample_with_map_areas(kRichards, {1, 1, 1});
  sample.source_areas.resize(1001);
  expect_refusal(sample, "1001 classes: the limit is 1000");
}

TEST(EstimatedPriors, WarnOfAConfusedMap) {
  EXPECT_THAT(warning(sample_with_map_areas({{55, 45}, {45, 55}}, {1, 1}), "priors_ill_conditioned"),
              HasSubstr("10.0 times"));
}

TEST(EstimatedPriors, RefuseWhatTheSampleCannotTell) {
  expect_refusal(sample_with_map_areas({{10, 20}, {20, 40}}, {1, 2}), "does not tell");
  expect_refusal(sample_with_map_areas({{10, 20}, {0, 0}}, {3, 1}), "map class B (25% of the map)");
  expect_refusal(sample_with_map_areas({{10, 20}, {0, 0}}, {3}), "--recode-strata");
}

}  // namespace
}  // namespace mapacc::test
