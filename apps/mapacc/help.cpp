#include "help.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mapacc/report/terminal.hpp"

namespace mapacc::cli {
namespace {

constexpr std::size_t kOptionIndent = 28;
constexpr std::size_t kNameIndent = 14;

constexpr auto kGroupTitles = std::to_array<std::pair<OptionGroup, std::string_view>>({
    {OptionGroup::kSize, "How many points"},
    {OptionGroup::kDesign, "How the reference was chosen"},
    {OptionGroup::kReading, "Reading"},
    {OptionGroup::kClasses, "Classes"},
    {OptionGroup::kPolygons, "Polygons"},
    {OptionGroup::kVariants, "Training data, and lenient figures"},
    {OptionGroup::kZones, "Results by region"},
    {OptionGroup::kFigures, "Figures"},
    {OptionGroup::kOutput, "Output"},
});

std::string help_paragraph(std::string_view text) {
  return fmt::format("\n{}\n", fmt::join(wrap(text, kProseWidth), "\n"));
}

/// A term, and its help in a column that starts at `indent`.
std::string help_entry(std::string_view term, std::string_view help, std::size_t indent) {
  const std::string next_line = '\n' + std::string(indent, ' ');
  const std::string start = fmt::format("  {}", term);
  return fmt::format("{}{}\n", start.size() + 2 <= indent ? align_left(start, indent) : start + next_line,
                     fmt::join(wrap(help, kProseWidth - indent), next_line));
}

/// A line that is too long continues at its last option, as a shell allows.
std::string example_entry(const Command& command, const Example& example) {
  std::string line = fmt::format("  mapacc {} {}", command.name, example.arguments);
  if (line.size() > kProseWidth) line.replace(line.rfind(" --", kProseWidth - 2), 1, " \\\n    ");
  return fmt::format("  # {}\n{}\n", example.purpose, line);
}

/// Usage, purpose, operands and so many examples.
std::string help_opening(const Command& command, std::string_view purpose, std::size_t examples) {
  std::string text = fmt::format("Usage: {}\n{}\n", usage_line(command), help_paragraph(purpose));
  for (const Operand& operand : command.operands) text += help_entry(operand.name, operand.help, kNameIndent);
  text += "\nExamples:\n";
  for (std::size_t i = 0; i < std::min(examples, command.examples.size()); ++i)
    text += example_entry(command, command.examples[i]);
  return text;
}

std::string options_help(std::span<const OptionSection> sections) {
  std::string text;
  for (const auto& [title, options] : sections) {
    text += fmt::format("\n{}:\n", title);
    for (const OptionInfo* option : options)
      text += help_entry(option_term(*option), option->help, kOptionIndent);
  }
  return text.find("PAIRS") == std::string::npos ? text : text + help_paragraph(kPairsNote);
}

}  // namespace

std::string option_term(const OptionInfo& option) {
  std::string term = option.letter != 0 ? fmt::format("-{}, --{}", option.letter, option.name)
                                        : fmt::format("--{}", option.name);
  std::vector<std::string> values = option.choices;
  if (!option.value_name.empty() && (values.empty() || option.kind == ValueKind::kPairs)) {
    values.emplace(values.begin(), option.value_name);
  }
  if (!values.empty()) term += fmt::format(" {}", fmt::join(values, "|"));
  return term;
}

std::string usage_line(const Command& command) {
  std::string line = fmt::format("mapacc {}", command.name);
  for (const Operand& operand : command.operands) {
    const std::string name = fmt::format("{}{}", operand.name, operand.repeats ? "..." : "");
    line += operand.optional ? fmt::format(" [{}]", name) : ' ' + name;
  }
  return line + " [OPTIONS]";
}

std::vector<OptionSection> option_sections(const Command& command) {
  std::vector<OptionSection> sections;
  for (const auto& [group, title] : kGroupTitles) {
    OptionSection section{title};
    for (const OptionInfo* option : options_of(command)) {
      if (option->group == group) section.options.push_back(option);
    }
    if (!section.options.empty()) sections.push_back(std::move(section));
  }
  return sections;
}

std::string general_help() {
  std::string text = fmt::format("mapacc {}.\n\nUsage: {}\n\nCommands:\n", kPurpose, kGeneralUsage);
  for (const Command& command : commands()) text += help_entry(command.name, command.summary, kNameIndent);
  text += "\nExample:\n" + example_entry(commands().front(), commands().front().examples.front());
  return text + help_paragraph(kGeneralNotes);
}

std::string brief_help(const Command& command) {
  const std::vector<const OptionInfo*> all = options_of(command);
  OptionSection common{"Common options"};
  for (const OptionInfo* option : all) {
    if (option->name == "output" || std::ranges::count(command.common, option->name) > 0)
      common.options.push_back(option);
  }
  return help_opening(command, fmt::format("{}.", command.summary), 2) + options_help({&common, 1}) +
         help_paragraph(fmt::format("'mapacc help {}' shows all {} options.", command.name, all.size()));
}

std::string full_help(const Command& command) {
  return help_opening(command, command.description, command.examples.size()) +
         options_help(option_sections(command));
}

}  // namespace mapacc::cli
