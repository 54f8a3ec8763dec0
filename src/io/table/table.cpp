#include "io/table/table.hpp"

#include <algorithm>
#include <set>

#include "base/message.hpp"
#include "base/number_text.hpp"
#include "base/words.hpp"
#include "mapacc/model/error.hpp"
#include "mapacc/model/text.hpp"

namespace mapacc {
namespace {

constexpr unsigned kPointMark = 1, kCommaMark = 2;

[[noreturn]] void throw_past_limit(const std::string& path, std::size_t row, std::size_t limit,
                                   const char* what) {
  fail(
      "{}, row {}: the table has more than {} {}, which is the limit. Check that it is the right file, and "
      "leave out what is not needed.",
      path, row, limit, what);
}

bool is_plain_byte(char c) {
  return c > ' ' && c < 0x7F;
}

bool has_numbers(const Table& table, std::size_t row) {
  return std::ranges::any_of(table.cells(row), is_number);
}

}  // namespace

void Table::reserve(std::size_t bytes, std::size_t rows, std::size_t cells) {
  text_.reserve(bytes);
  row_starts_.reserve(std::min(rows, kMaxTableRows) + 1);
  cell_starts_.reserve(std::min(cells, kMaxTableCells) + 1);
}

void Table::add_cell(std::string_view text, std::size_t number) {
  if (!text.empty() && !(is_plain_byte(text.front()) && is_plain_byte(text.back()))) text = trim(text);
  if (cell_starts_.size() - row_starts_.back() > kMaxTableColumns) {
    throw_past_limit(path_, number, kMaxTableColumns, "columns");
  }
  if (cell_starts_.size() > kMaxTableCells) throw_past_limit(path_, number, kMaxTableCells, "cells");
  if (text_.size() + text.size() > kMaxTextTableBytes)
    throw_past_limit(path_, number, kMaxTextTableBytes, "bytes");
  text_ += text;
  cell_starts_.push_back(static_cast<std::uint32_t>(text_.size()));
}

void Table::end_row(std::size_t number) {
  const auto starts = std::span(cell_starts_).subspan(row_starts_.back());
  if (starts.front() == starts.back()) {
    cell_starts_.resize(row_starts_.back() + 1);
    return;
  }
  if (rows() == kMaxTableRows) throw_past_limit(path_, number, kMaxTableRows, "rows");
  std::size_t first = 0;
  std::size_t end = starts.size() - 1;
  while (starts[first + 1] == starts.front()) ++first;
  while (starts[end - 1] == starts.back()) --end;
  first_column_ = std::min(first_column_, first);
  end_column_ = std::max(end_column_, end);
  if (jumps_.empty() || jumps_.back().number + (rows() - jumps_.back().row) != number)
    jumps_.push_back({static_cast<std::uint32_t>(rows()), static_cast<std::uint32_t>(number)});
  row_starts_.push_back(static_cast<std::uint32_t>(cell_starts_.size() - 1));
}

std::size_t Table::extent(std::size_t row) const {
  std::size_t end = width(row);
  while (cell(row, end - 1).empty()) --end;
  return end;
}

std::size_t Table::filled(std::size_t row) const {
  std::size_t count = 0;
  for (std::size_t column = 0; column < width(row); ++column) count += cell(row, column).empty() ? 0 : 1;
  return count;
}

std::vector<std::string> Table::cells(std::size_t row) const {
  std::vector<std::string> texts(extent(row));
  for (std::size_t column = 0; column < texts.size(); ++column) texts[column] = cell(row, column);
  return texts;
}

void Table::check_width(std::size_t row, std::size_t header) const {
  if (width(row) <= width(header) || extent(row) <= width(header)) return;
  fail(
      "{}: has {} cells, but row {} has {}. Name every column, and put quotes around a value that holds the "
      "separator.",
      place(row), extent(row), row_number(header), width(header));
}

Table::Marks Table::marks_in(std::size_t column) const {
  const auto [entry, is_new] = column_marks_.try_emplace(column);
  for (std::size_t row = 0; is_new && row < rows(); ++row) {
    const std::string_view text = cell(row, column);
    const auto [with_point, with_comma] = number_readings(text);
    if (with_point.has_value() == with_comma.has_value()) continue;
    const unsigned mark = with_point ? kPointMark : kCommaMark;
    entry->second.all |= mark;
    if (text.size() > 5 || text.starts_with('0') || text.ends_with('%')) entry->second.sure |= mark;
  }
  return entry->second;
}

std::optional<char> Table::decimal_mark(std::size_t column, std::string_view doubtful) const {
  const bool has_point = doubtful.find('.') != std::string_view::npos;
  // A spreadsheet stores numbers with a point. With a comma it is text, of which its numbers tell nothing.
  if (!separator_) return has_point ? std::optional('.') : std::nullopt;
  auto [marks, sure] = marks_in(column);
  if (has_point && separator_ != ';' && (marks & kCommaMark) == 0) return '.';
  if (has_point && separator_ == ',' && sure == 0) return std::nullopt;
  // Other columns overrule nothing: they are heard only on a number that would be refused.
  if (marks == 0 && !table_marks_) {
    table_marks_ = 0;
    for (std::size_t other = 0; other < columns(); ++other) *table_marks_ |= marks_in(other).sure;
  }
  if (marks == 0) marks = *table_marks_;
  if (marks != kPointMark && marks != kCommaMark) return std::nullopt;
  return marks == kPointMark ? '.' : ',';
}

std::optional<double> Table::number(std::size_t row, std::size_t column) const {
  const std::string_view text = cell(row, column);
  const NumberReadings readings = number_readings(text);
  if (!readings.any()) {
    if (is_missing_number(text)) return std::nullopt;
    fail("{}: {} is not a number. Correct it.", place(row, column), in_quotes(text));
  }
  if (!readings.ambiguous()) return readings.with_point ? readings.with_point : readings.with_comma;
  if (const auto mark = decimal_mark(column, text))
    return *mark == '.' ? readings.with_point : readings.with_comma;
  fail(
      "{}: {} could mean {} or {}, and its column does not say which. Write thousands without a "
      "separator, or decimals with a fourth digit.",
      place(row, column), in_quotes(text), *readings.with_point, *readings.with_comma);
}

std::string Table::label(std::size_t row, std::size_t column) const {
  const std::string_view text = cell(row, column);
  const bool doubtful = text.ends_with("000") && number_readings(text).ambiguous();
  return doubtful ? fmt::format("{}", *number(row, column)) : std::string(text);
}

std::string Table::place(std::size_t row) const {
  return fmt::format("{}, row {}", path_, row_number(row));
}

std::string Table::place(std::size_t row, std::size_t column) const {
  return fmt::format("{}, column {}", place(row), first_column_ + column + 1);
}

void throw_many_titles(const Table& table, std::size_t row) {
  fail("{}: more than {} rows stand above the header, which is the limit. Remove the titles and notes.",
       table.place(row), kMaxTitleRows);
}

std::size_t find_header(const Table& table, std::span<const std::string> expected) {
  std::set<std::string> wanted;
  for (const std::string& name : expected) wanted.insert(squeeze_without_unit(name));
  wanted.erase("");

  const auto names_in = [&](std::size_t row) {
    std::set<std::string> found;
    for (const std::string& cell : table.cells(row)) {
      if (const auto name = squeeze_without_unit(cell); wanted.contains(name)) found.insert(name);
    }
    return found.size();
  };
  const std::size_t end = std::min(table.rows(), kMaxTitleRows + 1);
  std::size_t most_filled = 0;
  std::size_t most_found = 0;
  std::size_t header = 0;
  for (std::size_t row = 0; row < end; ++row) {
    most_filled = std::max(most_filled, table.filled(row));
    if (const std::size_t found = names_in(row); found > most_found)
      std::tie(most_found, header) = std::pair(found, row);
  }
  if (most_found >= 2) return header;  // One name alone may be a title's, or a value.
  for (std::size_t row = end; row < table.rows() && most_filled < table.columns(); ++row) {
    if (table.filled(row) <= most_filled) continue;
    if (most_filled == 1 || names_in(row) > most_found) throw_many_titles(table, row);
    break;
  }

  header = 0;
  while (2 * table.filled(header) <= most_filled) ++header;
  // Notes and group names leave gaps, where the header below them has a name for each column.
  while (header + 2 < end && table.filled(header + 1) > table.filled(header) &&
         !has_numbers(table, header + 1) && has_numbers(table, header + 2)) {
    ++header;
  }
  return header;
}

}  // namespace mapacc
