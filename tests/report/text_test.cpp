#include "mapacc/report/text.hpp"

#include <map>
#include <random>
#include <sstream>

#include <gmock/gmock.h>

#include "mapacc/model/text.hpp"
#include "mapacc/report/present.hpp"
#include "mapacc/report/terminal.hpp"
#include "report/results.hpp"

namespace mapacc {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> report_lines(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

TEST(Numbers, AreRoundedWithoutMisleading) {
  using namespace doc;
  EXPECT_EQ(format_number(0.83088, kPercent), "83.1%");
  EXPECT_EQ(format_number(0.9996, kPercent), "99.96%");
  EXPECT_EQ(format_number(0.00004, kPercent), "0.004%");
  EXPECT_EQ(format_number(1 - 1e-11, kPercent), ">99.999999%");
  EXPECT_EQ(format_number(1e-11, kPercent), "1.0e-09%");
  EXPECT_EQ(format_number(1 - 1e-16, kPercent), "100.0%");
  EXPECT_EQ(format_number(0.99996, kCoefficient), "0.99996");
  EXPECT_EQ(format_number(-0.0002, kCoefficient), "-0.0002");
  EXPECT_EQ(format_number(-1e-17, kCoefficient), "0.000");
  EXPECT_EQ(format_number(0.09, kCount), "0.1");
  EXPECT_EQ(format_number(-123456789, kCount), "-123,456,789");
  EXPECT_EQ(format_number(kUndefined, kPercent), "-");
}

TEST(Terminal, ControlCharactersAreNeutralised) {
  EXPECT_EQ(printable("a\n\x1B[2J\xC2\x9B\xFF森"), "a \uFFFD[2J\uFFFD\uFFFD森");
}

TEST(Terminal, WrappingKeepsEveryCharacterWithinTheWidth) {
  const std::vector<std::string> pieces{"a", "word", " ", " ", "/", "森", "e\u0301"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    std::string text;
    for (int i = 0; i < 30; ++i) text += pieces[random() % pieces.size()];
    const std::size_t width = 2 + random() % 12;
    std::string joined;
    for (const std::string& line : wrap(text, width)) {
      ASSERT_LE(display_width(line), width) << text;
      joined += line;
    }
    std::erase(text, ' ');
    std::erase(joined, ' ');
    ASSERT_EQ(joined, text);
  }
}

TEST(Text, LeadsWithTheMapBesideTheSample) {
  Assessment result = made_up_result({"a", "b"});
  EXPECT_THAT(to_text(present(result)), HasSubstr("describe the sample, not the map"));
  add_made_up_map(result, Design::kPriors);
  const std::string text = to_text(present(result));
  EXPECT_THAT(report_lines(text).at(4), ContainsRegex("Overall accuracy +83.0% +55.0% +52.0 to 57.0%"));
  EXPECT_THAT(text, Not(HasSubstr("slight")));
  EXPECT_THAT(to_text(present(result, {.all = true})), HasSubstr("\"slight\""));
  EXPECT_THAT(text, HasSubstr("P(reference given map)"));
  EXPECT_THAT(text, Not(HasSubstr("Matthews")));
  EXPECT_THAT(to_text(present(result, {.all = true})), HasSubstr("Matthews"));
}

TEST(Text, RowsCanBeTheReference) {
  const Assessment result = made_up_result({"a", "b"});
  EXPECT_THAT(to_text(present(result)),
              ContainsRegex("\nMap +1 a +2 b +Total +Sample\n1 a +100 +101 +201 +-\n"));
  EXPECT_THAT(to_text(present(result, {.rows = Axis::kReference})),
              ContainsRegex("\nReference +1 a +2 b +Total +Sample\n1 a +100 +200 +300 +-\n"));
}

TEST(Text, WideCharactersLineUp) {
  const doc::Table table{.row_heading = "Class",
                         .columns = {{"N"}},
                         .rows = {{"森林", {doc::Number{{1}}}}, {"Fore\u0302t", {doc::Number{{20}}}}}};
  EXPECT_THAT(to_text({"T", {{"", {table}}}}), HasSubstr("Class   N\n森林    1\nFore\u0302t  20\n"));
}

TEST(Text, ManyLongNamesFitAndNoCellIsLost) {
  Assessment result = made_up_result(
      std::vector<std::string>(25, "Mosaïque de cultures et de végétation naturelle 常緑広葉樹林"));
  add_made_up_map(result, Design::kPriors);
  const std::string text = to_text(present(result, {.all = true}));
  for (const std::string& line : report_lines(text)) EXPECT_LE(display_width(line), 100) << line;
  for (const double cell : result.sample.matrix.cells()) {
    EXPECT_THAT(text, HasSubstr(' ' + format_number(cell, doc::kCount)));
  }
}

TEST(Text, NoHeadingBreaksInsideAWord) {
  const std::vector<std::string> names{"Landwirtschaftsfläche", "Широколиственные леса",
                                       "Evergreen broadleaved"};
  doc::Table table{.row_heading = "Verwaltungsgemeinschaft",
                   .rows = {{"a/rather/long/path/to/the/map/of/2020.tif"}}};
  for (std::size_t j = 0; j < 18; ++j) {
    table.columns.push_back({names[j % 3]});
    table.rows[0].cells.emplace_back(doc::Number{{1}});
  }
  std::map<std::string, int> words;
  std::istringstream text(to_text({"T", {{"", {table}}}}));
  for (std::string word; text >> word;) ++words[word];
  for (const char* word : {"Landwirtschaftsfläche", "Широколиственные", "broadleaved"})
    EXPECT_EQ(words[word], 6) << word;
  EXPECT_GT(words[table.row_heading], 1);
  EXPECT_EQ(words[table.rows[0].label], words[table.row_heading]);
}

TEST(Text, AHugeMatrixGivesItsLargestConfusions) {
  const std::string text = to_text(present(made_up_result(std::vector<std::string>(90, "x"))));
  EXPECT_THAT(text, ContainsRegex("Amount\n90 x +89 x +9,088\n90 x +88 x +9,087\n"));
  EXPECT_LT(report_lines(text).size(), 160);
}

}  // namespace
}  // namespace mapacc
