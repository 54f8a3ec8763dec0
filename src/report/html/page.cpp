#include <algorithm>
#include <optional>
#include <sstream>
#include <stdexcept>

#include <fmt/format.h>

#include "embedded/copy.js.hpp"
#include "embedded/page.css.hpp"
#include "embedded/page.html.hpp"
#include "embedded/save.js.hpp"
#include "embedded/sort.js.hpp"
#include "mapacc/report/html.hpp"
#include "report/html/blocks.hpp"

namespace mapacc::html {
namespace {

/// Style sheets and scripts must not be escaped. Within comments, the marks of a CDATA section do no harm.
void embed_code(pugi::xml_node element, std::string_view code) {
  element.append_child(pugi::node_pcdata).set_value("/*");
  element.append_child(pugi::node_cdata).set_value(fmt::format("*/\n{}/*", code).c_str());
  element.append_child(pugi::node_pcdata).set_value("*/");
}

/// Draws the blocks of one section. Plots and pictures that follow each other stand side by side.
class SectionWriter {
 public:
  SectionWriter(Element element, const doc::Section& section) : element_(element) {
    constexpr int kMostLargePlots = 6;
    const auto is_plot = [](const doc::Block& block) { return std::holds_alternative<doc::Plot>(block); };
    small_plots_ = std::ranges::count_if(section.blocks, is_plot) > kMostLargePlots;
  }

  void operator()(const doc::Paragraph& paragraph) { below().add("p", paragraph.text); }
  void operator()(const doc::Command& command) { below().add("pre", command.line); }
  void operator()(const doc::Table& table) { draw(below(), table); }
  void operator()(const doc::IntervalChart& chart) { draw(below(), chart); }
  void operator()(const doc::Picture& picture) { draw(beside(), picture); }

  void operator()(const doc::List& list) {
    Element items = below().add("ul");
    for (const std::string& item : list.items) items.add("li", item);
  }

  void operator()(const doc::Plot& plot) {
    if (small_plots_ && !panels_) draw_shared_key(element_, plot);
    draw(beside(), plot, small_plots_);
  }

 private:
  Element below() {
    panels_.reset();
    return element_;
  }

  Element beside() {
    if (!panels_) panels_ = element_.add("div", {{"class", small_plots_ ? "panels many" : "panels"}});
    return *panels_;
  }

  Element element_;
  std::optional<Element> panels_;
  bool small_plots_;
};

}  // namespace
}  // namespace mapacc::html

namespace mapacc {

std::string to_html(const doc::Document& document) {
  pugi::xml_document page;
  if (!page.load_buffer(embedded::kPageHtml.data(), embedded::kPageHtml.size(),
                        pugi::parse_default | pugi::parse_doctype | pugi::parse_ws_pcdata)) {
    throw std::logic_error("the template of the page is not well-formed");
  }
  const auto slot = [&](std::string_view tag) {
    return page.find_node([&](pugi::xml_node node) { return node.name() == tag; });
  };
  html::embed_code(slot("style"), embedded::kPageCss);
  html::embed_code(slot("script"),
                   fmt::format("{}{}{}", embedded::kSortJs, embedded::kCopyJs, embedded::kSaveJs));
  html::Element(slot("title")).add_text(document.title);
  html::Element(slot("h1")).add_text(document.title);
  if (!document.finding.empty())
    html::Element(slot("header")).add("p", {{"class", "finding"}}, document.finding);
  html::Element body(slot("main"));
  body.add_text("");
  for (const doc::Section& section : document.sections) {
    if (section.blocks.empty()) continue;
    html::Element element = body.add("section", {{"class", section.warns ? "warning" : ""}});
    if (!section.title.empty()) element.add("h2", section.title);
    html::SectionWriter writer(element, section);
    for (const doc::Block& block : section.blocks) std::visit(writer, block);
  }
  std::ostringstream text;
  page.save(text, "", pugi::format_raw | pugi::format_no_declaration);
  return std::move(text).str() + '\n';
}

}  // namespace mapacc
