#pragma once

#include <string>

#include "command.hpp"

namespace mapacc::cli {

/// Lists the commands.
std::string general_help();

std::string command_help(const Command& command);

}  // namespace mapacc::cli
