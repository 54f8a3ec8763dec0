#pragma once

#include <string>

#include "command.hpp"

namespace mapacc::cli {

inline constexpr std::string_view kPurpose = "tells how accurate a remote-sensing map really is";
inline constexpr std::string_view kGeneralUsage = "mapacc COMMAND FILE... [OPTIONS]";
inline constexpr std::string_view kGeneralNotes =
    "'mapacc help COMMAND' shows all of a command's options, and 'mapacc --version' the version. "
    "Exit status: 0 done, 1 bad data or I/O, 2 bad usage, 3 a gate missed.";
inline constexpr std::string_view kPairsNote =
    "PAIRS is a list such as forest=0.6,water=0.4, or a table file with two columns. A class "
    "is given by its code or its name.";

/// "-o, --output FILE"
std::string option_term(const OptionInfo& option);

/// "mapacc assess MAP REFERENCE [OPTIONS]"
std::string usage_line(const Command& command);

struct OptionSection {
  std::string_view title;
  std::vector<const OptionInfo*> options;
};

std::vector<OptionSection> option_sections(const Command& command);

/// Lists the commands.
std::string general_help();

/// About a screen, with the common options.
std::string brief_help(const Command& command);

std::string full_help(const Command& command);

}  // namespace mapacc::cli
