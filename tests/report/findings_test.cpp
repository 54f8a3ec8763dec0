#include <gmock/gmock.h>

#include "mapacc/report/values.hpp"
#include "report/results.hpp"
#include "report/sections/advice.hpp"

namespace mapacc {
namespace {

TEST(Advice, IsLeftOutAndTheNewsStays) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"Using the field a of b.csv; --field chooses another.", "Using the field a of b.csv."},
      {"The value 0 is everywhere. If it is a gap, give --map-nodata 0; if not, relax. (Likewise for 2 "
       "more.)",
       "The value 0 is everywhere. (Likewise for 2 more.)"},
      {"St. Louis--east.csv was drawn with --ignore 3, so no figure has it.",
       "St. Louis--east.csv was drawn with the setting ignore 3, so no figure has it."},
      {"The reference is too small. Do not publish; draw a sample with 'mapacc sample'.",
       "The reference is too small. Do not publish."},
  };
  for (const auto& [message, news] : cases) EXPECT_EQ(without_advice(message), news);
}

TEST(Findings, ClaimABiasOfAreaOnlyBeyondItsLimits) {
  Assessment result = made_up_result({"a", "b", "c"});
  MapAccuracy& map = add_made_up_map(result, Design::kStratified);
  map.area_unit = "ha";
  map.mapped_area = {1000, 300, 200};
  map.area = {{800, 150, 500, 1100}, {550, 20, 510, 590}, {150, 10, 130, 170}};
  EXPECT_THAT(present(result).finding,
              testing::EndsWith("It overestimates the area of class 3 c by about 50.0 ha, and underestimates "
                                "the area of class 2 b by about 250 ha."));
  map.mapped_area = {820, 520, 160};
  EXPECT_THAT(present(result).finding, testing::Not(testing::HasSubstr("estimates")));
}

TEST(Findings, ClaimABiasOfValuesOnlyBeyondChance) {
  ContinuousAssessment result;
  result.sample.rmse = {4};
  MapErrors& map = result.map.emplace();
  map.rmse = {4};
  map.reference_mean = {12};
  map.by_range = {{0, 10, 0.5, {3, 2, -1, 7}}, {20, 30, 0.5, {-2, 0.5, -3, -1}}};
  EXPECT_THAT(
      present(result).finding,
      testing::EndsWith("averages 12.00. It underestimates high values: by "
                        "2.00 (95% limits: 1.00 to 3.00) on average where the reference is 20 to 30."));
  map.by_range.back().bias = {-2, 0.5};  // Its limits are withheld.
  EXPECT_THAT(present(result).finding, testing::EndsWith("both large and beyond doubt."));
  map.bias = {-1.5, 0.2, -2, -1};
  map.by_range.back().bias = {-2, 0.5, -3, -1};  // No more than all have.
  EXPECT_THAT(present(result).finding,
              testing::EndsWith("It is too low by 1.50 (95% limits: 1.00 to 2.00) on average."));
}

}  // namespace
}  // namespace mapacc
