#pragma once

#include <span>
#include <string>
#include <vector>

#include "command.hpp"

namespace mapacc::cli {

/// An option with its value, or an operand.
struct Word {
  const OptionInfo* option = nullptr;  ///< Null for an operand.
  std::string value;
};

/// Splits the arguments that follow a command's name. Throws UsageError for an unknown option or a missing
/// value.
std::vector<Word> split_words(const Command& command, std::span<const std::string> arguments);

}  // namespace mapacc::cli
