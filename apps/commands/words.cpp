#include "words.hpp"

#include <algorithm>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <fmt/format.h>

#include "mapacc/model/text.hpp"

namespace mapacc::cli {
namespace {

namespace po = boost::program_options;

[[noreturn]] void reject_option(const Command& command, const std::string& token) {
  const std::string typed = token.substr(0, token.find('='));
  const std::string name = typed.substr(std::min(typed.find_first_not_of('-'), typed.size()));
  std::vector<std::string> others;
  for (const Command& other : commands()) {
    if (option_named(other, name) != nullptr) others.emplace_back(other.name);
  }
  if (!others.empty() && option_named(command, name) == nullptr) {
    throw UsageError(
        fmt::format("'{}' does not take --{}. It is for: {}.", command.name, name, list_some(others)));
  }
  std::vector<std::string> names;
  for (const OptionInfo* option : options_of(command)) names.emplace_back(option->name);
  const auto matches = nearest_matches(name, names);
  throw UsageError(fmt::format("unknown option {}.{}", typed,
                               matches.empty() ? "" : " Did you mean --" + matches[0] + "?"));
}

std::vector<po::option> boost_words(const Command& command, std::span<const std::string> arguments) {
  po::options_description description;
  for (const OptionInfo* option : options_of(command)) {
    std::string names(option->name);
    if (option->letter != 0) names += {',', option->letter};
    description.add_options()(names.c_str(), new po::untyped_value(option->value_name.empty()));
  }
  // An abbreviation that works today would break when an option is added.
  constexpr int kStyle = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  try {
    return po::command_line_parser(std::vector(arguments.begin(), arguments.end()))
        .options(description)
        .style(kStyle)
        .allow_unregistered()
        .run()
        .options;
  } catch (const po::error& error) {
    throw UsageError(fmt::format("{}.", error.what()));
  }
}

}  // namespace

std::vector<Word> split_words(const Command& command, std::span<const std::string> arguments) {
  std::vector<Word> words;
  for (const po::option& word : boost_words(command, arguments)) {
    if (word.unregistered && !word.string_key.empty()) {
      reject_option(command, word.original_tokens.empty() ? word.string_key : word.original_tokens[0]);
    }
    const std::string value = word.value.empty() ? "" : word.value[0];
    if (word.original_tokens.size() > 1 && value.starts_with("--")) {
      throw UsageError(fmt::format("--{} needs a value, but is followed by {}.", word.string_key, value));
    }
    words.push_back({option_named(command, word.string_key), value});
  }
  return words;
}

}  // namespace mapacc::cli
