#include "parse.hpp"

#include <iomanip>
#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "help.hpp"

namespace mapacc::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Invocation parse_line(const std::string& line) {
  std::istringstream stream(line);
  std::vector<std::string> words;
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  return parse(words);
}

std::string usage_error(const std::string& line) {
  try {
    parse_line(line);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Parse, OptionsMayStandAnywhere) {
  const Invocation parsed = parse_line("assess --field=id m.tif -q --ignore 1 r.gpkg --ignore 2 --threads 3");
  EXPECT_THAT(parsed.request.operands, ElementsAre("m.tif", "r.gpkg"));
  EXPECT_EQ(parsed.request.options.field, "id");
  EXPECT_THAT(parsed.request.options.ignore, ElementsAre("1", "2"));
  EXPECT_EQ(parsed.request.threads, 3);
  EXPECT_TRUE(parsed.request.has("quiet"));
  EXPECT_FALSE(parsed.request.has("overwrite"));
}

TEST(Parse, ValuesMayLookLikeOptions) {
  const Invocation parsed =
      parse_line("assess --map-nodata -9999 --recode-map -1=5 --field layer --layer o -- -m.tif --help");
  EXPECT_EQ(parsed.request.options.map_nodata, "-9999");
  EXPECT_EQ(parsed.request.options.recode_map, "-1=5");
  EXPECT_EQ(parsed.request.options.field, "layer");
  EXPECT_EQ(parsed.request.options.layer, "o");
  EXPECT_THAT(parsed.request.operands, ElementsAre("-m.tif", "--help"));
}

TEST(Parse, InputsIncludeTheFilesThatOptionsName) {
  EXPECT_THAT(parse_line("assess m r --aoi a --priors p --recode-map 1=2 --field f -o o.txt").request.inputs,
              ElementsAre("m", "r", "a", "p"));
}

TEST(Parse, FormatIsGivenOrFollowsTheExtension) {
  const auto formats = [](const std::string& options) {
    std::string found;
    for (const auto& [path, format] : parse_line("areas m " + options).request.destinations) {
      found += fmt::format("{}:{} ", path, format->name);
    }
    return found;
  };
  EXPECT_EQ(formats(""), ":text ");
  EXPECT_EQ(formats("--format JSON"), ":json ");
  EXPECT_EQ(formats("-o a.JSON -o - --output b.txt"), "a.JSON:json :text b.txt:text ");
  EXPECT_EQ(formats("-o a.dat --format json"), "a.dat:json ");
}

TEST(Parse, MistakesAreExplained) {
  const NamedValues cases{
      {"asses m r", "Did you mean 'assess'?"},
      {"m.tif r.gpkg", "Start with one of: assess"},
      {"assess m r --prior equal", "Did you mean --priors?"},
      {"assess m r --feild=x", "Did you mean --field?"},
      {"assess m r -field x", "Did you mean --field?"},
      {"assess m r --over", "unknown option --over."},
      {"areas m --priors equal", "It is for: assess"},
      {"assess m", "REFERENCE is missing"},
      {"assess m \"\"", "REFERENCE is missing"},
      {"matrix m x", "unexpected argument 'x'"},
      {"assess m r --field", "--field"},
      {"assess m r --field --quiet", "--field"},
      {"assess m r --field -q", "--field"},
      {"assess m r --field=", "--field"},
      {"assess m r --field \"\"", "empty value"},
      {"assess m r -o \"\"", "empty value"},
      {"assess m r --overwrite=no", "--overwrite"},
      {"assess m r --field a --field b", "given twice"},
      {"assess m r --threads -1", "whole number"},
      {"assess m r --format pdf", "one of text, json"},
      {"assess m r -o result", "add --format"},
  };
  for (const auto& [line, message] : cases) EXPECT_THAT(usage_error(line), HasSubstr(message)) << line;
}

TEST(Parse, HelpWinsOverMistakes) {
  for (const char* line : {"assess --nonsense --help", "assess -h", "--help assess"}) {
    const Invocation parsed = parse_line(line);
    EXPECT_EQ(parsed.action, Action::kHelp);
    EXPECT_EQ(parsed.command->name, "assess");
  }
  EXPECT_EQ(parse_line("help assess").action, Action::kFullHelp);
}

TEST(Commands, NameOnlyOptionsThatExist) {
  for (const Command& command : commands()) {
    for (const std::string_view name : command.common)
      EXPECT_EQ(std::ranges::count(options_of(command), name, &OptionInfo::name), 1) << name;
    for (const std::string_view name : command.options) EXPECT_NE(find_option(name), nullptr) << name;
  }
}

TEST(Commands, HaveExamplesThatParse) {
  for (const Command& command : commands()) {
    EXPECT_FALSE(command.examples.empty());
    for (const Example& example : command.examples) {
      EXPECT_EQ(usage_error(fmt::format("{} {}", command.name, example.arguments)), "accepted");
    }
  }
}

TEST(Commands, HaveHelpForEveryOption) {
  for (const Command& command : commands()) {
    EXPECT_THAT(general_help(), HasSubstr(fmt::format("\n  {} ", command.name)));
    for (const OptionInfo* option : options_of(command)) {
      EXPECT_THAT(full_help(command), HasSubstr(fmt::format(" --{} ", option->name)));
    }
  }
}

}  // namespace
}  // namespace mapacc::cli
