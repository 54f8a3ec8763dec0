#include "report/document/table_columns.hpp"

#include <algorithm>

namespace mapacc {

std::vector<ShownColumn> shown_columns(const doc::Table& table) {
  std::vector<ShownColumn> shown;
  for (std::size_t j = 0; j < table.columns.size(); ++j) {
    bool has_numbers = false;
    bool has_limits = false;
    for (const doc::Row& row : table.rows) {
      const auto* number = std::get_if<doc::Number>(&row.cells[j]);
      has_numbers = has_numbers || number != nullptr;
      has_limits = has_limits || (number != nullptr && number->figure.has_limits());
    }
    shown.push_back({table.columns[j], j, has_numbers ? ShownColumn::kNumbers : ShownColumn::kText});
    if (!shown.back().unit.empty()) shown.back().title += " (" + shown.back().unit + ")";
    if (has_limits) shown.push_back({{table.limits_title, table.columns[j].group}, j, ShownColumn::kLimits});
  }
  return shown;
}

std::string cell_text(const doc::Row& row, const ShownColumn& column) {
  const doc::Cell& cell = row.cells[column.source];
  const auto* number = std::get_if<doc::Number>(&cell);
  if (column.kind == ShownColumn::kLimits) return number != nullptr ? format_limits(*number) : "";
  return number != nullptr ? format_number(number->figure.value, number->format)
                           : std::get<std::string>(cell);
}

std::string full_title(const doc::Column& column) {
  return column.group.empty() ? column.title : column.group + ": " + column.title;
}

std::span<const ShownColumn> first_group(std::span<const ShownColumn> columns) {
  const std::string& group = columns[0].group;
  std::size_t count = 1;
  while (count < columns.size() && !group.empty() && columns[count].group == group) ++count;
  return columns.first(count);
}

bool has_groups(std::span<const ShownColumn> columns) {
  return !std::ranges::all_of(columns, &std::string::empty, &ShownColumn::group);
}

bool has_titles(std::span<const ShownColumn> columns) {
  return !std::ranges::all_of(columns, &std::string::empty, &ShownColumn::title);
}

}  // namespace mapacc
