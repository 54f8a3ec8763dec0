#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mapacc/model/input.hpp"
#include "mapacc/model/option_table.hpp"
#include "mapacc/model/options.hpp"
#include "mapacc/report/formats.hpp"

namespace mapacc::cli {

struct Command;
class Outputs;

struct Destination {
  std::string path;  ///< Empty for standard output.
  const ReportFormat* format = nullptr;
};

/// Throws UsageError where there is none.
const ReportFormat& format_named(std::string_view name);

/// What a command is asked to do. Making one opens no file, and throws UsageError for a mistake.
struct Request {
  const Command* command = nullptr;
  std::string line;      ///< Of a command line: quoted, so that it can be pasted into a shell.
  bool returns = false;  ///< The caller takes the whole report, so nothing is printed or written ahead.
  bool picture = false;  ///< It may make a page of that later, which is to show the map.

  std::vector<Input> operands;
  Options options;
  /// The values of the options that are not members of Options, by name. A flag has one empty value.
  std::map<std::string_view, std::vector<Input>> extra;
  int threads = 0;
  std::vector<std::string> inputs;  ///< Every file that an operand or an option names.

  std::vector<Destination> destinations;
  std::vector<std::string> layers;  ///< The outputs for the command's vector layer.
  Outputs* outputs = nullptr;       ///< For a command that writes as it goes.

  void add_operand(const Input& operand);
  /// `value` is the option's text or, where it takes a file, perhaps data in memory.
  void add(const OptionInfo& option, Input value);
  /// These two come after all is added.
  void check_operands() const;
  void choose_destinations();

  [[nodiscard]] bool has(std::string_view name) const { return extra.contains(name); }
  /// The values of one of those; none where it was not given.
  [[nodiscard]] std::span<const Input> values(std::string_view name) const {
    return has(name) ? std::span(extra.at(name)) : std::span<const Input>();
  }
  /// The same as one input, which is empty for none.
  [[nodiscard]] Input files(std::string_view name) const { return Input::joined(values(name)); }
  [[nodiscard]] std::string value(std::string_view name) const { return files(name).name; }
  /// The operands from that position on, as one input.
  [[nodiscard]] Input files_from(std::size_t operand) const {
    return Input::joined(std::span(operands).subspan(operand));
  }
};

template <class Owner>
void set_option(const OptionSpec<Owner>& option, Owner& options, const Input& value) {
  option.set(options, value.name);
  if (option.input != nullptr) options.*option.input = value;
}

/// The options of another table than that of Options, as the request has them.
template <class Owner>
Owner options_from(const Request& request) {
  Owner options;
  for (const OptionSpec<Owner>& option : option_table<Owner>()) {
    for (const Input& value : request.values(option.name)) set_option(option, options, value);
  }
  return options;
}

}  // namespace mapacc::cli
