#pragma once

#include <string>

#include "mapacc/model/figure.hpp"

namespace mapacc::doc {

enum class Scale {
  kAmount,       ///< A count or an area.
  kShare,        ///< From 0 to 1, shown as a percentage.
  kCoefficient,  ///< At most 1, shown as it is.
  kProbability,  ///< The same, but never taken for 0, however small.
  kScore,        ///< Of any size, and to be typed in elsewhere: seven digits, without separators.
};

struct NumberFormat {
  Scale scale = Scale::kAmount;
  int decimals = 0;  ///< As shown. More are added where rounding would mislead.
};

inline constexpr NumberFormat kCount{Scale::kAmount, 0};
inline constexpr NumberFormat kPercent{Scale::kShare, 1};
inline constexpr NumberFormat kCoefficient{Scale::kCoefficient, 3};

struct Number {
  Figure figure;
  NumberFormat format;
};

/// "1,234", "83.1%" or "-". What is not 0 never shows as 0, nor a share or coefficient below 1 as 1.
std::string format_number(double value, NumberFormat format);

/// "80.2 to 85.9%", or empty for a number without limits.
std::string format_limits(const Number& number);

}  // namespace mapacc::doc
