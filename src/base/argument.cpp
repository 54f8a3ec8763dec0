#include "mapacc/model/argument.hpp"

namespace mapacc {

#ifdef _WIN32
std::string as_argument(std::string_view word) {
  constexpr std::string_view kPlain =
      R"(abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/\*?)";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string_view::npos) return std::string(word);
  // For the C library, which splits the line: backslashes count only before a quote.
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') quoted.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    quoted += letter == '\n' || letter == '\r' ? ' ' : letter;  // A line can hold neither.
  }
  quoted.append(backslashes, '\\') += '"';
  if (word.find_first_of("\"%") == std::string_view::npos) return quoted;
  // The prompt knows no quote within quotes, and finds variables there, so it is shown no quotes.
  std::string escaped;
  for (const char letter : quoted) {
    if (std::string_view("\"%^&|<>()").find(letter) != std::string_view::npos) escaped += '^';
    escaped += letter;
  }
  return escaped;
}
#else
std::string as_argument(std::string_view word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
  if (!word.empty() && word[0] != '=' && word.find_first_not_of(kPlain) == std::string_view::npos)
    return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + "'";
}
#endif

}  // namespace mapacc
