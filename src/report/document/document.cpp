#include "mapacc/report/document.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace mapacc::doc {
namespace {

/// Closer than this to 0 or 1 is rounding error: one pixel of a global 10 m map is ten times more.
constexpr double kRoundingError = 2e-14;
constexpr int kMostDecimals = 6;

std::string with_separators(std::string digits) {
  const std::size_t first = digits.starts_with('-') ? 1 : 0;
  for (std::size_t end = std::min(digits.find('.'), digits.size()); end > first + 3; end -= 3) {
    digits.insert(end - 3, 1, ',');
  }
  return digits;
}

}  // namespace

std::string format_number(double value, NumberFormat format) {
  if (!std::isfinite(value)) return "-";
  if (format.scale == Scale::kScore) return fmt::format("{:.7g}", value);
  if (std::abs(value) < kRoundingError && format.scale != Scale::kProbability) value = 0;
  if (std::abs(value - 1) < kRoundingError) value = 1;
  const double one = format.scale == Scale::kShare ? 100 : 1;
  const std::string_view sign = format.scale == Scale::kShare ? "%" : "";
  const double shown = value * one;

  const auto hides = [&](double landmark, int decimals) {
    return shown != landmark && std::abs(shown - landmark) <= 0.5000001 * std::pow(10.0, -decimals);
  };
  const bool bounded = format.scale != Scale::kAmount;
  for (int decimals = format.decimals; decimals <= kMostDecimals; ++decimals) {
    if (hides(0, decimals) || (bounded && hides(one, decimals))) continue;
    return fmt::format("{}{}", with_separators(fmt::format("{:.{}f}", shown, decimals)), sign);
  }
  if (std::abs(value) < 0.5) return fmt::format("{:.1e}{}", shown, sign);
  return fmt::format(">{:.{}f}{}", one - std::pow(10.0, -kMostDecimals), kMostDecimals, sign);
}

std::string format_limits(const Number& number) {
  if (!number.figure.has_limits()) return {};
  std::string low = format_number(number.figure.low, number.format);
  if (low.ends_with('%')) low.pop_back();
  return low + " to " + format_number(number.figure.high, number.format);
}

bool is_drawing(const Block& block) {
  return std::holds_alternative<IntervalChart>(block) || std::holds_alternative<Plot>(block) ||
         std::holds_alternative<Picture>(block);
}

bool Section::only_draws() const {
  return std::ranges::all_of(blocks, is_drawing);
}

}  // namespace mapacc::doc
