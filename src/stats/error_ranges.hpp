#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace mapacc {

/// Weighted sums of errors.
struct ErrorSums {
  double weight = 0, error = 0, absolute = 0, squared = 0;

  ErrorSums& operator+=(const ErrorSums& other) {
    weight += other.weight;
    error += other.error;
    absolute += other.absolute;
    squared += other.squared;
    return *this;
  }
};

struct RangeSums {
  double low = 0, high = 0;
  ErrorSums sums;
};

/// Errors by the reference value. Without given edges it keeps fine cells, a power of ten wide, that merge as
/// the values spread: so round ranges can be chosen afterwards, and one pass will do.
class ErrorRanges {
 public:
  explicit ErrorRanges(std::vector<double> edges);

  /// Makes room for reference values from `low` to `high`.
  void cover(double low, double high);

  /// The cell for a value that is covered.
  ErrorSums& at(double reference) {
    if (given_) return cells_[find_given(reference)];
    auto cell = static_cast<std::size_t>(static_cast<std::int32_t>((reference - edges_[0]) * rate_));
    cell -= static_cast<std::size_t>(reference < edges_[cell]);
    cell += static_cast<std::size_t>(reference >= edges_[cell + 1]);
    return cells_[cell];
  }

  void merge(const ErrorRanges& other);

  /// Ascending and without gaps, over all that was covered.
  [[nodiscard]] std::vector<RangeSums> ranges() const;

 private:
  [[nodiscard]] std::size_t find_given(double reference) const;
  void add_cells(std::span<const ErrorSums> cells, std::int64_t first, int exponent);
  [[nodiscard]] std::vector<RangeSums> given_ranges() const;
  [[nodiscard]] std::vector<RangeSums> round_ranges() const;

  bool given_;
  std::vector<double> edges_;
  std::vector<ErrorSums> cells_;
  double low_, high_;
  int exponent_;            ///< A cell is ten to this power wide,
  std::int64_t first_ = 0;  ///< and the first starts so many cells from 0.
  double rate_ = 0;         ///< Cells per unit.
};

}  // namespace mapacc
