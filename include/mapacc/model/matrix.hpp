#pragma once

#include <cstddef>
#include <vector>

namespace mapacc {

/// A square table with the map's classes in rows and the reference's in columns. Counts are exact to 2^53.
class ErrorMatrix {
 public:
  ErrorMatrix() = default;
  explicit ErrorMatrix(std::size_t classes) : classes_(classes), cells_(classes * classes) {}

  [[nodiscard]] std::size_t classes() const { return classes_; }
  double& operator()(std::size_t map, std::size_t reference) { return cells_[map * classes_ + reference]; }
  double operator()(std::size_t map, std::size_t reference) const {
    return cells_[map * classes_ + reference];
  }

  [[nodiscard]] std::vector<double> map_totals() const;
  [[nodiscard]] std::vector<double> reference_totals() const;
  [[nodiscard]] double total() const;

  /// Row by row.
  [[nodiscard]] const std::vector<double>& cells() const { return cells_; }

  bool operator==(const ErrorMatrix&) const = default;

 private:
  std::size_t classes_ = 0;
  std::vector<double> cells_;
};

}  // namespace mapacc
