#include "mapacc/report/latex.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mapacc/report/terminal.hpp"
#include "report/document/table_layout.hpp"
#include "report/latex/escape.hpp"

namespace mapacc {
namespace {

using LatexPanel = std::span<const ShownColumn>;

constexpr std::string_view kLatexOpening = R"(\documentclass[a4paper]{article}
\usepackage[margin=18mm]{geometry}
% A table needs only these, to be pasted into another document.
\usepackage{array,booktabs,float,graphicx,longtable}
)";

/// A little more than the width of a digit.
constexpr double kEmsPerLetter = 0.54;

std::string latex_heading(const ShownColumn& column) {
  const auto room =
      std::max(static_cast<std::size_t>(column.width), std::min(longest_word(column.title), kLongestWord));
  std::vector<std::string> lines = wrap(column.title, column.turned ? kTurnedLength : room);
  for (std::string& line : lines) line = latex_text(line);
  const bool left = column.turned || column.kind == ShownColumn::kText;
  const std::string text =
      lines.size() == 1 ? lines[0]
                        : fmt::format("\\shortstack[{}]{{{}}}", left ? 'l' : 'r', fmt::join(lines, "\\\\"));
  return column.turned ? "\\rotatebox{90}{" + text + "}" : text;
}

std::string latex_groups(LatexPanel panel) {
  std::string text, rules;
  for (std::size_t at = 0, count = 0; at < panel.size(); at += count) {
    count = first_group(panel.subspan(at)).size();
    text += " &";
    if (panel[at].group.empty()) continue;
    text += fmt::format(" \\multicolumn{{{}}}{{c}}{{{}}}", count, latex_text(panel[at].group));
    rules += fmt::format("\\cmidrule(lr){{{}-{}}}", at + 2, at + 1 + count);
  }
  return text + " \\\\\n" + rules + '\n';
}

std::string latex_head(const doc::Table& table, LatexPanel panel) {
  std::string text = "\\toprule\n";
  if (!has_titles(panel)) return text;
  if (has_groups(panel)) text += latex_groups(panel);
  text += latex_text(table.row_heading);
  for (const ShownColumn& column : panel) text += " & " + latex_heading(column);
  return text + " \\\\\n\\midrule\n";
}

std::string latex_cell(const doc::Row& row, const ShownColumn& column) {
  std::string text = latex_text(cell_text(row, column));
  for (std::size_t at = 0;
       column.kind != ShownColumn::kText && (at = text.find('-', at)) != std::string::npos; at += 3)
    text.replace(at, 1, text == "-" ? "--" : "$-$");
  return text;
}

std::string latex_rows(const doc::Table& table, LatexPanel panel) {
  std::string text;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    if (i == table.body_rows()) text += "\\midrule\n";
    // A rule would take a bracket for its trimming.
    text += (table.rows[i].label.starts_with('(') ? "{}" : "") + latex_text(table.rows[i].label);
    for (const ShownColumn& column : panel) text += " & " + latex_cell(table.rows[i], column);
    text += " \\\\\n";
  }
  return text + "\\bottomrule\n";
}

/// Whether it may be too tall for a page.
bool is_long(const doc::Table& table, const TypesetTable& layout) {
  constexpr std::size_t kMostLines = 36;
  std::size_t lines = 0;
  for (const doc::Row& row : table.rows) {
    double most = typeset_width(row.label) / std::max(layout.label_width, 1.0);
    for (const ShownColumn& column : layout.columns)
      most = std::max(most, typeset_width(cell_text(row, column)) / std::max(column.width, 1.0));
    lines += static_cast<std::size_t>(std::ceil(most));
  }
  return lines > kMostLines;
}

/// Columns of text take what the panel leaves of the page, and wrap only where that is too little.
std::string column_kinds(const doc::Table& table, double label_width, LatexPanel panel) {
  double spare = std::max(0.0, kPaperWidth - label_width - width_with_gaps(panel));
  const auto text_column = [&](double width, auto text_of) {
    double widest = 0;
    for (const doc::Row& row : table.rows) widest = std::max(widest, typeset_width(text_of(row)));
    const double more = std::clamp(widest - width, 0.0, spare);
    spare -= more;
    return more >= widest - width ? "l"
                                  : fmt::format(">{{\\raggedright\\arraybackslash}}p{{{:.1f}em}}",
                                                kEmsPerLetter * (width + more));
  };
  std::string kinds = text_column(label_width, [](const doc::Row& row) { return row.label; });
  for (const ShownColumn& column : panel) {
    const auto text_of = [&](const doc::Row& row) { return cell_text(row, column); };
    kinds += column.kind == ShownColumn::kText ? text_column(column.width, text_of) : "r";
  }
  return kinds;
}

struct LatexBlock {
  std::string operator()(const doc::Paragraph& paragraph) const { return latex_text(paragraph.text) + '\n'; }

  std::string operator()(const doc::List& list) const {
    std::string text;
    for (const std::string& item : list.items) text += "\\item " + latex_text(item) + '\n';
    return text.empty() ? text : "\\begin{itemize}\n" + text + "\\end{itemize}\n";
  }

  std::string operator()(const doc::Command& command) const {
    return "{\\raggedright\\ttfamily " + latex_text(command.line) + "\\par}\n";
  }

  std::string operator()(const doc::Table& table) const {
    constexpr std::string_view kLook = "\\small\\setlength{\\tabcolsep}{4pt}";
    const TypesetTable layout(table, kPaperWidth);
    const bool long_table = is_long(table, layout);
    std::string text;
    for (const LatexPanel panel : layout.panels()) {
      const std::string kinds = column_kinds(table, layout.label_width, panel);
      const std::string title = latex_text(caption) + (text.empty() ? "" : " (continued)");
      const std::string head = latex_head(table, panel), rows = latex_rows(table, panel);
      text += long_table ? fmt::format(
                               "{{{0}\n\\begin{{longtable}}{{@{{}}{1}@{{}}}}\n\\caption{{{2}}}\\\\\n{3}"
                               "\\endfirsthead\n{3}\\endhead\n{4}\\end{{longtable}}}}\n",
                               kLook, kinds, title, head, rows)
                         : fmt::format(
                               "\\begin{{table}}[H]\n\\centering{}\n\\caption{{{}}}\\smallskip\n\\begin{{"
                               "tabular}}{{@{{}}{}@{{}}}}\n{}{}\\end{{tabular}}\n\\end{{table}}\n",
                               kLook, title, kinds, head, rows);
    }
    return text;
  }

  std::string operator()(const auto& /*drawing*/) const { return {}; }

  std::string_view caption;
};

}  // namespace

std::string to_latex(const doc::Document& document) {
  std::string body =
      "\\section*{" + latex_text(document.title) + "}\n\n" + latex_text(document.finding) + '\n';
  for (const doc::Section& section : document.sections) {
    // A section that opens with a table has its title in the caption.
    const auto first = std::ranges::find_if_not(section.blocks, doc::is_drawing);
    if (first != section.blocks.end() && !section.title.empty() &&
        !std::holds_alternative<doc::Table>(*first))
      body += "\n\\subsection*{" + latex_text(section.title) + "}\n";
    const LatexBlock writer{section.title.empty() ? document.title : section.title};
    for (const doc::Block& block : section.blocks) {
      if (!is_drawing(block)) body += '\n' + std::visit(writer, block);
    }
  }
  return fmt::format(
      "{}{}\\setlength{{\\parindent}}{{0pt}}\\setlength{{\\parskip}}{{6pt}}\\sloppy\n\n\\begin{{document}}"
      "\n\n{}\n\\end{{document}}\n",
      kLatexOpening, latex_fonts(body), body);
}

}  // namespace mapacc
