#include "stats/design/random.hpp"

#include <algorithm>

#include "base/position_index.hpp"

namespace mapacc {
namespace {

std::uint64_t high_product(std::uint64_t a, std::uint64_t b) {
  constexpr std::uint64_t kLow = 0xffffffff;
  const std::uint64_t first = (a >> 32) * (b & kLow) + ((a & kLow) * (b & kLow) >> 32);
  const std::uint64_t second = (a & kLow) * (b >> 32) + (first & kLow);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

}  // namespace

// `end` times a fraction of 128 bits, which favours no value by more than 1 in 2^64.
std::uint64_t Random::below(std::uint64_t end) {
  const std::uint64_t leading = engine_();
  const std::uint64_t trailing = high_product(engine_(), end);
  const bool carries = leading * end + trailing < trailing;
  return high_product(leading, end) + (carries ? 1 : 0);
}

std::vector<std::uint64_t> Random::spaced_positions(std::uint64_t count, std::uint64_t length,
                                                    std::uint64_t gap) {
  // Floyd's algorithm chooses among what the gaps leave free.
  const std::uint64_t room = length - count * (gap - 1);
  std::vector<std::uint64_t> positions;
  PositionIndex chosen;
  const auto choose = [&](std::uint64_t position) {
    const auto next = static_cast<std::uint32_t>(positions.size());
    const bool is_new =
        chosen.find_or_add(position, next, [&](std::uint32_t i) { return positions[i] == position; }) == next;
    if (is_new) positions.push_back(position);
    return is_new;
  };
  for (std::uint64_t last = room - count; last < room; ++last) {
    if (!choose(below(last + 1))) choose(last);
  }
  std::ranges::sort(positions);
  // A random turn around the circle evens out the ends.
  const std::uint64_t turn = below(length);
  for (std::uint64_t i = 0; i < count; ++i) positions[i] = (positions[i] + i * (gap - 1) + turn) % length;
  std::ranges::rotate(positions, std::ranges::min_element(positions));
  return positions;
}

}  // namespace mapacc
