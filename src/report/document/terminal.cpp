#include "mapacc/report/terminal.hpp"

#include <algorithm>

#include <utf8proc.h>

#include "mapacc/model/text.hpp"

namespace mapacc {
namespace {

struct Character {
  utf8proc_int32_t code = -1;  ///< Negative for a byte that is not UTF-8.
  std::string_view bytes;
};

Character take_character(std::string_view& text) {
  Character character;
  const auto* start = reinterpret_cast<const utf8proc_uint8_t*>(&text.front());
  const auto size = utf8proc_iterate(start, static_cast<utf8proc_ssize_t>(text.size()), &character.code);
  character.bytes = text.substr(0, size > 0 ? size : 1);
  text.remove_prefix(character.bytes.size());
  return character;
}

bool is_line_space(utf8proc_int32_t code) {
  return (code >= '\t' && code <= '\r') || code == 0x2028 || code == 0x2029;
}

bool is_direction_override(utf8proc_int32_t code) {
  return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

std::string padding_for(std::string_view text, std::size_t width) {
  return std::string(width - std::min(width, display_width(text)), ' ');
}

double letter_width(const Character& character) {
  const auto among = [&](std::string_view letters) {
    return letters.find(character.bytes) != std::string_view::npos;
  };
  if (character.code >= '0' && character.code <= '9') return 1;
  if (among(" .,:;'()-/fijlrt")) return 0.6;
  if (among("%@MWmwЖФШЩЮжфшщю")) return 1.55;
  const auto columns = static_cast<double>(display_width(character.bytes));
  return character.code > 0 && utf8proc_category(character.code) == UTF8PROC_CATEGORY_LU ? 1.3 * columns
                                                                                         : columns;
}

/// Takes from the end of a full line what is to start the next.
std::string take_last_word(std::string& line) {
  const std::size_t space = line.rfind(' ');
  const std::size_t gap = space != std::string::npos ? space : line.rfind('/');
  if (gap == std::string::npos || gap == 0) return {};
  std::string word = line.substr(gap + 1);
  line.erase(gap == space ? gap : gap + 1);
  return word;
}

}  // namespace

std::string printable(std::string_view text) {
  constexpr std::string_view kReplacement = "\xEF\xBF\xBD";
  std::string result;
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    if (is_line_space(code)) {
      result += ' ';
    } else if (code < 0 || utf8proc_category(code) == UTF8PROC_CATEGORY_CC || is_direction_override(code)) {
      result += kReplacement;
    } else {
      result += bytes;
    }
  }
  return result;
}

std::vector<std::string> wrap(std::string_view text, std::size_t width) {
  const std::string clean = printable(text);
  std::vector<std::string> lines(1);
  std::size_t used = 0;
  for (std::string_view rest = clean; !rest.empty();) {
    const std::string_view character = take_character(rest).bytes;
    const std::size_t columns = display_width(character);
    if (used > 0 && used + columns > width) {
      std::string carried = character == " " ? "" : take_last_word(lines.back());
      used = display_width(carried);
      lines.push_back(std::move(carried));
    }
    if (used == 0 && character == " ") continue;
    lines.back() += character;
    used += columns;
  }
  return lines;
}

double typeset_width(std::string_view text) {
  double width = 0;
  while (!text.empty()) width += letter_width(take_character(text));
  return width;
}

std::string align_left(std::string_view text, std::size_t width) {
  return std::string(text) + padding_for(text, width);
}

std::string align_right(std::string_view text, std::size_t width) {
  return padding_for(text, width).append(text);
}

}  // namespace mapacc
