#include "pass/right_pixels.hpp"

#include <algorithm>
#include <utility>

#include "grid/raster/span.hpp"

namespace mapacc {

void RightPixels::leave_out(std::size_t begin, std::size_t end) {
  for_each_word(begin, end, [&](std::size_t word, std::uint64_t mask) { left_out_[word] |= mask; });
}

void RightPixels::count() {
  leave_out(std::exchange(pixels_, 0), kPixels);
  std::vector<std::uint64_t> right;
  for (OfMap& map : maps_) {
    std::uint64_t carry = 0;
    for (std::size_t word = 0; word < left_out_.size(); ++word) {
      const std::uint64_t filled = running_parity(map.bits[word]) ^ carry;
      carry = 0 - (filled >> 63);
      map.bits[word] = filled & ~left_out_[word];
    }
    right.push_back(count_common_bits(map.bits, map.bits));
  }
  for (std::size_t first = 0; first < maps_.size(); ++first) {
    for (std::size_t second = 0; second < first; ++second) {
      if (right[first] + right[second] == 0) continue;
      const std::uint64_t both = count_common_bits(maps_[first].bits, maps_[second].bits);
      discordance_.only(first, second) += static_cast<double>(right[first] - both);
      discordance_.only(second, first) += static_cast<double>(right[second] - both);
    }
  }
  std::ranges::fill(maps_, OfMap{});
  left_out_ = {};
}

void RightPixels::add_to(Discordance& sum) {
  count();
  sum += discordance_;
}

}  // namespace mapacc
