#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/discordance.hpp"
#include "grid/raster/kernels.hpp"

namespace mapacc {

/// Counts the pixels that one map has right and another has not, with a bit for each pixel and map.
class RightPixels {
 public:
  explicit RightPixels(std::size_t maps) : maps_(maps), discordance_(maps) {}

  /// Makes room for up to kStretch more pixels, and gives the position of the first.
  std::size_t append(std::size_t pixels) {
    if (pixels_ + pixels > kPixels) count();
    pixels_ += pixels;
    return pixels_ - pixels;
  }
  /// Says whether a map is right from there on. Its positions ascend, and include that of each append().
  void set_from(std::size_t map, std::size_t position, bool right) {
    OfMap& own = maps_[map];
    own.bits[position / 64] ^= static_cast<std::uint64_t>(right != own.right) << position % 64;
    own.right = right;
  }
  /// These pixels count for no map.
  void leave_out(std::size_t begin, std::size_t end);

  void add_to(Discordance& sum);

 private:
  static constexpr std::size_t kPixels = 2 * kStretch;
  using Bits = std::array<std::uint64_t, kPixels / 64>;
  struct OfMap {
    Bits bits{};  ///< Set where it turns right or wrong.
    bool right = false;
  };

  void count();

  std::vector<OfMap> maps_;
  Bits left_out_{};
  std::size_t pixels_ = 0;
  Discordance discordance_;
};

}  // namespace mapacc
