#include "mapacc/report/markdown.hpp"

#include <algorithm>

#include "mapacc/model/text.hpp"
#include "mapacc/report/terminal.hpp"
#include "report/document/table_columns.hpp"

namespace mapacc {
namespace {

/// Text that stays text within a line, also where a site expands templates, formulas or bare links.
std::string inline_markdown(std::string_view raw) {
  const std::string clean = printable(raw);
  std::string text;
  for (std::size_t i = 0; i < clean.size(); ++i) {
    const std::string_view rest = std::string_view(clean).substr(i);
    const bool link =
        rest.starts_with("://") ||
        (rest[0] == '.' && fold(text.substr(std::max<std::size_t>(text.size(), 3) - 3)) == "www");
    if (link || std::string_view("\\`*_[]<>|~&#${}@").find(rest[0]) != std::string_view::npos) text += '\\';
    text += rest[0];
  }
  return text;
}

/// The same at the start of a line, where "- " and "1. " would begin a list.
std::string line_markdown(std::string_view raw) {
  std::string text = inline_markdown(trim(raw));
  const std::size_t first = text.find_first_not_of("0123456789");
  const std::string_view marks = first == 0 ? "-+=" : ".)";
  if (first != std::string::npos && marks.find(text[first]) != std::string_view::npos)
    text.insert(first, "\\");
  return text;
}

struct MarkdownBlock {
  std::string operator()(const doc::Paragraph& paragraph) const {
    return line_markdown(paragraph.text) + '\n';
  }

  std::string operator()(const doc::List& list) const {
    std::string text;
    for (const std::string& item : list.items) text += "- " + line_markdown(item) + '\n';
    return text;
  }

  std::string operator()(const doc::Command& command) const {
    // A line that starts with a word cannot close the fence.
    return "```sh\n" + printable(command.line) + "\n```\n";
  }

  std::string operator()(const doc::Table& table) const {
    const std::vector<ShownColumn> columns = shown_columns(table);
    std::string text = "| " + inline_markdown(table.row_heading) + " |";
    std::string rule = "|---|";
    for (const ShownColumn& column : columns) {
      text += ' ' + inline_markdown(column.kind == ShownColumn::kLimits ? column.title : full_title(column)) +
              " |";
      rule += column.kind == ShownColumn::kText ? "---|" : "--:|";
    }
    text += '\n' + rule + '\n';
    for (const doc::Row& row : table.rows) {
      text += "| " + inline_markdown(row.label) + " |";
      for (const ShownColumn& column : columns) text += ' ' + inline_markdown(cell_text(row, column)) + " |";
      text += '\n';
    }
    return text;
  }

  std::string operator()(const auto& /*drawing*/) const { return {}; }
};

}  // namespace

std::string to_markdown(const doc::Document& document) {
  std::string text = "# " + inline_markdown(document.title) + '\n';
  if (!document.finding.empty()) text += '\n' + line_markdown(document.finding) + '\n';
  for (const doc::Section& section : document.sections) {
    if (section.only_draws()) continue;
    if (!section.title.empty()) text += "\n## " + inline_markdown(section.title) + '\n';
    for (const doc::Block& block : section.blocks) {
      if (!is_drawing(block)) text += '\n' + std::visit(MarkdownBlock(), block);
    }
  }
  return text;
}

}  // namespace mapacc
