#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "grid/raster/grid.hpp"

// The loops that touch every pixel. Each uses the best vector instructions of the processor that it runs on.
namespace mapacc {

/// The most pixels that are searched at once: they and their runs stay in the first-level cache.
inline constexpr std::size_t kStretch = 4096;

/// Finds where runs start in the first `pixels` (1 to kStretch) of the planes: at 0, and wherever any plane
/// differs from the pixel before. Writes these positions and then `pixels` to `starts`, which has room for
/// kStretch + 16, and gives the number of runs.
std::size_t find_run_starts(std::span<const Plane> planes, std::size_t pixels, std::uint16_t* starts);

/// Sets `counts[i]` to how many of the bytes (at most kStretch) equal `values[i]`.
void count_bytes(std::span<const std::byte> bytes, std::span<const std::uint8_t> values,
                 std::uint32_t* counts);

/// Copies the first `pixels` of a plane to `bytes`, and tells whether all their values fit.
bool narrow_to_bytes(const Plane& plane, std::size_t pixels, std::byte* bytes);

/// How many bits are set in both of two bitmaps of one size.
std::uint64_t count_common_bits(std::span<const std::uint64_t> first, std::span<const std::uint64_t> second);

/// The curve start + i * (slope + i * bend), in pixels of a plane.
struct Curve {
  Point start, slope, bend;
};

/// Sets `offsets[i]` to the offset of the pixel under step i of the curve, which stays within the plane.
/// Appends to `doubtful` each step within `doubt` of a pixel's border. May write 16 offsets more than there
/// are `steps`.
void follow_curve(const Curve& curve, std::size_t steps, std::size_t stride, double doubt,
                  std::uint32_t* offsets, std::vector<std::uint32_t>& doubtful);

}  // namespace mapacc
