#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>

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

/// Whether two figures differ by no more than rounding does.
inline bool are_tied(double a, double b) {
  return std::abs(a - b) <= 1e-12 * std::fmax(1, std::abs(a));
}

/// The `name` of the position that was `chosen`, and that it was one of several equals, if so.
std::string with_ties(const std::string& name, std::size_t chosen, std::size_t count, const auto& value_at) {
  std::size_t ties = 0;
  for (std::size_t i = 0; i < count; ++i)
    ties += i != chosen && are_tied(value_at(chosen), value_at(i)) ? 1 : 0;
  return ties == 0 ? name : name + " (tied with " + std::to_string(ties) + " more)";
}

}  // namespace mapacc
