#include <fmt/format.h>

#include "help.hpp"
#include "manual.hpp"
#include "mapacc/model/version.hpp"

namespace mapacc::cli {
namespace {

/// A line of text. Its dashes and quotes stay those that a shell takes.
std::string roff(std::string_view text) {
  std::string line = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    line += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '\'' ? "\\(aq" : std::string(1, c);
  }
  return line + '\n';
}

std::string man_section(std::string_view title, std::string_view body) {
  return fmt::format(".SH {}\n{}", title, body);
}

std::string man_entry(std::string_view term, std::string_view help) {
  return ".TP\n.B " + roff(term) + roff(help);
}

std::string man_head(std::string_view name, std::string_view summary, std::string_view usage) {
  return fmt::format(".TH {} 1 \"\" \"mapacc {}\"\n.nh\n.ad l\n", name, version()) +
         man_section("NAME", fmt::format("{} \\- {}", name, roff(summary))) +
         man_section("SYNOPSIS", roff(usage));
}

}  // namespace

std::string general_man_page() {
  std::string list;
  for (const Command& command : commands())
    list += man_entry(fmt::format("mapacc-{}(1)", command.name), command.summary);
  return man_head("mapacc", kPurpose, kGeneralUsage) + man_section("COMMANDS", list) +
         man_section("NOTES", roff(kGeneralNotes));
}

std::string command_man_page(const Command& command) {
  std::string description = roff(command.description);
  for (const Operand& operand : command.operands) description += man_entry(operand.name, operand.help);
  std::string options;
  for (const OptionSection& section : option_sections(command)) {
    options += ".SS " + roff(section.title);
    for (const OptionInfo* option : section.options) options += man_entry(option_term(*option), option->help);
  }
  if (options.find("PAIRS") != std::string::npos) options += ".PP\n" + roff(kPairsNote);
  std::string examples;
  for (const Example& example : command.examples) {
    examples += ".TP\n" + roff(example.purpose) + ".B " +
                roff(fmt::format("mapacc {} {}", command.name, example.arguments));
  }
  return man_head(fmt::format("mapacc-{}", command.name), command.summary, usage_line(command)) +
         man_section("DESCRIPTION", description) + man_section("OPTIONS", options) +
         man_section("EXAMPLES", examples) + man_section("SEE ALSO", ".BR mapacc (1)\n");
}

}  // namespace mapacc::cli
