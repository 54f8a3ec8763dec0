#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace mapacc {

/// The width that prose is wrapped to.
inline constexpr std::size_t kProseWidth = 80;

/// Valid UTF-8 on one line, with nothing in it that a terminal would obey or that would reorder what follows.
std::string printable(std::string_view text);

/// Printable lines of at most `width` columns, at least one. Only a word longer than a line is broken, after
/// a slash if it has one.
std::vector<std::string> wrap(std::string_view text, std::size_t width);

/// About how many digits would be as wide as the text in proportional type, erring on the wide side.
double typeset_width(std::string_view text);

std::string align_left(std::string_view text, std::size_t width);
std::string align_right(std::string_view text, std::size_t width);

}  // namespace mapacc
