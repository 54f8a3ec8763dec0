#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

namespace mapacc {

/// Many numbers, in half the room for as long as each is a float, as those of most rasters are.
class NumberColumn {
 public:
  NumberColumn() = default;
  explicit NumberColumn(std::vector<double> numbers) : wide_(std::move(numbers)) {}

  void reserve(std::size_t size) { narrow_.reserve(size); }

  void append(std::span<const double> numbers) {
    const auto is_float = [](double number) {
      return std::abs(number) <= FLT_MAX && static_cast<float>(number) == number;
    };
    if (wide_.empty() && std::ranges::all_of(numbers, is_float)) {
      for (const double number : numbers) narrow_.push_back(static_cast<float>(number));
      return;
    }
    if (wide_.empty()) {
      wide_.reserve(narrow_.capacity());
      for (const float number : std::exchange(narrow_, {})) wide_.push_back(number);
    }
    wide_.insert(wide_.end(), numbers.begin(), numbers.end());
  }

  double operator[](std::size_t i) const { return wide_.empty() ? narrow_[i] : wide_[i]; }

 private:
  std::vector<float> narrow_;
  std::vector<double> wide_;
};

}  // namespace mapacc
