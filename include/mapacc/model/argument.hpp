#pragma once

#include <string>
#include <string_view>

namespace mapacc {

/// Quoted as needed for a POSIX shell or, on Windows, the Command Prompt, so that users' text stays text in a
/// command.
std::string as_argument(std::string_view word);

}  // namespace mapacc
