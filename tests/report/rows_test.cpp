#include "mapacc/report/rows.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "mapacc/report/batch.hpp"
#include "mapacc/report/comparison.hpp"
#include "mapacc/report/json.hpp"
#include "report/results.hpp"

namespace mapacc {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string csv_of(const auto& result) {
  return csv_lines(figure_rows(result));
}

TEST(Rows, CellsThatAreNotZeroFollowTheirClass) {
  Assessment result = made_up_result({"a", "b"});
  result.sample.matrix(0, 0) = 0;
  EXPECT_THAT(csv_of(result), HasSubstr(",,sample,1,a,2,matrix,101,,,,\n,,sample,2,b,,users_accuracy,"));
  EXPECT_THAT(csv_of(result), Not(HasSubstr("1,a,1,matrix")));
}

TEST(Rows, SecondNamesAndDescriptionsHaveNone) {
  Assessment result = made_up_result({"a"});
  add_made_up_map(result, Design::kPriors).strata = {{"a", 1, 100}};
  for (const char* key : {",recall,", ",area,", ",mapped_area,", "strata", "confidence", "given_map"})
    EXPECT_THAT(csv_of(result), Not(HasSubstr(key)));
}

TEST(Rows, AZoneWithoutANameDoesNotTakeThatOfAnother) {
  const MappedAreas areas{
      .classes = {{"1"}}, .per_class = {{3, 1.5}}, .zones = {{"west", {{2, 1}}}, {"", {{1, 0.5}}}}};
  EXPECT_EQ(csv_of(areas),
            ",,map,1,,,pixels,3,,,,\n,,map,1,,,mapped_area,1.5,,,,\n"
            ",west,map,1,,,pixels,2,,,,\n,west,map,1,,,mapped_area,1,,,,\n"
            ",,map,1,,,pixels,1,,,,\n,,map,1,,,mapped_area,0.5,,,,\n");
}

TEST(Rows, LongCsvAndJsonComeInSmallPieces) {
  MappedAreas areas{.classes = {{"1"}}, .per_class = {{3, 1.5}}};
  areas.zones.assign(1500, {std::string(2000, 'z'), {{2, 1}}});
  std::string text;
  const auto take = [&](std::string_view piece) {
    EXPECT_LT(piece.size(), 1'100'000);
    text += piece;
  };
  write_csv_lines(areas, take);
  EXPECT_EQ(std::ranges::count(text, '\n'), 2 * 1501);
  EXPECT_TRUE(text == csv_of(areas));

  text.clear();
  write_batch_json_piece([&](const TextSink& sink) { write_json(areas, sink); }, true, take);
  EXPECT_EQ(nlohmann::json::parse(text + "]}").at("results").at(0).at("zones").size(), 1500);
}

TEST(Rows, PairsFollowTheMaps) {
  const MapComparison result{.results = {{"a", made_up_result({"x"})}, {"b", made_up_result({"x"})}},
                             .pairs = {{.second = 1, .differences = {{0.25}}, .p = 0.5, .p_holm = 0.75}}};
  EXPECT_THAT(csv_of(result), StartsWith("a,,sample,,,,overall_accuracy,0.83,,,,\n"));
  EXPECT_THAT(csv_of(result), EndsWith("a - b,,difference,,,,overall_accuracy,0.25,,,,\n"
                                       "a - b,,difference,,,,p_two_sided,0.5,,,,\n"
                                       "a - b,,difference,,,,p_holm,0.75,,,,\n"));
}

}  // namespace
}  // namespace mapacc
