#pragma once

#include <span>
#include <string>
#include <vector>

#include "mapacc/report/document.hpp"

namespace mapacc {

/// A column as readers see it. One of numbers with limits is shown as two.
struct ShownColumn : doc::Column {
  enum Kind { kText, kNumbers, kLimits };
  std::size_t source = 0;  ///< The table's column.
  Kind kind = kText;
  double width = 0;     ///< In letters, once it is laid out.
  bool turned = false;  ///< Its heading runs upwards.
};

std::vector<ShownColumn> shown_columns(const doc::Table& table);

std::string cell_text(const doc::Row& row, const ShownColumn& column);

/// "User's accuracy: Map", where there is no room for a heading above the titles.
std::string full_title(const doc::Column& column);

/// The leading columns that share a group, or the first alone if it has none.
std::span<const ShownColumn> first_group(std::span<const ShownColumn> columns);

bool has_groups(std::span<const ShownColumn> columns);
bool has_titles(std::span<const ShownColumn> columns);

}  // namespace mapacc
