#include "request.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "command.hpp"
#include "mapacc/model/text.hpp"

namespace mapacc::cli {
namespace {

constexpr int kMostThreads = 1024;

const ReportFormat& format_of_file(const std::string& path, const Command& command) {
  std::vector<std::string> extensions(command.layer_extensions.begin(), command.layer_extensions.end());
  for (const ReportFormat& format : report_formats()) {
    if (fold(path).ends_with(format.extension)) return format;
    if (std::ranges::count(extensions, format.extension) == 0) extensions.emplace_back(format.extension);
  }
  throw UsageError(fmt::format(
      "the name '{}' does not tell which format to write. End it in one of {}, or add <<format>>.", path,
      list_some(extensions)));
}

}  // namespace

const ReportFormat& format_named(std::string_view name) {
  return report_formats()[option_named(commands()[0], "format")->choice(name)];
}

void Request::add_operand(const Input& operand) {
  operands.push_back(operand);
  if (operand.is_file()) inputs.push_back(operand.name);
}

void Request::add(const OptionInfo& option, Input value) {
  if (const auto* shared = find_option(option.name); shared == &option) {
    set_option(*shared, options, value);
  } else {
    if (!option.value_name.empty()) option.require(value.name);
    if (!option.choices.empty() && option.kind != ValueKind::kPairs)
      value = option.choices[option.choice(value.name)];
    extra[option.name].push_back(value);
  }
  if (option.name == "threads") threads = option.whole(value.name, 0, kMostThreads);
  if (option.group != OptionGroup::kOutput && value.is_file() && option.names_file(value.name))
    inputs.push_back(value.name);
}

void Request::check_operands() const {
  const auto& wanted = command->operands;
  if (operands.size() > wanted.size() && !wanted.back().repeats) {
    throw UsageError(fmt::format("unexpected argument '{}'.{}", operands[wanted.size()].name,
                                 line.empty() ? "" : " Put a path or value with spaces in quotes."));
  }
  for (std::size_t i = 0; i < std::max(wanted.size(), operands.size()); ++i) {
    const Operand& operand = wanted[std::min(i, wanted.size() - 1)];
    if (i < operands.size() ? !operands[i].empty() : operand.optional) continue;
    throw UsageError(fmt::format("{} is missing. {}", operand.name, operand.help));
  }
}

void Request::choose_destinations() {
  if (has("partial")) {
    if (has("output") || has("format"))
      throw UsageError(
          "<<partial>> names the only output, so <<output>> and <<format>> are for 'mapacc merge'.");
    destinations = {{value("partial") == "-" ? "" : value("partial"), &format_named("json")}};
    return;
  }
  const ReportFormat* chosen = has("format") ? &format_named(value("format")) : nullptr;
  const Destination printed{"", chosen != nullptr ? chosen : &format_named("text")};
  for (const Input& output : values("output")) {
    const std::string& path = output.name;
    const auto ends_path = [&](std::string_view extension) { return fold(path).ends_with(extension); };
    if (path == "-") {
      destinations.push_back(printed);
    } else if (std::ranges::any_of(command->layer_extensions, ends_path)) {
      layers.push_back(path);
    } else {
      destinations.push_back({path, chosen != nullptr ? chosen : &format_of_file(path, *command)});
    }
  }
  if (destinations.empty() && !returns) destinations.push_back(printed);
}

}  // namespace mapacc::cli
