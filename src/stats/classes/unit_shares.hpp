#pragma once

#include <span>
#include <vector>

#include "mapacc/model/sample.hpp"
#include "stats/classes/outcomes.hpp"

namespace mapacc {

/// What each unit of a compared sample is to each class, on each map. A difference scores a pixel by the sum
/// of what it is on either map, so these tell all, however the maps' classes combine within a unit.
class UnitShares {
 public:
  explicit UnitShares(std::span<const Sample> by_map);

  /// The same units. All of one that lies in the population is one cell, whose row stands for it here.
  [[nodiscard]] const Sample& sample() const { return sample_; }

  /// The classes that the reference or any map shows in a row. Each has an entry, and those follow each
  /// other.
  [[nodiscard]] std::span<const ClassIndex> classes(std::size_t row) const {
    return std::span(classes_).subspan(starts_[row], starts_[row + 1] - starts_[row]);
  }
  [[nodiscard]] std::size_t first_entry(std::size_t row) const { return starts_[row]; }
  [[nodiscard]] std::size_t entry(std::size_t row, ClassIndex k) const {
    return starts_[row] + (std::ranges::find(classes(row), k) - classes(row).begin());
  }

  /// The mean score of a row's ground, for the class of an entry. The figure scores no ground of other
  /// classes.
  [[nodiscard]] Score score(std::size_t entry, std::size_t map, const OutcomeScores& scores) const {
    const auto [hit, commission] = mapped_[entry * maps_ + map];
    return hit * scores[kHit] + commission * scores[kCommission] + (actual_[entry] - hit) * scores[kOmission];
  }
  /// The share of a row's ground that a map has right.
  [[nodiscard]] double right(std::size_t row, std::size_t map) const { return right_[row * maps_ + map]; }

 private:
  struct Mapped {
    double hit = 0, commission = 0;
  };

  /// From its `cells_on(map)`. Gives those for the new sample.
  template <class CellsOn>
  std::vector<Cell> add_unit(CellsOn cells_on, std::vector<std::size_t>& entries);

  std::size_t maps_;
  Sample sample_;
  std::vector<std::size_t> starts_{0};  ///< By row: its first entry.
  std::vector<ClassIndex> classes_;     ///< By entry,
  std::vector<double> actual_;          ///< with the reference's share,
  std::vector<Mapped> mapped_;          ///< and then by map.
  std::vector<double> right_;
};

}  // namespace mapacc
