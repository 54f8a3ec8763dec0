#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "report/document/table_columns.hpp"

// How a table fits a width, in every format: no number is shortened and no word is broken. What is too wide
// continues below, in panels that repeat the row labels. Widths are in letters.

namespace mapacc {

/// Of A4, in type of 8 or 9 points.
inline constexpr double kPaperWidth = 104;
inline constexpr double kColumnGap = 2;
/// A longer run of letters, such as a path, is no word and may be broken.
inline constexpr std::size_t kLongestWord = 32;
/// The length of the lines of a heading that is turned.
inline constexpr std::size_t kTurnedLength = 32;

/// The columns that the longest word takes in a terminal.
std::size_t longest_word(std::string_view text);

double width_with_gaps(std::span<const ShownColumn> columns);

/// Widens the first column of each group that is narrower than its name.
void fit_group_names(std::span<ShownColumn> columns, double (*measure)(std::string_view));

/// As few and as even as fit in `room`. A number keeps its limits beside it, and a group is split only if it
/// is too wide for a panel of its own.
std::vector<std::span<const ShownColumn>> panels_of(std::span<const ShownColumn> columns, double room);

/// A table in proportional type.
struct TypesetTable {
  /// To fit in `room`, it wraps its labels sooner, or turns the headings of a matrix.
  TypesetTable(const doc::Table& table, double room);

  [[nodiscard]] double width() const { return label_width + width_with_gaps(columns); }
  [[nodiscard]] auto panels() const { return panels_of(columns, kPaperWidth - label_width); }

  double label_width = 0;
  std::vector<ShownColumn> columns;
};

}  // namespace mapacc
