#include "mapacc/report/json.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "report/results.hpp"

namespace mapacc {
namespace {

nlohmann::json parsed_json(const auto& result) {
  return nlohmann::json::parse(to_json(result));
}

TEST(Json, WithoutADesignTheMapIsNull) {
  const auto json = parsed_json(made_up_result({"Forest", ""}));
  EXPECT_EQ(json.at("schema"), 1);
  EXPECT_TRUE(json.at("map").is_null());
  EXPECT_TRUE(json.at("reference").is_null());
  EXPECT_EQ(json.at("classes").at(1).dump(), R"({"colour":null,"label":"2","name":null})");
  EXPECT_EQ(json.at("sample").at("kappa").dump(), R"({"value":0.75})");
  EXPECT_EQ(json.at("sample").at("per_class").at(0).at("users_accuracy").dump(), R"({"value":null})");
  EXPECT_EQ(json.at("warnings").dump(), "[]");
  EXPECT_EQ(json.at("options").dump(), "{}");
}

TEST(Json, MatricesHaveARowALineAndKeepEveryDigit) {
  Assessment result = made_up_result({"a", "b"});
  result.sample.matrix(1, 0) = 0x1p53 - 1;
  result.sample.matrix(1, 1) = 1.0 / 3;
  EXPECT_THAT(to_json(result),
              testing::HasSubstr("\n      [100,101],\n      [9007199254740991,0.3333333333333333]\n"));
}

TEST(Json, GivenPriorsHaveNoArea) {
  Assessment result = made_up_result({"a"});
  add_made_up_map(result, Design::kPriors).reference_given_map(0, 0) = kUndefined;
  const auto map = parsed_json(result).at("map");
  EXPECT_EQ(map.at("design"), "priors");
  EXPECT_EQ(map.at("overall_accuracy").dump(), R"({"high":0.57,"low":0.52,"se":0.01,"value":0.55})");
  EXPECT_EQ(map.at("reference_given_map").dump(), "[[null]]");
  EXPECT_TRUE(map.at("per_class").at(0).at("area").is_null());
}

TEST(Json, MappedAreaIsAPlainNumber) {
  Assessment result = made_up_result({"a"});
  MapAccuracy& map = add_made_up_map(result, Design::kStratified);
  map.area = {{7.5}};
  map.mapped_area = {8.5};
  const auto entry = parsed_json(result).at("map").at("per_class").at(0);
  EXPECT_EQ(entry.at("area").at("value"), 7.5);
  EXPECT_EQ(entry.at("mapped_area"), 8.5);
}

TEST(Json, ListsOnlyExclusionsThatOccur) {
  Assessment result = made_up_result({"a"});
  result.reference = {
      .features = 5, .used = 3, .excluded = {{Exclusion::kOutsideMap, 2}, {Exclusion::kLine, 0}}};
  EXPECT_EQ(parsed_json(result).at("reference").at("excluded").dump(), R"({"outside_map":2})");
}

TEST(Json, AnyNameGivesValidJson) {
  const auto json = parsed_json(made_up_result({"For\xEAt", "\"a\\\n"}));
  EXPECT_EQ(json.at("classes").at(0).at("name"), "For\uFFFDt");
  EXPECT_EQ(json.at("classes").at(1).at("name"), "\"a\\\n");
}

TEST(Json, Areas) {
  const MappedAreas areas{.classes = {{"1"}}, .per_class = {{5'000'000'000, 0.5}}, .area_unit = "ha"};
  EXPECT_EQ(parsed_json(areas).at("per_class").dump(), R"([{"area":0.5,"pixels":5000000000}])");
}

}  // namespace
}  // namespace mapacc
