#include "report/document/table_layout.hpp"

#include <algorithm>
#include <cmath>

#include "mapacc/model/text.hpp"
#include "mapacc/report/terminal.hpp"

namespace mapacc {
namespace {

using Columns = std::span<const ShownColumn>;

constexpr double kUsualText = 22;

template <class Width>
Width widest_word(std::string_view text, Width (*measure)(std::string_view)) {
  Width widest = 0;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find(' ', begin), text.size());
    widest = std::max(widest, measure(text.substr(begin, end - begin)));
  }
  return widest;
}

/// What text takes that is wrapped at the `usual` width.
double wrapped_width(std::string_view text, double usual) {
  const double word = longest_word(text) > kLongestWord ? kLongestWord : widest_word(text, typeset_width);
  return std::max(std::min(typeset_width(text), usual), word);
}

double labels_width(const doc::Table& table, double usual) {
  double width = wrapped_width(table.row_heading, usual);
  for (const doc::Row& row : table.rows) width = std::max(width, wrapped_width(row.label, usual));
  return width;
}

double heading_width(const ShownColumn& column) {
  constexpr double kUsualLines = 3;
  constexpr double kLineHeight = 2;
  if (column.turned) return kLineHeight * static_cast<double>(wrap(column.title, kTurnedLength).size());
  return wrapped_width(column.title, std::min(typeset_width(column.title) / kUsualLines, kUsualText));
}

/// The headings of so many leading columns are `turned`.
std::vector<ShownColumn> typeset_columns(const doc::Table& table, std::size_t turned) {
  std::vector<ShownColumn> columns = shown_columns(table);
  for (ShownColumn& column : columns) {
    column.turned = column.source < turned;
    column.width = heading_width(column);
    const double usual = column.kind == ShownColumn::kText ? kUsualText : kPaperWidth;
    for (const doc::Row& row : table.rows)
      column.width = std::max(column.width, wrapped_width(cell_text(row, column), usual));
  }
  fit_group_names(columns, typeset_width);
  return columns;
}

/// The runs of columns that must stand in one panel.
std::vector<Columns> inseparable(Columns columns, double room) {
  std::vector<Columns> runs;
  while (!columns.empty()) {
    Columns group = first_group(columns);
    if (group.size() < columns.size() && columns[group.size()].kind == ShownColumn::kLimits)
      group = columns.first(group.size() + 1);
    columns = columns.subspan(group.size());
    const bool fits = width_with_gaps(group) <= room;
    while (!group.empty()) {
      const bool limits = group.size() > 1 && group[1].kind == ShownColumn::kLimits;
      runs.push_back(group.first(fits ? group.size() : limits ? 2 : 1));
      group = group.subspan(runs.back().size());
    }
  }
  return runs;
}

std::vector<Columns> fill_panels(const std::vector<Columns>& runs, double room) {
  std::vector<Columns> panels;
  for (const Columns run : runs) {
    if (panels.empty() || width_with_gaps(panels.back()) + width_with_gaps(run) > room) {
      panels.push_back(run);
    } else {
      panels.back() = {panels.back().data(), panels.back().size() + run.size()};
    }
  }
  return panels;
}

}  // namespace

std::size_t longest_word(std::string_view text) {
  return widest_word(text, display_width);
}

double width_with_gaps(Columns columns) {
  double width = 0;
  for (const ShownColumn& column : columns) width += kColumnGap + column.width;
  return width;
}

void fit_group_names(std::span<ShownColumn> columns, double (*measure)(std::string_view)) {
  for (; !columns.empty(); columns = columns.subspan(first_group(columns).size()))
    columns[0].width +=
        std::max(0.0, measure(columns[0].group) + kColumnGap - width_with_gaps(first_group(columns)));
}

std::vector<Columns> panels_of(Columns columns, double room) {
  const std::vector<Columns> runs = inseparable(columns, room);
  const std::size_t fewest = fill_panels(runs, room).size();
  while (room > 1 && fill_panels(runs, room - 1).size() == fewest) --room;
  return fill_panels(runs, room);
}

TypesetTable::TypesetTable(const doc::Table& table, double room)
    : label_width(labels_width(table, kUsualText)) {
  constexpr double kTightText = 13;
  const double tight = labels_width(table, kTightText);
  columns = typeset_columns(table, 0);
  if (tight + width_with_gaps(columns) > room && !table.class_keys.empty())
    columns = typeset_columns(table, table.class_keys.size());
  if (const double left = room - width_with_gaps(columns); left >= tight)
    label_width = std::min(label_width, std::max(tight, std::floor(left)));
}

}  // namespace mapacc
