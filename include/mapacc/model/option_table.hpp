#pragma once

#include <algorithm>

#include "mapacc/model/assessment.hpp"
#include "mapacc/model/options.hpp"

namespace mapacc {

/// The headings of help.
enum class OptionGroup {
  kReading,
  kClasses,
  kPolygons,
  kDesign,
  kSize,
  kVariants,
  kZones,
  kFigures,
  kOutput
};

enum class ValueKind {
  kText,
  kPath,        ///< Always a file.
  kPairs,       ///< "a=1,b=2", one of the choices, or a file.
  kTextOrPath,  ///< A file where there is one of that name.
};

/// What help, completion and parsing need to know of an option. Its functions that read a value throw a
/// UsageError that names the option and what it takes.
struct OptionInfo {
  std::string_view name;        ///< Without the dashes.
  std::string_view value_name;  ///< Empty for a flag.
  OptionGroup group = OptionGroup::kOutput;
  std::string_view help;
  ValueKind kind = ValueKind::kText;
  std::vector<std::string> choices;  ///< All that is allowed, or for pairs the words allowed in their place.
  bool repeats = false;
  char letter = 0;  ///< The short form, if any.

  /// Whether this value is read as the path of a file, which may be relative to a `folder` that ends in a
  /// separator.
  [[nodiscard]] bool names_file(std::string_view value, const std::string& folder = {}) const;
  /// Refuses a blank value: it is most often a script's unset variable, and would silently mean the default.
  void require(std::string_view value) const;
  /// The position of the value among the choices, in any letter case.
  [[nodiscard]] std::size_t choice(std::string_view value) const;
  [[nodiscard]] int whole(std::string_view value, int least, int most) const;
  /// The trimmed items between commas, none of which may be blank.
  [[nodiscard]] std::vector<std::string> list(std::string_view value) const;
  [[noreturn]] void reject(std::string_view value, std::string_view expected) const;
};

/// An option that is a member of Options, SampleOptions, ScoreOptions or ContinuousOptions.
template <class Owner>
struct OptionSpec : OptionInfo {
  std::function<void(const OptionInfo&, Owner&, std::string_view)> store;
  /// Its value as the command line would give it; empty where not set.
  std::function<std::string(const Owner&)> text;
  Input Owner::* input = nullptr;  ///< Its member, where that may be data in memory too.

  void set(Owner& options, std::string_view value) const {
    require(value);
    store(*this, options, value);
  }
};

/// Every member of one of those, in the order of help.
template <class Owner = Options>
std::span<const OptionSpec<Owner>> option_table();

/// Null where there is none of that name.
template <class Owner = Options>
const OptionSpec<Owner>* find_option(std::string_view name) {
  const auto table = option_table<Owner>();
  const auto found = std::ranges::find(table, name, &OptionInfo::name);
  return found == table.end() ? nullptr : &*found;
}

/// The options that differ from their defaults, by name.
template <class Owner = Options>
NamedValues options_set(const Owner& options) {
  const Owner defaults;
  NamedValues values;
  for (const OptionSpec<Owner>& option : option_table<Owner>()) {
    std::string text = option.text(options);
    if (text != option.text(defaults)) values.emplace_back(option.name, std::move(text));
  }
  return values;
}

/// The files that the options name, and the data that they hold.
std::vector<Input> option_inputs(const Options& options);

/// A list of PAIRS that reads back as these, whatever their text holds.
std::string pairs_text(const NamedValues& pairs);

}  // namespace mapacc
