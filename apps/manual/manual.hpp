#pragma once

#include <string>

#include "command.hpp"

namespace mapacc::cli {

/// mapacc(1), which lists the commands.
std::string general_man_page();

/// mapacc-COMMAND(1).
std::string command_man_page(const Command& command);

std::string bash_completion();

}  // namespace mapacc::cli
