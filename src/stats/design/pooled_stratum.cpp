#include "stats/design/pooled_stratum.hpp"

#include <algorithm>
#include <array>

#include "base/position_index.hpp"

namespace mapacc {
namespace {

constexpr std::uint32_t kUnmet = 0xffffffff;

/// Finds the place of a cell among a stratum's distinct ones, and adds its count there.
class CellPool {
 public:
  explicit CellPool(PooledStratum& stratum) : stratum_(stratum) {}

  std::uint32_t add(const Cell& cell) {
    auto place = static_cast<std::uint32_t>(stratum_.cells.size());
    // A row has values of its own, and so is like no other.
    if (cell.row == kOutside) {
      const std::uint64_t hash =
          cell.map +
          4099 * (cell.reference + 4099 * (cell.source + 4099 * static_cast<std::uint64_t>(cell.second)));
      place = places_.find_or_add(
          hash, place, [&](std::uint32_t other) { return key(stratum_.cells[other]) == key(cell); });
    }
    if (place < stratum_.cells.size()) {
      stratum_.cells[place].count += cell.count;
    } else {
      stratum_.cells.push_back(cell);
      stratum_.pure.emplace_back();
      stratum_.has_outside |= cell.map == kOutside;
    }
    return place;
  }

 private:
  static std::array<std::int32_t, 4> key(const Cell& cell) {
    return {cell.map, cell.reference, cell.source, cell.second};
  }

  PooledStratum& stratum_;
  PositionIndex places_;
};

}  // namespace

PooledStratum::PooledStratum(const Stratum& stratum) : clusters(&stratum.clusters) {
  const std::span<const Cell> kinds = clusters->kinds();
  // Rows stay apart, and may be millions.
  cells.reserve(std::ranges::count_if(kinds, [](const Cell& cell) { return cell.row != kOutside; }) + 1);
  const auto is_one_row = [&](std::size_t c) {
    if (clusters->parts(c).size() != 1 || clusters->site(c) != kNoSite) return false;
    const Cell& cell = kinds[clusters->parts(c)[0].kind];
    return cell.row != kOutside && cell.map != kOutside;
  };
  CellPool pool(*this);
  for (const Cell& cell : stratum.units) {
    const std::uint32_t place = pool.add(cell);
    pure[place] += UnitSizes::of(1, cell.count);
    sizes += UnitSizes::of(1, cell.count);
  }

  std::vector<std::uint32_t> places(kinds.size(), kUnmet);
  for (std::uint32_t c = 0; c < clusters->size(); ++c) {
    if (is_one_row(c)) continue;
    const std::span<const Clusters::Part> parts = clusters->parts(c);
    bool is_pure = !parts.empty() && clusters->site(c) == kNoSite;
    double size = 0;
    for (const auto [kind, count] : parts) {
      std::uint32_t& place = places[kind];
      if (place == kUnmet) place = pool.add(clusters->cell({kind, 0}));
      is_pure &= place == places[parts[0].kind];
      cells[place].count += count;
      size += count;
    }
    sizes += UnitSizes::of(size);
    if (is_pure) {
      pure[places[parts[0].kind]] += UnitSizes::of(size);
    } else {
      mixed.push_back(c);
    }
  }
  if (!mixed.empty()) cell_of_kind = std::move(places);

  const OutsideClusters& outside = stratum.outside_clusters;
  outside_sizes = {.units = outside.count, .cubes = outside.cubes};
  for (const auto& [source, pixels] : outside.pixels) {
    outside_parts.push_back({pool.add({.count = pixels, .source = source}), pixels});
    outside_sizes.sum += pixels;
  }
  for (const auto& [sources, product] : outside.products) {
    if (product <= 0) continue;
    outside_products.push_back(
        {pool.add({.source = sources.first}), pool.add({.source = sources.second}), product});
    outside_sizes.squares += product;
  }
  sizes += outside_sizes;
  for (std::size_t c = 0; c < clusters->size(); ++c) {
    if (is_one_row(c))
      sizes += UnitSizes::of(cells.emplace_back(clusters->cell(clusters->parts(c)[0])).count);
  }
}

PooledStratum::PooledStratum(const PooledStratum& finer,
                             const std::function<std::int32_t(const Cell&)>& row_of)
    : sizes(finer.sizes),
      clusters(finer.clusters),
      mixed(finer.mixed),
      cell_of_kind(finer.cell_of_kind),
      has_outside(finer.has_outside),
      outside_sizes(finer.outside_sizes),
      outside_parts(finer.outside_parts),
      outside_products(finer.outside_products) {
  PositionIndex index;
  const bool has_parts = !mixed.empty() || !outside_parts.empty() || !outside_products.empty();
  std::vector<std::uint32_t> places;
  for (std::size_t i = 0; i < finer.cells.size(); ++i) {
    Cell cell = finer.cells[i];
    if (cell.map != kOutside) cell.row = row_of(cell);
    const std::uint32_t place = index.find_or_add(
        hash_with(cell.row, cell.source), static_cast<std::uint32_t>(cells.size()), [&](std::uint32_t other) {
          return cells[other].row == cell.row && cells[other].source == cell.source;
        });
    if (place == cells.size()) {
      cells.push_back(cell);
      pure.push_back(finer.pure_in(i));
    } else {
      cells[place].count += cell.count;
      pure[place] += finer.pure_in(i);
    }
    if (has_parts) places.push_back(place);
  }
  for (std::uint32_t& cell : cell_of_kind) cell = cell == kUnmet ? kUnmet : places[cell];
  for (Part& part : outside_parts) part.cell = places[part.cell];
  for (Product& product : outside_products)
    product = {places[product.first], places[product.second], product.sum};
}

}  // namespace mapacc
