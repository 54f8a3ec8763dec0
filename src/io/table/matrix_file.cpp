#include "io/table/matrix_file.hpp"

#include <cmath>

#include "base/message.hpp"
#include "base/number_text.hpp"
#include "io/table/matrix_block.hpp"
#include "mapacc/model/limits.hpp"
#include "mapacc/model/text.hpp"

namespace mapacc {
namespace {

/// A report or a list of cells replaces the table with a plain one.
MatrixBlock find_block(Table& table, const ReadingRules& rules, const ClassRules& classes) {
  if (auto plain = matrix_of_report(table)) table = *std::move(plain);
  std::optional<MatrixBlock> block = find_labelled_block(table, classes);
  // Over R's row numbers, the headings Var1 and Var2 pass for classes.
  if (block && block->columns.prefix != "Var") return *block;
  if (auto plain = matrix_of_list(table, rules.rows.has_value())) {
    table = *std::move(plain);
    block = find_labelled_block(table, classes, true);
  }
  return block ? *block : unlabelled_block(table);
}

/// Shares of each row, or of each column, have lost the sizes of the classes.
void check_counts(const MatrixSide& side) {
  if (side.lines.size() > kMaxClasses)
    fail("{}: has too many classes on an axis: the limit is {}. Merge some.", side.table->path(),
         kMaxClasses);
  const auto all_near = [&](double whole) {
    return std::ranges::all_of(
        side.lines, [&](const auto& line) { return std::abs(line.sum.value / whole - 1) < 0.015; });
  };
  const bool fractions = std::ranges::any_of(side.lines, [](const auto& line) { return line.sum.slack > 0; });
  if (side.lines.size() > 1 && fractions && (all_near(1) || all_near(100)))
    fail("{}: each class adds up to 100%, so their sizes are lost. Give the counts.", side.table->path());
}

/// R and spreadsheets count the units that lack a label in a line of their own.
void drop_unlabelled(MatrixSide& side, Warnings& warnings) {
  const auto is_unlabelled = [&](const MatrixLine& line) {
    return side.labelled && (is_missing(line.label) || fold(line.label) == "(blank)");
  };
  if (std::erase_if(side.lines, is_unlabelled) > 0)
    warn(warnings, "unlabelled_line",
         "{}: the {} of units without a label is left out. If it is a class, give it a name.",
         side.table->path(), side.noun());
}

/// Among whole counts, 1.250 is more likely a thousand and more than a fraction.
void require_no_grouped_count(const MatrixSide& side, const MatrixSide& other) {
  std::optional<std::string> place;
  for (const MatrixLine& line : side.lines) {
    for (const MatrixLine& at : other.lines) {
      if (const double count = side.count(line.index, at.index); count == std::trunc(count)) continue;
      if (!number_readings(side.text(line.index, at.index)).ambiguous()) return;
      if (!place) place = side.place(line.index, at.index);
    }
  }
  const auto is_whole = [](const MatrixLine& line) { return line.sum.slack == 0; };
  if (place && (std::ranges::any_of(side.lines, is_whole) || std::ranges::any_of(other.lines, is_whole)))
    fail(
        "{}: could be a fraction or a count of thousands, among whole counts. Write thousands without a "
        "separator, or decimals with a fourth digit.",
        *place);
}

/// A bare array has the codes of the legend, or 1 to n. ArcGIS writes code 3 as C_3.
std::vector<std::string> labels_of(const MatrixSide& side, bool bare, const ClassRules& classes) {
  std::vector<std::string> labels;
  if (bare && !classes.legend.empty()) {
    for (const auto& [code, entry] : classes.legend) labels.push_back(std::to_string(code));
    if (labels.size() == side.lines.size()) return labels;
    fail(
        "{}: has {} classes without labels, but {} has {}. Label the rows and the columns, or give a "
        "<<legend>> of just these classes.",
        side.table->path(), side.lines.size(), classes.legend_name, labels.size());
  }
  const bool from_arcgis = std::ranges::all_of(side.lines, [](const MatrixLine& line) {
    return line.label.starts_with("C_") && parse_code(line.label.substr(2));
  });
  for (const MatrixLine& line : side.lines)
    labels.push_back(bare ? std::to_string(labels.size() + 1) : line.label.substr(from_arcgis ? 2 : 0));
  return labels;
}

/// Totals have been checked, and leave no doubt about what was read.
void note_cells(const MatrixBlock& block, Warnings& warnings) {
  const auto end = [](const MatrixSide& side) {
    const bool has_total = !side.margins.empty() && side.margins[0].holds == Holding::kSums;
    return std::max(side.lines.back().index, has_total ? side.margins[0].index : 0) + 1;
  };
  const Table& table = *block.rows.table;
  if (end(block.rows) == table.rows() && end(block.columns) == table.columns() && block.top <= 2) return;
  const auto cell = [&](const MatrixLine& row, const MatrixLine& column) {
    return table.place(row.index, column.index).substr(table.path().size() + 2);
  };
  warn(warnings, "matrix_cells",
       "The counts of {} were read from {} to {}; what lies beyond was passed over.", table.path(),
       cell(block.rows.lines.front(), block.columns.lines.front()),
       cell(block.rows.lines.back(), block.columns.lines.back()));
}

}  // namespace

MatrixFile read_matrix_file(const Input& input, const ReadingRules& rules, const ClassRules& classes,
                            Warnings& warnings) {
  Table table = read_table(input, {.encoding = rules.encoding, .sheet = rules.layer});

  MatrixBlock block = find_block(table, rules, classes);
  set_margins_apart(block, warnings);
  for (MatrixSide* side : {&block.rows, &block.columns}) check_counts(*side);
  require_no_grouped_count(block.rows, block.columns);
  const bool map_in_rows = find_row_axis(block, rules.rows, warnings) == Axis::kMap;
  note_cells(block, warnings);
  for (MatrixSide* side : {&block.rows, &block.columns}) drop_unlabelled(*side, warnings);

  const MatrixSide& map = map_in_rows ? block.rows : block.columns;
  const MatrixSide& reference = map_in_rows ? block.columns : block.rows;
  const bool bare = !map.labelled && !reference.labelled;
  MatrixFile matrix{labels_of(map, bare, classes), labels_of(reference, bare, classes)};
  for (const MatrixLine& line : map.lines) {
    for (const MatrixLine& at : reference.lines) matrix.counts.push_back(map.count(line.index, at.index));
  }
  return matrix;
}

}  // namespace mapacc
