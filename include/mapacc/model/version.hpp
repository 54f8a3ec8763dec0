#pragma once

#include <string_view>

namespace mapacc {

/// The version of this library, such as "1.2.0".
std::string_view version();

}  // namespace mapacc
