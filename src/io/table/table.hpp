#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/files/text_file.hpp"
#include "mapacc/model/input.hpp"

namespace mapacc {

inline constexpr std::size_t kMaxTextTableBytes = 1024 * kMebibyte;
inline constexpr std::size_t kMaxSpreadsheetBytes = 100 * kMebibyte;
inline constexpr std::size_t kMaxTableColumns = 16'384;
inline constexpr std::size_t kMaxTableRows = 20'000'000;
inline constexpr std::size_t kMaxTableCells = 200'000'000;

/// How many rows may hold titles and notes above a header.
inline constexpr std::size_t kMaxTitleRows = 50;

/// The cells of a text table or a sheet as trimmed UTF-8, without the empty rows and the empty leading
/// columns. What is a title, a header or data is for its reader to say. It belongs to one thread at a time.
class Table {
 public:
  /// `separator` is what stood between the cells: none in a spreadsheet, and a space for any run of blanks.
  explicit Table(std::string path, std::optional<char> separator = {})
      : path_(std::move(path)), separator_(separator) {}

  /// At most so many, so that nothing is held twice while it grows.
  void reserve(std::size_t bytes, std::size_t rows, std::size_t cells);
  /// Adds a cell to the row that the user knows by `number`. Throws past the limits.
  void add_cell(std::string_view text, std::size_t number);
  void end_row(std::size_t number);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::optional<char> separator() const { return separator_; }
  [[nodiscard]] std::size_t rows() const { return row_starts_.size() - 1; }
  /// Up to the last column that holds anything.
  [[nodiscard]] std::size_t columns() const { return rows() == 0 ? 0 : end_column_ - first_column_; }

  /// The cells that a row was written with, empty ones included.
  [[nodiscard]] std::size_t width(std::size_t row) const {
    return row_starts_[row + 1] - row_starts_[row] - first_column_;
  }
  /// The cells up to the last that is not empty.
  [[nodiscard]] std::size_t extent(std::size_t row) const;
  /// The cells that are not empty.
  [[nodiscard]] std::size_t filled(std::size_t row) const;

  /// Empty past the end of the row.
  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const {
    if (column >= width(row)) return {};
    const std::size_t index = row_starts_[row] + first_column_ + column;
    return {text_.data() + cell_starts_[index], cell_starts_[index + 1] - cell_starts_[index]};
  }
  [[nodiscard]] std::vector<std::string> cells(std::size_t row) const;

  /// Throws where a row goes on past the end of `header`, as it does when a value holds the separator.
  void check_width(std::size_t row, std::size_t header) const;

  /// None for an empty cell or "NA". Throws for other text, and for a "1.234" that is left in doubt.
  [[nodiscard]] std::optional<double> number(std::size_t row, std::size_t column) const;

  /// A cell that names a class. Only "1,000" and its like change: to "1000" or "1", as the table settles it.
  [[nodiscard]] std::string label(std::size_t row, std::size_t column) const;

  /// As an editor or a spreadsheet shows it, from 1.
  [[nodiscard]] std::size_t row_number(std::size_t row) const {
    const Jump& jump = std::ranges::upper_bound(jumps_, row, {}, &Jump::row)[-1];
    return jump.number + (row - jump.row);
  }
  /// "priors.csv, row 3" and "priors.csv, row 3, column 2", for messages.
  [[nodiscard]] std::string place(std::size_t row) const;
  [[nodiscard]] std::string place(std::size_t row, std::size_t column) const;

 private:
  /// Sets of the decimal marks that a column's cells leave no doubt about.
  struct Marks {
    unsigned all = 0;
    unsigned sure = 0;  ///< Without such as "1,2" and "3.1", which may be lists, codes or slips.
  };
  /// A row whose number is not that of the one before, and 1.
  struct Jump {
    std::uint32_t row, number;
  };

  [[nodiscard]] Marks marks_in(std::size_t column) const;
  [[nodiscard]] std::optional<char> decimal_mark(std::size_t column, std::string_view doubtful) const;

  std::string path_;
  std::optional<char> separator_;
  std::string text_;  // All cells end to end: a string each would take several times the file's size.
  std::vector<std::uint32_t> cell_starts_{0}, row_starts_{0};
  std::vector<Jump> jumps_;
  std::size_t first_column_ = kMaxTableColumns, end_column_ = 0;
  mutable std::map<std::size_t, Marks> column_marks_;
  mutable std::optional<unsigned> table_marks_;
};

struct TableOptions {
  std::string encoding;     ///< Of a text file; detected where empty.
  std::string sheet;        ///< As given to --layer.
  std::string usual_sheet;  ///< The sheet to take from several, for a table that --layer does not apply to.
};

/// Whether the path is that of a CSV, TSV, text, XLSX or ODS file.
bool is_table_file(const std::string& path);

/// Reads a spreadsheet or a .dbf, known by its extension, or else delimited text. Fields in memory are read
/// as a sheet under their names. The table has at least one row.
Table read_table(const Input& input, const TableOptions& options);

/// Splits UTF-8 text at `separator`, or at the one that it finds. A space stands for any run of blanks.
Table parse_table(std::string_view text, const std::string& path, std::optional<char> separator = {});

/// For a table that has not yet begun at that row.
[[noreturn]] void throw_many_titles(const Table& table, std::size_t row);

/// The row that names the columns, below any titles. Names that it is `expected` to hold help to find it.
std::size_t find_header(const Table& table, std::span<const std::string> expected);

}  // namespace mapacc
