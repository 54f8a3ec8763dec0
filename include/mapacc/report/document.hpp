#pragma once

#include <string>
#include <variant>
#include <vector>

#include "mapacc/model/figure.hpp"

/// A report as a reader sees it, in no particular format. All text is raw: each renderer escapes it.
namespace mapacc::doc {

enum class Scale {
  kAmount,       ///< A count or an area.
  kShare,        ///< From 0 to 1, shown as a percentage.
  kCoefficient,  ///< At most 1, shown as it is.
};

struct NumberFormat {
  Scale scale = Scale::kAmount;
  int decimals = 0;  ///< As shown. More are added where rounding would mislead.
};

inline constexpr NumberFormat kCount{Scale::kAmount, 0};
inline constexpr NumberFormat kPercent{Scale::kShare, 1};
inline constexpr NumberFormat kCoefficient{Scale::kCoefficient, 3};

struct Number {
  Figure figure;
  NumberFormat format;
};

/// Empty text is a blank cell; an undefined number is a dash.
using Cell = std::variant<std::string, Number>;

struct Column {
  std::string title;
  std::string group;  ///< A heading that neighbours share.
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
};

struct Paragraph {
  std::string text;
};

struct Section {
  std::string title;
  std::vector<std::variant<Paragraph, Table>> blocks;
};

struct Document {
  std::string title;
  std::vector<Section> sections;
};

/// "1,234", "83.1%" or "-". What is not 0 never shows as 0, nor a share or coefficient below 1 as 1.
std::string format_number(double value, NumberFormat format);

}  // namespace mapacc::doc
