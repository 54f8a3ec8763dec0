// Delimited text. GDAL's splitter is not used: it gives no row numbers, and at a stray quote it joins rows in
// silence.

#include <algorithm>

#include "base/message.hpp"
#include "io/table/table.hpp"
#include "mapacc/model/error.hpp"
#include "mapacc/model/text.hpp"

namespace mapacc {
namespace {

bool is_line_end(char c) {
  return c == '\n' || c == '\r';
}

std::string_view first_line(std::string_view text) {
  return text.substr(0, std::ranges::find_if(text, is_line_end) - text.begin());
}

/// Whether each comma could be a decimal one.
bool has_only_commas_in_numbers(std::string_view line) {
  const auto is_digit = [&](std::size_t i) { return i < line.size() && line[i] >= '0' && line[i] <= '9'; };
  for (std::size_t i = line.find(','); i != std::string_view::npos; i = line.find(',', i + 1)) {
    if (i == 0 || !is_digit(i - 1) || !is_digit(i + 1)) return false;
  }
  return true;
}

/// The first lines that hold anything, with each quoted stretch cut down to a letter.
std::vector<std::string> sample_lines(std::string_view text) {
  std::vector<std::string> lines(1);
  bool quoted = false;
  for (const char c : text.substr(0, kMebibyte)) {
    if (c == '"') quoted = !quoted;
    if (quoted) continue;
    if (!is_line_end(c)) {
      lines.back() += c;
    } else if (trim(lines.back()).empty()) {
      lines.back().clear();
    } else {
      if (lines.size() == 4 * kMaxTitleRows) break;
      lines.emplace_back();
    }
  }
  return lines;
}

/// The separator that most lines have. The rarer a character is within cells, the earlier it wins a tie.
char find_separator(std::string_view text) {
  const std::vector<std::string> lines = sample_lines(text);
  const auto votes = [&](char separator) {
    return std::ranges::count_if(lines, [&](std::string_view line) {
      const bool has_rival = line.find_first_of(";\t") != std::string_view::npos;
      if (separator == ',' && has_rival && has_only_commas_in_numbers(line)) return false;
      return (separator == ' ' ? trim(line) : line).find(separator) != std::string_view::npos;
    });
  };
  const char best = std::ranges::max({'\t', ';', ',', '|', '='}, {}, votes);
  // Titles and names have spaces too, so spaces must win clearly.
  const bool best_ends_table =
      std::ranges::any_of(std::span(lines).last(std::min<std::size_t>(lines.size(), 2)),
                          [&](const auto& line) { return line.find(best) != line.npos; });
  if (!best_ends_table && votes(' ') > 2 * votes(best)) return ' ';
  return votes(best) > 0 ? best : ',';
}

class Splitter {
 public:
  Splitter(std::string_view text, char separator, Table& table)
      : rest_(text), separator_(separator), table_(table) {}

  void skip_row() {
    rest_.remove_prefix(first_line(rest_).size());
    skip_line_end();
  }

  void read_rows() {
    while (!rest_.empty()) {
      if (rest_.starts_with("```")) {  // The fence around a table copied from Markdown.
        skip_row();
        continue;
      }
      const std::size_t row = line_;
      do {
        skip_blanks();
        table_.add_cell(rest_.starts_with('"') ? quoted_cell() : plain_cell(), row);
      } while (skip_separator());
      table_.end_row(row);
      skip_line_end();
    }
  }

 private:
  [[nodiscard]] bool ends_cell(char c) const {
    return c == separator_ || is_line_end(c) || (separator_ == ' ' && c == '\t');
  }

  void skip_blanks() {
    while (rest_.starts_with(' ') || (rest_.starts_with('\t') && separator_ != '\t')) rest_.remove_prefix(1);
  }

  bool skip_separator() {
    if (rest_.empty() || is_line_end(rest_.front())) return false;
    if (separator_ != ' ') rest_.remove_prefix(1);
    return true;
  }

  void skip_line_end() {
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    ++line_;
  }

  std::string_view plain_cell() {
    std::size_t size = 0;
    while (size < rest_.size() && !ends_cell(rest_[size])) ++size;
    const std::string_view cell = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return cell;
  }

  std::string_view quoted_cell() {
    unquoted_.clear();
    while (true) {
      const std::size_t close = rest_.find('"', 1);
      if (close == std::string_view::npos) throw_unbalanced();
      unquoted_ += rest_.substr(1, close - 1);
      rest_.remove_prefix(close + 1);
      if (!rest_.starts_with('"')) break;
      unquoted_ += '"';
    }
    if (separator_ != ' ') skip_blanks();
    if (!rest_.empty() && !ends_cell(rest_.front())) throw_unbalanced();
    line_ += std::ranges::count(unquoted_, '\n');
    return unquoted_;
  }

  [[noreturn]] void throw_unbalanced() const {
    fail(
        "{}, row {}: a cell opens with a quote (\") and does not end with one. Close the quote or remove it; "
        "within quotes, write a quote twice.",
        table_.path(), line_);
  }

  std::string_view rest_;
  char separator_;
  Table& table_;
  std::size_t line_ = 1;
  std::string unquoted_;
};

/// The separator of a first line such as "sep=;", which Excel obeys.
std::optional<char> declared_separator(std::string_view text) {
  if (text.starts_with('"')) text.remove_prefix(1);
  const std::string_view line = first_line(text);
  if (line.size() < 5 || line.size() > 6 || fold(line.substr(0, 4)) != "sep=") return std::nullopt;
  return std::string_view("\t;,|: ").find(line[4]) != std::string_view::npos ? std::optional(line[4])
                                                                             : std::nullopt;
}

}  // namespace

Table parse_table(std::string_view text, const std::string& path, std::optional<char> separator) {
  const std::optional<char> declared = declared_separator(text);
  if (!separator) separator = declared ? *declared : find_separator(text);
  Table table(path, separator);
  const std::size_t lines = std::ranges::count(text, '\n') + 1;
  table.reserve(text.size(), lines, lines + std::ranges::count(text, *separator));
  Splitter splitter(text, *separator, table);
  if (declared) splitter.skip_row();
  splitter.read_rows();
  return table;
}

}  // namespace mapacc
