#pragma once

#include <cstdint>
#include <functional>
#include <ranges>
#include <vector>

#include "mapacc/model/sample.hpp"
#include "stats/design/power_sums.hpp"

namespace mapacc {

/// A stratum's units in the form that is quickest to score, as each figure does anew: every distinct cell
/// once, and the units that lie wholly in one cell by their sizes alone.
struct PooledStratum {
  struct Part {
    std::uint32_t cell;
    double count;
  };
  struct Product {
    std::uint32_t first, second;
    double sum;
  };

  /// The parts of mixed units stay in the stratum, which must outlive this.
  explicit PooledStratum(const Stratum& stratum);
  /// The same units, where each cell in the population has the row `row_of(cell)`. Those with one
  /// row and source become one.
  PooledStratum(const PooledStratum& finer, const std::function<std::int32_t(const Cell&)>& row_of);

  /// The units that lie wholly in a cell.
  [[nodiscard]] UnitSizes pure_in(std::size_t cell) const {
    return cell < pure.size() ? pure[cell] : UnitSizes::of(cells[cell].count);
  }

  /// Calls `visit(parts, site)` for each mixed unit. Several of its parts may have one cell.
  template <class Visit>
  void for_each_mixed(Visit visit) const {
    const auto in_cell = std::views::transform(
        [cell = cell_of_kind.data()](Clusters::Part part) { return Part{cell[part.kind], part.count}; });
    for (const std::uint32_t c : mixed) visit(clusters->parts(c) | in_cell, clusters->site(c));
  }

  UnitSizes sizes;
  std::vector<Cell> cells;  ///< Each with its count in all units.
  /// By cell. Each cell after these is one whole unit, as each of a million rows may be.
  std::vector<UnitSizes> pure;
  const Clusters* clusters;
  std::vector<std::uint32_t> mixed;         ///< Those of them that have several cells, or are part of a site.
  std::vector<std::uint32_t> cell_of_kind;  ///< Empty where none is mixed.
  bool has_outside = false;                 ///< Whether it met ground outside the population.

  /// Its OutsideClusters.
  UnitSizes outside_sizes;
  std::vector<Part> outside_parts;
  std::vector<Product> outside_products;
};

}  // namespace mapacc
