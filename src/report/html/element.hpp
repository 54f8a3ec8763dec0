#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include <pugixml.hpp>

namespace mapacc::html {

struct Attribute {
  Attribute(const char* attribute_name, std::string_view text) : name(attribute_name), value(text) {}
  /// For a coordinate.
  Attribute(const char* attribute_name, double number);

  const char* name;
  std::string value;
};

/// A place in the page. Markup is only ever built as a tree, so no text can become any.
class Element {
 public:
  explicit Element(pugi::xml_node node) : node_(node) {}

  /// Appends a child, and gives it. Attributes without a value are left out.
  Element add(const char* tag, std::initializer_list<Attribute> attributes = {}, std::string_view text = {});
  Element add(const char* tag, std::string_view text) { return add(tag, {}, text); }
  void add_text(std::string_view text);
  /// A place where a line may break.
  void add_break() { node_.append_child("wbr"); }
  void set(const Attribute& attribute);

 private:
  pugi::xml_node node_;
};

}  // namespace mapacc::html
