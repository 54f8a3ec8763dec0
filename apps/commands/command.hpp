#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mapacc/model/option_table.hpp"
#include "mapacc/report/report.hpp"
#include "request.hpp"

namespace mapacc::cli {

/// The names in a list with spaces between them.
std::vector<std::string_view> shared_options(std::string_view names);

/// The entries of another table than that of Options, for a command to have as its own.
template <class Owner>
std::vector<OptionInfo> own_options() {
  return {option_table<Owner>().begin(), option_table<Owner>().end()};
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

/// Null where the command has none of that name.
const OptionInfo* option_named(const Command& command, std::string_view name);

/// "note", "accepted doubt" or "warning".
std::string_view kind_of(const Warning& warning);

/// A message may quote users' files, so this frees each of its lines of secrets and control characters.
std::vector<std::string> safe_lines(std::string_view message);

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
