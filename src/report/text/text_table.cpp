#include "report/text/text_table.hpp"

#include <algorithm>
#include <span>

#include "mapacc/model/text.hpp"
#include "mapacc/report/terminal.hpp"
#include "report/document/table_layout.hpp"

namespace mapacc {
namespace {

constexpr double kTableWidth = 100;
constexpr std::size_t kLabelWidth = 32;
constexpr std::size_t kMarginWidth = 20;
constexpr std::size_t kHeadingWidth = 12;
constexpr auto kGap = static_cast<std::size_t>(kColumnGap);

using Lines = std::vector<std::string>;
using Panel = std::span<const ShownColumn>;

std::size_t letters(double width) {
  return static_cast<std::size_t>(width);
}

double printed_width(std::string_view text) {
  return static_cast<double>(display_width(printable(text)));
}

void widen_for(const Lines& lines, ShownColumn& column) {
  for (const std::string& line : lines) column.width = std::max(column.width, printed_width(line));
}

/// In lines that are longer than `usual` where a word is, up to half of the table.
Lines whole_words(std::string_view text, std::size_t usual) {
  return wrap(text, std::max(usual, std::min(longest_word(text), letters(kTableWidth / 2 - kColumnGap))));
}

void end_line(std::string& text) {
  text.erase(text.find_last_not_of(' ') + 1);
  text += '\n';
}

void print_groups(Panel panel, std::string& text) {
  for (; !panel.empty(); panel = panel.subspan(first_group(panel).size())) {
    std::string heading = printable(panel[0].group);
    const std::size_t room = letters(width_with_gaps(first_group(panel))) - kGap;
    if (const std::size_t spare = room - display_width(heading); !heading.empty() && spare >= 4)
      heading =
          std::string(spare / 2 - 1, '-') + ' ' + heading + ' ' + std::string(spare - spare / 2 - 1, '-');
    text += align_right(heading, room) + std::string(kGap, ' ');
  }
  end_line(text);
}

/// Headings sit on their last line, and other cells start on their first.
void print_row(Panel panel, const std::vector<Lines>& cells, bool heading, std::string& text) {
  const std::size_t height = std::ranges::max_element(cells, {}, &Lines::size)->size();
  for (std::size_t line = 0; line < height; ++line) {
    for (std::size_t j = 0; j < panel.size(); ++j) {
      const std::size_t first = heading ? height - cells[j].size() : 0;
      const std::string piece = line >= first && line - first < cells[j].size() ? cells[j][line - first] : "";
      text +=
          (panel[j].kind == ShownColumn::kText ? align_left : align_right)(piece, letters(panel[j].width));
      text.append(kGap, ' ');
    }
    end_line(text);
  }
}

/// From the widest to the narrowest. Keys are for a matrix, whose rows explain them.
enum class Headings { kRoomy, kTight, kKeys };

class TextTable {
 public:
  TextTable(const doc::Table& table, Headings headings)
      : table_(table),
        tight_(headings == Headings::kTight),
        keys_(headings == Headings::kKeys ? table.class_keys.size() : 0),
        labels_{{table.row_heading}},
        columns_(shown_columns(table)) {
    for (std::size_t i = 0; i < table.rows.size(); ++i) widen_for(label(i), labels_);
    widen_for(heading(labels_), labels_);
    for (ShownColumn& column : columns_) {
      if (column.source < keys_) column.title = table.class_keys[column.source];
      for (std::size_t i = 0; i < table.rows.size(); ++i) widen_for(cell(i, column), column);
      widen_for(heading(column), column);
    }
    fit_group_names(columns_, printed_width);
  }

  [[nodiscard]] bool fits() const { return labels_.width + width_with_gaps(columns_) <= kTableWidth; }

  [[nodiscard]] std::string text() const {
    std::string text;
    for (const Panel panel : panels_of(columns_, kTableWidth - labels_.width)) {
      if (!text.empty()) text += '\n';
      print_panel(panel, text);
    }
    return text;
  }

 private:
  [[nodiscard]] Lines label(std::size_t row) const {
    std::string name = table_.rows[row].label;
    if (row < keys_ && !(name + ' ').starts_with(table_.class_keys[row] + ' '))
      name.insert(0, table_.class_keys[row] + ' ');
    Lines lines = whole_words(name, tight_ && row > table_.body_rows() ? kMarginWidth : kLabelWidth);
    for (std::size_t line = 1; line < lines.size(); ++line) lines[line].insert(0, "  ");
    return lines;
  }

  [[nodiscard]] Lines cell(std::size_t row, const ShownColumn& column) const {
    return wrap(cell_text(table_.rows[row], column), 2 * kLabelWidth);
  }

  [[nodiscard]] Lines heading(const ShownColumn& column) const {
    return whole_words(column.title, std::max(letters(column.width), tight_ ? 0 : kHeadingWidth));
  }

  void print_panel(Panel columns, std::string& text) const {
    std::vector<ShownColumn> panel{labels_};
    panel.insert(panel.end(), columns.begin(), columns.end());
    fit_group_names(panel, printed_width);
    if (has_groups(panel)) print_groups(panel, text);
    std::vector<Lines> cells;
    for (const ShownColumn& column : panel) cells.push_back(heading(column));
    if (has_titles(panel)) print_row(panel, cells, true, text);
    for (std::size_t i = 0; i < table_.rows.size(); ++i) {
      if (i == table_.body_rows()) text += std::string(letters(width_with_gaps(panel)) - kGap, '-') + '\n';
      cells = {label(i)};
      for (const ShownColumn& column : columns) cells.push_back(cell(i, column));
      print_row(panel, cells, false, text);
    }
  }

  const doc::Table& table_;
  bool tight_;
  std::size_t keys_;
  ShownColumn labels_;
  std::vector<ShownColumn> columns_;
};

}  // namespace

std::string table_text(const doc::Table& table) {
  for (const Headings headings : {Headings::kRoomy, Headings::kTight}) {
    if (const TextTable named(table, headings); named.fits() || table.class_keys.empty()) return named.text();
  }
  return TextTable(table, Headings::kKeys).text();
}

}  // namespace mapacc
