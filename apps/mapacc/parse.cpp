#include "parse.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "mapacc/model/text.hpp"
#include "mapacc/report/secrets.hpp"
#include "words.hpp"

namespace mapacc::cli {
namespace {

constexpr int kMostThreads = 1024;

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

void add_option(Invocation& invocation, const OptionInfo& option, std::string value) {
  if (const auto* shared = find_option(option.name); shared == &option) {
    shared->set(invocation.request.options, value);
  } else {
    if (!option.value_name.empty()) option.require(value);
    if (!option.choices.empty() && option.kind != ValueKind::kPairs)
      value = option.choices[option.choice(value)];
    invocation.request.extra[option.name].push_back(value);
  }
  if (option.name == "threads") invocation.threads = option.whole(value, 0, kMostThreads);
  if (option.group != OptionGroup::kOutput && option.names_file(value)) invocation.inputs.push_back(value);
}

void check_operands(const Command& command, const std::vector<std::string>& given) {
  const auto& wanted = command.operands;
  if (given.size() > wanted.size() && !wanted.back().repeats) {
    throw UsageError(fmt::format("unexpected argument '{}'. Put a path or value with spaces in quotes.",
                                 given[wanted.size()]));
  }
  for (std::size_t i = 0; i < std::max(wanted.size(), given.size()); ++i) {
    const Operand& operand = wanted[std::min(i, wanted.size() - 1)];
    if (i < given.size() ? !given[i].empty() : operand.optional) continue;
    throw UsageError(fmt::format("{} is missing. {}", operand.name, operand.help));
  }
}

const ReportFormat& format_of_file(const std::string& path, const Command& command) {
  std::vector<std::string> extensions(command.layer_extensions.begin(), command.layer_extensions.end());
  for (const ReportFormat& format : report_formats()) {
    if (fold(path).ends_with(format.extension)) return format;
    if (std::ranges::count(extensions, format.extension) == 0) extensions.emplace_back(format.extension);
  }
  throw UsageError(
      fmt::format("the name '{}' does not tell which format to write. End it in one of {}, or add --format.",
                  path, list_some(extensions)));
}

void choose_destinations(Invocation& invocation) {
  const Command& command = *invocation.command;
  const Request& request = invocation.request;
  const auto named = [](std::string_view name) {
    return &*std::ranges::find(report_formats(), name, &ReportFormat::name);
  };
  if (request.has("partial")) {
    if (request.has("output") || request.has("format"))
      throw UsageError("--partial names the only output, so -o and --format are for 'mapacc merge'.");
    const std::string path = request.value("partial");
    invocation.destinations = {{path == "-" ? "" : path, named("json")}};
    return;
  }
  const ReportFormat* chosen = request.has("format") ? named(request.value("format")) : nullptr;
  const Destination printed{"", chosen != nullptr ? chosen : named("text")};
  for (const std::string& path :
       request.has("output") ? request.extra.at("output") : std::vector<std::string>()) {
    const auto ends_path = [&](std::string_view extension) { return fold(path).ends_with(extension); };
    if (path == "-") {
      invocation.destinations.push_back(printed);
    } else if (std::ranges::any_of(command.layer_extensions, ends_path)) {
      invocation.layers.push_back(path);
    } else {
      invocation.destinations.push_back({path, chosen != nullptr ? chosen : &format_of_file(path, command)});
    }
  }
  if (invocation.destinations.empty()) invocation.destinations.push_back(printed);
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
  Invocation invocation{.command = &command, .line = fmt::format("mapacc {}", command.name)};
  for (const std::string& argument : arguments)
    invocation.line += ' ' + shell_word(without_secrets(argument));
  std::set<std::string_view> seen;
  for (const auto& [option, value] : split_words(command, arguments)) {
    if (option == nullptr) {
      invocation.request.operands.push_back(value);
      invocation.inputs.push_back(value);
      continue;
    }
    if (!seen.insert(option->name).second && !option->repeats && !option->value_name.empty()) {
      throw UsageError(fmt::format("--{} is given twice. Give it once.", option->name));
    }
    add_option(invocation, *option, value);
  }
  if (seen.contains("help")) return {Action::kHelp, &command};
  check_operands(command, invocation.request.operands);
  choose_destinations(invocation);
  return invocation;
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
