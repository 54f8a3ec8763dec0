#include "mapacc/report/text.hpp"

#include "model/text.hpp"
#include "report/terminal.hpp"
#include "report/text_table.hpp"

namespace mapacc {
namespace {

std::string underlined(std::string_view title, char rule) {
  const std::string line = printable(title);
  return line + '\n' + std::string(std::min(display_width(line), kProseWidth), rule) + '\n';
}

std::string block_text(const doc::Paragraph& paragraph) {
  std::string text;
  for (const std::string& line : wrap(paragraph.text, kProseWidth)) text += line + '\n';
  return text;
}

std::string block_text(const doc::Table& table) {
  return table_text(table);
}

}  // namespace

std::string to_text(const doc::Document& document) {
  std::string text = underlined(document.title, '=');
  for (const doc::Section& section : document.sections) {
    text += '\n';
    if (!section.title.empty()) text += underlined(section.title, '-');
    for (const auto& block : section.blocks) {
      if (&block != &section.blocks.front()) text += '\n';
      text += std::visit([](const auto& content) { return block_text(content); }, block);
    }
  }
  return text;
}

}  // namespace mapacc
