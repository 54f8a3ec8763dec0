#pragma once

#include <span>
#include <string>
#include <vector>

#include "command.hpp"

namespace mapacc::cli {

struct Destination {
  std::string path;  ///< Empty for standard output.
  const ReportFormat* format = nullptr;
};

enum class Action { kRun, kHelp, kFullHelp, kVersion, kFormats };

/// A command line, understood.
struct Invocation {
  Action action = Action::kRun;
  const Command* command = nullptr;  ///< Null for the version, and for the help that lists the commands.
  std::string line;                  ///< Quoted, so that it can be pasted into a shell.
  Request request;
  std::vector<std::string> inputs;  ///< Every file that an operand or an option names.
  std::vector<Destination> destinations;
  std::vector<std::string> layers;  ///< The outputs for the command's vector layer.
  int threads = 0;
};

/// Takes the arguments after the program's name. Throws UsageError, and opens no file.
Invocation parse(std::span<const std::string> arguments);

}  // namespace mapacc::cli
