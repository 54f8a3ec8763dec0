#include "report/xlsx/sheets.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "mapacc/model/text.hpp"
#include "mapacc/report/terminal.hpp"
#include "report/document/table_columns.hpp"

namespace mapacc {
namespace {

std::string shortened(std::string_view words, std::size_t most) {
  words = trim(words);
  if (words.size() > most) {
    while ((words[most] & 0xc0) == 0x80) --most;
    words = trim(words.substr(0, std::min(most, words.rfind(' ', most))));
  }
  return words.empty() ? "Table" : std::string(words);
}

/// A name as Excel wants it: short, without its operators, and unlike those `taken` in any letter case.
std::string take_sheet_name(std::string_view title, std::set<std::string>& taken) {
  // Counted in bytes, which are never fewer than Excel's characters.
  constexpr std::size_t kLongest = 31;
  std::string words = printable(title.substr(0, title.find(':')));
  std::ranges::replace_if(
      words, [](char c) { return std::string_view(R"(\/?*[]'"<>&)").find(c) != std::string_view::npos; },
      ' ');
  for (int number = 1;; ++number) {
    const std::string suffix = number == 1 ? "" : fmt::format(" {}", number);
    const std::string name = shortened(words, kLongest - suffix.size()) + suffix;
    if (taken.insert(fold(name)).second) return name;
  }
}

/// A matrix goes without the accuracies in its margins, so that all its cells can be summed.
std::span<const doc::Row> sheet_rows(const doc::Table& table) {
  return std::span(table.rows).first(table.rows.size() - table.margins);
}

void add_columns(const doc::Table& table, const ShownColumn& shown, std::vector<SheetColumn>& columns) {
  const std::string title = printable(full_title(table.columns[shown.source]));
  const auto add_numbers = [&](std::string name, double Figure::* part) {
    std::vector<double> numbers;
    for (const doc::Row& row : sheet_rows(table)) {
      const auto* number = std::get_if<doc::Number>(&row.cells[shown.source]);
      numbers.push_back(number != nullptr ? number->figure.*part : kUndefined);
    }
    columns.push_back({std::move(name), std::move(numbers)});
  };
  if (shown.kind == ShownColumn::kLimits) {
    add_numbers(fmt::format("{}, {}: low", title, table.limits_title), &Figure::low);
    return add_numbers(fmt::format("{}, {}: high", title, table.limits_title), &Figure::high);
  }
  if (shown.kind == ShownColumn::kNumbers) add_numbers(title.empty() ? "Value" : title, &Figure::value);
  std::vector<std::string> texts;
  for (const doc::Row& row : sheet_rows(table)) {
    const auto* text = std::get_if<std::string>(&row.cells[shown.source]);
    texts.push_back(text != nullptr ? printable(*text) : "");
  }
  if (shown.kind == ShownColumn::kText) {
    columns.push_back({title.empty() ? "Value" : title, std::move(texts)});
  } else if (!std::ranges::all_of(texts, &std::string::empty)) {
    columns.push_back({title + ": note", std::move(texts)});
  }
}

Sheet table_sheet(std::string name, const doc::Table& table) {
  std::vector<std::string> labels;
  for (const doc::Row& row : sheet_rows(table)) labels.push_back(printable(row.label));
  Sheet sheet{std::move(name),
              {{table.row_heading.empty() ? "Item" : printable(table.row_heading), std::move(labels)}}};
  for (const ShownColumn& shown : shown_columns(table)) {
    if (shown.source + table.margins < table.columns.size()) add_columns(table, shown, sheet.columns);
  }
  return sheet;
}

}  // namespace

std::vector<Sheet> sheets_of(const doc::Document& document) {
  std::set<std::string> taken{"history"};  // Excel keeps that one for itself.
  Sheet notes{take_sheet_name("Notes", taken)};
  std::vector<std::string> topics{"Report", "Report"};
  std::vector<std::string> texts{printable(document.title),
                                 "Numbers are not rounded, and shares are fractions of 1."};
  if (!document.finding.empty()) {
    topics.emplace_back("Finding");
    texts.push_back(printable(document.finding));
  }
  std::vector<Sheet> sheets;
  for (const doc::Section& section : document.sections) {
    const std::string title = section.title.empty() ? "Summary" : printable(section.title);
    const auto note = [&](std::string_view text) {
      topics.push_back(title);
      texts.push_back(printable(text));
    };
    for (const doc::Block& block : section.blocks) {
      if (const auto* table = std::get_if<doc::Table>(&block)) {
        sheets.push_back(table_sheet(take_sheet_name(title, taken), *table));
        if (sheets.back().name != title) note(fmt::format("See the sheet '{}'.", sheets.back().name));
      }
      if (const auto* paragraph = std::get_if<doc::Paragraph>(&block)) note(paragraph->text);
      if (const auto* command = std::get_if<doc::Command>(&block)) note(command->line);
      if (const auto* list = std::get_if<doc::List>(&block)) std::ranges::for_each(list->items, note);
    }
  }
  notes.columns = {{"On", std::move(topics)}, {"Note", std::move(texts)}};
  sheets.push_back(std::move(notes));
  return sheets;
}

}  // namespace mapacc
