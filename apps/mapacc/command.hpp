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
#include "mapacc/report/report.hpp"

namespace mapacc::cli {

class Outputs;

/// What a command is asked to do.
struct Request {
  std::vector<std::string> operands;
  Options options;
  /// The values of the options that are not members of Options, by name. A flag has one empty value.
  std::map<std::string_view, std::vector<std::string>> extra;
  Outputs* outputs = nullptr;  ///< For a command that writes as it goes.

  [[nodiscard]] bool has(std::string_view name) const { return extra.contains(name); }
  /// The value of one of those; empty where it was not given.
  [[nodiscard]] std::string value(std::string_view name) const { return has(name) ? extra.at(name)[0] : ""; }
  /// The files of an option that may be repeated, as one input; empty where it was not given.
  [[nodiscard]] Input files(std::string_view name) const {
    return has(name) ? Input::joined(extra.at(name)) : Input();
  }
  /// The same for the operands from that position on.
  [[nodiscard]] Input files_from(std::size_t operand) const {
    return Input::joined(std::span(operands).subspan(operand));
  }
};

/// The names in a list with spaces between them.
std::vector<std::string_view> shared_options(std::string_view names);

/// The entries of another table than that of Options, for a command to have as its own.
template <class Owner>
std::vector<OptionInfo> own_options() {
  return {option_table<Owner>().begin(), option_table<Owner>().end()};
}

/// Those options, as the request has them.
template <class Owner>
Owner options_from(const Request& request) {
  Owner options;
  for (const OptionSpec<Owner>& option : option_table<Owner>()) {
    if (!request.has(option.name)) continue;
    for (const std::string& value : request.extra.at(option.name)) option.set(options, value);
  }
  return options;
}

/// An input file that is given by position.
struct Operand {
  std::string_view name;
  std::string_view help;
  bool repeats = false;   ///< Only the last may.
  bool optional = false;  ///< Only the last may be.
};

struct Example {
  std::string_view purpose;
  std::string_view arguments;
};

/// All there is to know of a command. Parsing, help and dispatch are drawn from it.
struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view description;
  std::vector<Operand> operands;
  std::vector<std::string_view> options;  ///< Names from the option table.
  std::vector<OptionInfo> own_options;    ///< Their values arrive in Request::extra.
  std::vector<std::string_view> common;   ///< Those of any kind that --help shows.
  std::vector<Example> examples;
  /// An output with one of these takes the vector layer that the command makes, rather than its report.
  std::vector<std::string_view> layer_extensions;
  Report (*run)(const Request&, const Execution&) = nullptr;
};

/// In the order of help.
std::span<const Command> commands();

/// The command's shared options, its own, and those for output, which every command has.
std::vector<const OptionInfo*> options_of(const Command& command);

Command areas_command();
Command assess_command();
Command batch_command();
Command change_command();
Command compare_command();
Command continuous_command();
Command labels_command();
Command matrix_command();
Command merge_command();
Command sample_command();
Command scores_command();

}  // namespace mapacc::cli
