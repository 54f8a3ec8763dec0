#include "report/html/element.hpp"

#include <cmath>

#include <fmt/format.h>

#include "mapacc/report/terminal.hpp"

namespace mapacc::html {

Attribute::Attribute(const char* attribute_name, double number)
    : name(attribute_name), value(fmt::format("{:g}", std::round(number * 10) / 10)) {}

Element Element::add(const char* tag, std::initializer_list<Attribute> attributes, std::string_view text) {
  Element child(node_.append_child(tag));
  for (const Attribute& attribute : attributes) child.set(attribute);
  child.add_text(text);  // Even if empty: HTML does not take <td/> for a closed element.
  return child;
}

void Element::add_text(std::string_view text) {
  node_.append_child(pugi::node_pcdata).set_value(printable(text).c_str());
}

void Element::set(const Attribute& attribute) {
  if (!attribute.value.empty()) node_.append_attribute(attribute.name) = printable(attribute.value).c_str();
}

}  // namespace mapacc::html
