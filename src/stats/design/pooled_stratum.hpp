#pragma once

#include <cstdint>
#include <functional>
#include <span>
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
  /// A unit of several cells, or one that is part of a site.
  struct Mixed {
    std::size_t end;  ///< Of its parts.
    std::int32_t site;
  };
  struct Product {
    std::uint32_t first, second;
    double sum;
  };

  explicit PooledStratum(const Stratum& stratum);
  /// The same units, where each cell in the population has the row `row_of(cell)`. Those with one
  /// row and source become one.
  PooledStratum(const PooledStratum& finer, const std::function<std::int32_t(const Cell&)>& row_of);

  /// The units that lie wholly in a cell.
  [[nodiscard]] UnitSizes pure_in(std::size_t cell) const {
    return cell < pure.size() ? pure[cell] : UnitSizes::of(cells[cell].count);
  }

  /// Calls `visit(parts, site)`.
  template <class Visit>
  void for_each_mixed(Visit visit) const {
    std::size_t begin = 0;
    for (const auto& [end, site] : mixed) {
      visit(std::span(parts).subspan(begin, end - begin), site);
      begin = end;
    }
  }

  UnitSizes sizes;
  std::vector<Cell> cells;  ///< Each with its count in all units.
  /// By cell. Each cell after these is one whole unit, as each of a million rows may be.
  std::vector<UnitSizes> pure;
  std::vector<Mixed> mixed;
  std::vector<Part> parts;
  bool has_outside = false;  ///< Whether it met ground outside the population.

  /// Its OutsideClusters.
  UnitSizes outside_sizes;
  std::vector<Part> outside_parts;
  std::vector<Product> outside_products;
};

}  // namespace mapacc
