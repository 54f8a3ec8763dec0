#pragma once

#include <span>
#include <string>
#include <vector>

#include "command.hpp"

namespace mapacc::cli {

enum class Action { kRun, kHelp, kFullHelp, kVersion, kFormats };

/// A command line, understood.
struct Invocation {
  Action action = Action::kRun;
  const Command* command = nullptr;  ///< Null for the version, and for the help that lists the commands.
  Request request;
};

/// Takes the arguments after the program's name. Throws UsageError, and opens no file.
Invocation parse(std::span<const std::string> arguments);

}  // namespace mapacc::cli
