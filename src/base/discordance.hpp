#pragma once

#include <cstddef>
#include <vector>

namespace mapacc {

/// For any two of the maps of a comparison: how much one has right that the other has not.
class Discordance {
 public:
  Discordance() = default;
  explicit Discordance(std::size_t maps) : maps_(maps), only_(maps * maps) {}

  double& only(std::size_t right, std::size_t wrong) { return only_[right * maps_ + wrong]; }
  [[nodiscard]] double only(std::size_t right, std::size_t wrong) const {
    return only_[right * maps_ + wrong];
  }

  /// Adds ground on which `is_right(map)` tells which are.
  template <class IsRight>
  void add(double amount, IsRight is_right) {
    for (std::size_t wrong = 0; wrong < maps_; ++wrong) {
      if (is_right(wrong)) continue;
      for (std::size_t map = 0; map < maps_; ++map) only(map, wrong) += is_right(map) ? amount : 0;
    }
  }

  /// The other is of as many maps, or of none.
  Discordance& operator+=(const Discordance& other) {
    for (std::size_t i = 0; i < other.only_.size(); ++i) only_[i] += other.only_[i];
    return *this;
  }

 private:
  std::size_t maps_ = 0;
  std::vector<double> only_;
};

}  // namespace mapacc
