#pragma once

#include <ranges>

#include "mapacc/model/sample.hpp"

namespace mapacc {

inline auto cells_of(const Clusters& clusters, std::size_t i) {
  return clusters.parts(i) | std::views::transform([&](Clusters::Part part) { return clusters.cell(part); });
}

template <class Visit>
void for_each_cell(const Stratum& stratum, Visit visit) {
  for (const Cell& cell : stratum.units) visit(cell);
  for (const Clusters::Part part : stratum.clusters.parts()) visit(stratum.clusters.cell(part));
  for (const auto& [source, pixels] : stratum.outside_clusters.pixels)
    visit(Cell{.count = pixels, .source = source});
}

inline double count_units(const Stratum& stratum) {
  double units = static_cast<double>(stratum.clusters.size()) + stratum.outside_clusters.count;
  for (const Cell& cell : stratum.units) units += cell.count;
  return units;
}

inline double count_pixels(const Stratum& stratum) {
  double pixels = 0;
  for_each_cell(stratum, [&](const Cell& cell) { pixels += cell.count; });
  return pixels;
}

/// Whether the map is known to put all of it outside the population.
inline bool shows_no_class(const Stratum& stratum) {
  return stratum.map_classes && stratum.map_classes->empty();
}

}  // namespace mapacc
