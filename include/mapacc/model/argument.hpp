#pragma once

#include <string>
#include <string_view>

namespace mapacc {

/// Quoted as needed for a POSIX shell, so that users' text stays text where it is pasted into a command.
std::string as_argument(std::string_view word);

}  // namespace mapacc
