#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "mapacc/model/input.hpp"

namespace mapacc {

// Digests are 32 hexadecimal digits, the same on every machine. They tell accidents, not forgeries.

std::string text_digest(std::string_view text);

/// Changes whenever an input does, or any file that is read with it. None where that cannot be told, as for a
/// database, a pipe, a remote file or a raster in memory.
std::optional<std::string> state_digest(const Input& input);

/// The same for copies of an input, whatever their path or age. Leaves out the files that hold only styles,
/// statistics or indexes. Of a remote file it takes the name, and of a large input a part.
std::string content_digest(const Input& input);

}  // namespace mapacc
