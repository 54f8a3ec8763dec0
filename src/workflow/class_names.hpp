#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "mapacc/model/legend.hpp"
#include "mapacc/model/options.hpp"

namespace mapacc {

/// What makes a class one class: its code, or its folded text where it has none.
using ClassKey = std::variant<Code, std::string>;

/// The code that a text spells, or else its folded form.
ClassKey key_of(std::string_view text);

inline bool has_code(const ClassKey& key) {
  return std::holds_alternative<Code>(key);
}

inline std::string text_of(const ClassKey& key) {
  return has_code(key) ? std::to_string(std::get<Code>(key)) : std::get<std::string>(key);
}

/// Whether a class has a code that programs commonly fill unlabelled ground with.
bool is_fill_value(const ClassKey& key);

/// Names and colours by class.
class ClassNames {
 public:
  ClassNames() = default;
  explicit ClassNames(const Legend& legend);

  /// Fills in the name and the colour, each unless the class has one.
  void offer(const ClassKey& key, const LegendEntry& entry);

  [[nodiscard]] const std::map<ClassKey, LegendEntry>& entries() const { return entries_; }
  [[nodiscard]] LegendEntry operator[](const ClassKey& key) const;
  /// The classes with this name, in any letter case.
  [[nodiscard]] std::vector<ClassKey> called(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::map<ClassKey, LegendEntry> entries_;
  std::multimap<std::string, ClassKey> by_name_;
};

/// A raster's own legend, with --legend laid over it.
Legend legend_with_option(Legend own, const Options& options);

/// " Did you mean a or b?", or a list of the candidates, or nothing where there are none.
std::string suggest(std::string_view word, std::span<const std::string> candidates);

}  // namespace mapacc
