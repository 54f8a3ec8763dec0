#include "report/latex/escape.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <utf8proc.h>

#include "mapacc/report/terminal.hpp"
#include "report/document/table_layout.hpp"

namespace mapacc {
namespace {

std::string escaped(std::string_view word) {
  static const std::map<char, std::string_view> names{
      {'\\', "backslash"}, {'~', "asciitilde"}, {'^', "asciicircum"}, {'<', "less"},
      {'>', "greater"},    {'|', "bar"},        {'"', "quotedbl"},    {'`', "asciigrave"}};
  std::string text;
  for (std::size_t i = 0; i < word.size(); ++i) {
    const char c = word[i];
    const auto among = [c](std::string_view letters) { return letters.find(c) != std::string_view::npos; };
    if (names.contains(c)) {
      text += fmt::format("\\text{}{{}}", names.at(c));
    } else if (among("[]*") || (among("-',") && i > 0 && word[i - 1] == c)) {
      // These would be an argument of the command before them, or a ligature.
      text += fmt::format("{}{{{}}}", among("[]*") ? "" : "\\kern0pt", c);
    } else {
      text.append(among("{}$&#_%") ? "\\" : "").push_back(c);
    }
  }
  return text;
}

/// The characters beyond ASCII, by their code points.
std::map<int, std::string_view> wide_characters(std::string_view text) {
  std::map<int, std::string_view> found;
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto* start = reinterpret_cast<const utf8proc_uint8_t*>(&text.front());
    const auto size = std::max<utf8proc_ssize_t>(1, utf8proc_iterate(start, std::ssize(text), &code));
    if (code > 0x7f) found[code] = text.substr(0, size);
    text.remove_prefix(size);
  }
  return found;
}

/// The main encoding becomes one that lacks a few Latin letters.
constexpr std::string_view kCyrillicFonts = R"(  \IfFileExists{t2aenc.def}{\usepackage[T1,T2A]{fontenc}}{}
  \newcommand\latinletter[1]{\ifx#1\relax\else\DeclareTextSymbolDefault{#1}{T1}\expandafter\latinletter\fi}
  \latinletter\th\TH\dh\DH\ng\NG\dj\DJ\guilsinglleft\guilsinglright\quotesinglbase\relax
)";

constexpr std::string_view kMissingLetters =
    R"(  % A letter that pdfLaTeX has no font for is printed as ?, with a warning.
  \newcommand\orquery[2]{\ifcsname u8:\detokenize{#1}\endcsname\else
    \DeclareUnicodeCharacter{#2}{?}\PackageWarningNoLine{mapacc}{No font for U+#2: use XeLaTeX}\fi}
)";

}  // namespace

std::string latex_text(std::string_view raw) {
  constexpr std::size_t kPiece = 24;
  const std::string clean = printable(raw);
  std::string text;
  for (std::size_t begin = 0, end = 0; begin < clean.size(); begin = end + 1) {
    end = std::min(clean.find(' ', begin), clean.size());
    const std::string word = clean.substr(begin, end - begin);
    const char* gap = begin > 0 ? " " : "";
    for (const std::string& piece :
         longest_word(word) > kLongestWord ? wrap(word, kPiece) : std::vector{word})
      text.append(std::exchange(gap, "\\allowbreak{}")).append(escaped(piece));
  }
  return text;
}

std::string latex_fonts(std::string_view body) {
  const std::map<int, std::string_view> characters = wide_characters(body);
  std::string text = "\\usepackage{iftex}\n\\ifPDFTeX\n  \\usepackage[T1]{fontenc}\n";
  if (characters.lower_bound(0x400) != characters.lower_bound(0x500)) text += kCyrillicFonts;
  if (!characters.empty()) text += kMissingLetters;
  for (const auto& [code, character] : characters)
    text += fmt::format("  \\orquery{{{}}}{{{:04X}}}\n", character, code);
  return text +
         "\\else\n  \\usepackage{fontspec}\\tracinglostchars=2\n  % \\setmainfont{a font that has the "
         "letters of your "
         "names}\n\\fi\n";
}

}  // namespace mapacc
