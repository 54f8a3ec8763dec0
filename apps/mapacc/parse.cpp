#include "parse.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "mapacc/model/text.hpp"
#include "mapacc/report/secrets.hpp"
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

/// For a POSIX shell.
std::string shell_word(std::string_view word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
  if (!word.empty() && word[0] != '=' && word.find_first_not_of(kPlain) == std::string_view::npos)
    return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + "'";
}

Invocation parse_command(const Command& command, std::span<const std::string> arguments) {
  Request request{.command = &command, .line = fmt::format("mapacc {}", command.name)};
  for (const std::string& argument : arguments) request.line += ' ' + shell_word(without_secrets(argument));
  std::set<std::string_view> seen;
  for (const auto& [option, value] : split_words(command, arguments)) {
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
