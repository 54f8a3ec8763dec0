#pragma once

#include <cstddef>
#include <cstdint>

namespace mapacc {

/// What a polygon's pixels are to it where polygons overlap.
enum class Claim : std::uint32_t {
  kOwn,            ///< They count for this shape.
  kShared,         ///< They count for another polygon of its class.
  kConflict,       ///< They lie under another class too, and count as a conflict.
  kConflictAgain,  ///< The same, but the conflict is counted for another polygon.
};

/// A shape and its claim, in one word.
struct Claimant {
  std::uint32_t shape : 30;
  Claim claim : 2;

  Claimant() = default;
  Claimant(std::uint32_t index, Claim its_claim) : shape(index), claim(its_claim) {}
  bool operator==(const Claimant&) const = default;
};

/// The pixels of one row from `begin` up to `end`.
struct Span {
  int row, begin, end;
  Claimant by;
};

/// Calls `function(word, mask)` for the 64-bit words of a bitmap that hold a span of its bits.
template <class Function>
void for_each_word(std::size_t begin, std::size_t end, Function function) {
  if (begin >= end) return;
  constexpr std::uint64_t kAll = ~std::uint64_t{0};
  const std::size_t last = (end - 1) / 64;
  std::uint64_t mask = kAll << (begin % 64);
  for (std::size_t word = begin / 64; word < last; ++word) {
    function(word, mask);
    mask = kAll;
  }
  function(last, mask & (kAll >> (63 - (end - 1) % 64)));
}

/// Bit i becomes the parity of bits 0 to i.
inline std::uint64_t running_parity(std::uint64_t word) {
  for (int shift = 1; shift < 64; shift *= 2) word ^= word << shift;
  return word;
}

/// Two polygons of one class that share a pixel.
struct Link {
  std::uint32_t first, second;
  auto operator<=>(const Link&) const = default;
};

}  // namespace mapacc
