#pragma once

#include <cstddef>

namespace mapacc {

/// The most classes that a map, a reference or a matrix may have. The error matrix grows with its square.
inline constexpr std::size_t kMaxClasses = 4096;

}  // namespace mapacc
