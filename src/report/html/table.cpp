#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "base/palette.hpp"
#include "report/document/table_layout.hpp"
#include "report/html/blocks.hpp"

namespace mapacc::html {
namespace {

using Columns = std::span<const ShownColumn>;

/// In letters, of the page on a desktop.
constexpr double kScreenWidth = 120;

/// For sorting, and for programs that read the page.
Attribute exact_value(const char* name, double value) {
  return {name, std::isfinite(value) ? fmt::format("{}", value) : ""};
}

void set_exact_limits(Element element, const Figure& figure) {
  element.set(exact_value("data-low", figure.low));
  element.set(exact_value("data-high", figure.high));
}

void draw_card_entry(Element entries, const doc::Table& table, const doc::Row& row, std::size_t column) {
  const auto* number = std::get_if<doc::Number>(&row.cells[column]);
  if (number == nullptr) return;
  Element entry = entries.add("dd");
  entry.add("b", {exact_value("data-value", number->figure.value)},
            format_number(number->figure.value, number->format));
  entry.add("span", full_title(table.columns[column]));
  if (number->figure.has_limits())
    set_exact_limits(entry.add("span", table.limits_title + ": " + format_limits(*number)), number->figure);
}

void draw_cards(Element parent, const doc::Table& table) {
  Element cards = parent.add("div", {{"class", "cards"}});
  for (const doc::Row& row : table.rows) {
    Element card = cards.add("dl", {{"class", "card"}});
    card.add("dt", row.label);
    Element entries = card.add("div");
    for (std::size_t column = row.cells.size(); column-- > 0;) draw_card_entry(entries, table, row, column);
  }
}

/// Lines break at spaces and after slashes, not at hyphens, and within a word only if it is overlong.
void add_name(Element cell, std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, std::max<std::size_t>(text.find_first_of(" /\\"), 1));
    text.remove_prefix(word.size());
    const bool overlong = longest_word(word) > kLongestWord;
    const bool special = overlong || word.find('-', 1) != std::string_view::npos;
    if (!special) plain += word;
    const bool slash = word == "/" || word == "\\";
    if (special || slash) cell.add_text(std::exchange(plain, ""));
    if (special) cell.add("span", {{"class", overlong ? "long" : "whole"}}, word);
    if (slash) cell.add_break();
  }
  cell.add_text(plain);
}

std::string width_style(double letters) {
  return fmt::format("--width:{:.0f}ch", letters);
}

class TableWriter {
 public:
  explicit TableWriter(const doc::Table& table) : table_(table), classes_(table.class_keys.size()) {
    for (std::size_t i = 0; i < classes_; ++i) {
      for (std::size_t j = 0; j < classes_; ++j) {
        const auto* number = std::get_if<doc::Number>(&table.rows[i].cells[j]);
        if (number != nullptr && number->figure.value > largest_) largest_ = number->figure.value;
      }
    }
  }

  /// A screen scrolls to all columns. Paper cannot, and gets a wide table once more, in panels.
  void write(Element parent) const {
    const TypesetTable screen(table_, kScreenWidth);
    const bool wide = screen.width() > kPaperWidth;
    Element both = parent.add("div", {{"class", wide ? "table wide" : "table"}});
    const bool sortable = classes_ == 0 && !table_.row_heading.empty() && table_.body_rows() > 1;
    write_panel(both.add("div", {{"class", "scroll"}, {"tabindex", wide ? "0" : ""}}), screen.label_width,
                screen.columns, sortable);
    if (!wide) return;
    const TypesetTable paper(table_, kPaperWidth);
    const Element panels = both.add("div", {{"class", "paper"}, {"hidden", "hidden"}});
    for (const Columns panel : paper.panels()) write_panel(panels, paper.label_width, panel, false);
  }

 private:
  void write_panel(Element parent, double label_width, Columns columns, bool sortable) const {
    Element element =
        parent.add("table", {{"class", classes_ > 0 ? "matrix" : ""}, {"style", width_style(label_width)}});
    if (has_titles(columns)) write_head(element.add("thead"), columns, sortable);
    Element part = element.add("tbody");
    for (std::size_t i = 0; i < table_.rows.size(); ++i) {
      if (i == table_.body_rows()) part = element.add("tfoot");
      write_row(part.add("tr"), columns, i);
    }
  }

  /// No cell of it is empty, as browsers drop a leading empty one from what is copied.
  void write_head(Element head, Columns columns, bool sortable) const {
    const bool grouped = has_groups(columns);
    Element top = head.add("tr");
    const Element below = grouped ? head.add("tr") : top;
    const auto heading = [&](const ShownColumn& column, std::size_t position) {
      const bool text = column.kind == ShownColumn::kText;
      Element row = column.group.empty() ? top : below;
      Element cell = row.add("th", {{"scope", "col"},
                                    {"rowspan", grouped && column.group.empty() ? "2" : ""},
                                    {"class", column.turned ? "turned"
                                              : text        ? "text"
                                                            : ""},
                                    {"style", text && position > 0 ? width_style(column.width) : ""}});
      if (column.turned) cell = cell.add("span");
      if (sortable) cell = cell.add("button", {{"title", "Sort"}, {"value", std::to_string(position)}});
      add_name(cell, column.title);
    };
    heading({{table_.row_heading.empty() ? "Item" : table_.row_heading}}, 0);
    for (std::size_t j = 0; j < columns.size(); ++j) {
      if (const std::string& group = columns[j].group;
          !group.empty() && (j == 0 || columns[j - 1].group != group))
        top.add("th",
                {{"class", "group"}, {"colspan", std::to_string(first_group(columns.subspan(j)).size())}},
                group);
      heading(columns[j], j + 1);
    }
  }

  void write_row(Element element, Columns columns, std::size_t i) const {
    const doc::Row& row = table_.rows[i];
    add_name(element.add("th", {{"scope", "row"}, {"class", "text"}}), row.label);
    for (const ShownColumn& column : columns) {
      const auto* number = std::get_if<doc::Number>(&row.cells[column.source]);
      const std::string text = cell_text(row, column);
      if (column.kind == ShownColumn::kText) {
        add_name(element.add("td", {{"class", "text"}}), text);
      } else if (number == nullptr) {
        element.add("td", text);
      } else if (column.kind == ShownColumn::kLimits) {
        set_exact_limits(element.add("td", {{"class", "limits"}}, text), number->figure);
      } else {
        const Element cell = element.add("td", {exact_value("data-value", number->figure.value)}, text);
        if (classes_ > 0) shade(cell, number->figure.value, i, column.source);
      }
    }
  }

  void shade(Element cell, double value, std::size_t i, std::size_t j) const {
    if (i >= classes_ || j >= classes_) return cell.set({"class", "total"});
    if (!(value > 0)) return cell.set({"class", "zero"});
    // The root keeps small confusions in sight; the cap keeps the figures legible, on light ground or dark.
    const double opacity = 0.08 + 0.52 * std::sqrt(value / largest_);
    cell.set({"class", i == j ? "diagonal" : ""});
    cell.set({"style", fmt::format("background:{}{:02x}", i == j ? kRightColour : kWrongColour,
                                   std::lround(255 * opacity))});
  }

  const doc::Table& table_;
  std::size_t classes_;  ///< 0 unless it is a matrix.
  double largest_ = 0;
};

}  // namespace

void draw(Element parent, const doc::Table& table) {
  table.headline ? draw_cards(parent, table) : TableWriter(table).write(parent);
}

}  // namespace mapacc::html
