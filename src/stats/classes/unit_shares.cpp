#include "stats/classes/unit_shares.hpp"

#include <stdexcept>
#include <utility>

#include "stats/design/stratum_counts.hpp"

namespace mapacc {

UnitShares::UnitShares(std::span<const Sample> by_map) : maps_(by_map.size()), sample_(by_map[0]) {
  std::vector<std::size_t> entries(sample_.classes.size());
  for (std::size_t h = 0; h < sample_.strata.size(); ++h) {
    Stratum& stratum = sample_.strata[h];
    const auto units_on = [&](std::size_t map) { return std::span(by_map[map].strata[h].units); };
    for (const Sample& other : by_map) {
      if (other.strata[h].clusters.size() != stratum.clusters.size() ||
          (sample_.has_sampling_error() && other.strata[h].units.size() != stratum.units.size()))
        throw std::logic_error("the samples of a comparison differ in their units");
    }
    if (sample_.has_sampling_error()) {
      for (std::size_t i = 0; i < stratum.units.size(); ++i)
        stratum.units[i] = add_unit([&](std::size_t map) { return units_on(map).subspan(i, 1); }, entries)[0];
    } else if (!stratum.units.empty()) {
      stratum.units = add_unit(units_on, entries);  // Only sums matter then.
    }
    const Clusters clusters = std::exchange(stratum.clusters, {});
    for (std::size_t c = 0; c < clusters.size(); ++c) {
      stratum.clusters.add(
          add_unit([&](std::size_t map) { return cells_of(by_map[map].strata[h].clusters, c); }, entries),
          clusters.site(c));
    }
  }
}

// `entries` has the latest entry of each class.
template <class CellsOn>
std::vector<Cell> UnitShares::add_unit(CellsOn cells_on, std::vector<std::size_t>& entries) {
  const std::size_t first = classes_.size();
  const auto entry_of = [&](ClassIndex k) {
    std::size_t& entry = entries[k];
    if (entry < first || entry >= classes_.size() || classes_[entry] != k) [[unlikely]] {
      entry = classes_.size();
      classes_.push_back(k);
      actual_.push_back(0);
      mapped_.resize(mapped_.size() + maps_);
    }
    return entry;
  };
  Cell inside{.map = 0, .reference = 0, .row = static_cast<std::int32_t>(starts_.size() - 1)}, outside;
  for (const Cell& cell : cells_on(0)) {
    (cell.map == kOutside ? outside : inside).count += cell.count;
    if (cell.map != kOutside) actual_[entry_of(cell.reference)] += cell.count;
  }
  for (std::size_t map = 0; map < maps_; ++map) {
    for (const Cell& cell : cells_on(map)) {
      if (cell.map == kOutside) continue;
      const std::size_t entry = entry_of(cell.map);
      Mapped& own = mapped_[entry * maps_ + map];
      (cell.map == cell.reference ? own.hit : own.commission) += cell.count;
    }
  }
  if (classes_.size() == first) return {outside};

  starts_.push_back(classes_.size());
  right_.resize(right_.size() + maps_);
  const std::span right = std::span(right_).last(maps_);
  const double size = inside.count > 0 ? inside.count : 1;
  for (std::size_t entry = first; entry < classes_.size(); ++entry) {
    actual_[entry] /= size;
    for (std::size_t map = 0; map < maps_; ++map) {
      Mapped& own = mapped_[entry * maps_ + map];
      right[map] += own.hit;
      own = {own.hit / size, own.commission / size};
    }
  }
  for (double& share : right) share /= size;
  return outside.count > 0 ? std::vector{inside, outside} : std::vector{inside};
}

}  // namespace mapacc
