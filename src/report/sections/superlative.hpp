#pragma once

#include <cmath>
#include <cstddef>
#include <optional>

namespace mapacc {

/// The first position below `count` that has the least value. Undefined values do not compete.
std::optional<std::size_t> position_of_least(std::size_t count, const auto& value_at) {
  std::optional<std::size_t> least;
  for (std::size_t i = 0; i < count; ++i) {
    if (least ? value_at(i) < value_at(*least) : !std::isnan(value_at(i))) least = i;
  }
  return least;
}

std::optional<std::size_t> position_of_greatest(std::size_t count, const auto& value_at) {
  return position_of_least(count, [&](std::size_t i) { return -value_at(i); });
}

}  // namespace mapacc
