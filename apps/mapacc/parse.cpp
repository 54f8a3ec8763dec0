#include "parse.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "mapacc/model/argument.hpp"
#include "mapacc/model/text.hpp"
#include "mapacc/report/secrets.hpp"
#include "system.hpp"
#include "words.hpp"

namespace mapacc::cli {
namespace {

bool is_help_flag(std::string_view word) {
  return word == "--help" || word == "-h";
}

const Command& command_named(const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : commands()) {
    if (command.name == name) return command;
    names.emplace_back(command.name);
  }
  const auto matches = nearest_matches(name, names);
  if (matches.empty() || name.find_first_of("-./") != std::string::npos) {
    throw UsageError(fmt::format("'{}' is not a command. Start with one of: {}.", name, list_some(names)));
  }
  throw UsageError(fmt::format("'{}' is not a command. Did you mean '{}'?", name, matches[0]));
}

/// With each wildcard in the name of an input replaced by its matches.
std::vector<Word> with_matches(const std::vector<Word>& words) {
  std::vector<Word> all;
  for (const auto& [option, value] : words) {
    const bool is_input =
        option == nullptr || (option->group != OptionGroup::kOutput && option->names_file(value));
    const std::vector<std::string> values = is_input ? expand_wildcards(value) : std::vector{value};
    if (values.size() > 1 && option != nullptr && !option->repeats)
      throw UsageError(
          fmt::format("--{} takes one file, but {} matches {}.", option->name, value, list_some(values)));
    for (const std::string& each : values) all.push_back({option, each});
  }
  return all;
}

Invocation parse_command(const Command& command, std::span<const std::string> arguments) {
  Request request{.command = &command, .line = fmt::format("mapacc {}", command.name)};
  for (const std::string& argument : arguments) request.line += ' ' + as_argument(without_secrets(argument));
  std::set<std::string_view> seen;
  for (const auto& [option, value] : with_matches(split_words(command, arguments))) {
    if (option == nullptr) {
      request.add_operand(value);
      continue;
    }
    if (!seen.insert(option->name).second && !option->repeats && !option->value_name.empty()) {
      throw UsageError(fmt::format("--{} is given twice. Give it once.", option->name));
    }
    request.add(*option, value);
  }
  if (seen.contains("help")) return {Action::kHelp, &command};
  request.check_operands();
  request.choose_destinations();
  return {Action::kRun, &command, std::move(request)};
}

}  // namespace

Invocation parse(std::span<const std::string> arguments) {
  if (arguments.empty()) throw UsageError("no command given.");
  const std::string& first = arguments[0];
  const auto rest = arguments.subspan(1);
  if (first == "--version") return {Action::kVersion};
  if (first == "--formats") return {Action::kFormats};
  if (first == "help" || is_help_flag(first)) {
    const bool general = rest.empty() || rest[0] == "help" || is_help_flag(rest[0]);
    if (general) return {Action::kHelp};
    return {first == "help" ? Action::kFullHelp : Action::kHelp, &command_named(rest[0])};
  }
  const Command& command = command_named(first);
  // Help is most wanted when the rest of the line is wrong.
  if (std::any_of(rest.begin(), std::ranges::find(rest, "--"), is_help_flag))
    return {Action::kHelp, &command};
  return parse_command(command, rest);
}

}  // namespace mapacc::cli
