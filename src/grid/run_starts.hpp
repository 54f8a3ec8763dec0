#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "grid/grid.hpp"

namespace mapacc {

/// The most pixels that are searched at once: their runs stay in the first-level cache.
inline constexpr std::size_t kStretch = 4096;

/// Finds where runs start in the first `pixels` (1 to kStretch) of the planes: at 0, and wherever any plane
/// differs from the pixel before. Writes these positions and then `pixels` to `starts`, which has room for
/// kStretch + 16, and gives the number of runs. Uses the best vector instructions of the processor that it
/// runs on.
std::size_t find_run_starts(std::span<const Plane> planes, std::size_t pixels, std::uint16_t* starts);

}  // namespace mapacc
