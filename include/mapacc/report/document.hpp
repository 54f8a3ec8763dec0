#pragma once

#include <string>
#include <variant>
#include <vector>

#include "mapacc/report/chart.hpp"
#include "mapacc/report/number.hpp"

/// A report as a reader sees it, in no particular format. All text is raw: each renderer escapes it.
namespace mapacc::doc {

/// Empty text is a blank cell; an undefined number is a dash.
using Cell = std::variant<std::string, Number>;

struct Column {
  std::string title;
  std::string group;  ///< A heading that neighbours share.
  std::string unit;   ///< Follows the title, so that the table can be read without its section.
};

struct Row {
  std::string label;
  std::vector<Cell> cells;  ///< One per column.
};

struct Table {
  std::string row_heading;
  std::vector<Column> columns;
  std::vector<Row> rows;
  bool ends_with_total = false;
  /// What to call the limits of its numbers: "95% limits".
  std::string limits_title;
  /// Set for a matrix of classes by classes: a short stand-in for the name of each.
  std::vector<std::string> class_keys;
  /// It is the answer, to be shown large: a figure in each row, of which the last column matters most.
  bool headline = false;
  /// Of a matrix: so many columns and rows of accuracies follow its totals.
  std::size_t margins = 0;

  /// The rows before the total.
  [[nodiscard]] std::size_t body_rows() const { return rows.size() - margins - (ends_with_total ? 1 : 0); }
};

struct Paragraph {
  std::string text;
};

struct List {
  std::vector<std::string> items;
};

/// A line to paste into a shell.
struct Command {
  std::string line;
};

using Block = std::variant<Paragraph, Table, List, Command, IntervalChart, Plot, Picture>;

bool is_drawing(const Block& block);

struct Section {
  std::string title;
  std::vector<Block> blocks;
  bool warns = false;  ///< It is to catch the eye.

  [[nodiscard]] bool only_draws() const;
};

struct Document {
  std::string title;
  std::vector<Section> sections;
  std::string finding;  ///< The result in a few sentences, which all formats but plain text open with.
};

}  // namespace mapacc::doc
