#include "stats/classes/unit_shares.hpp"

namespace mapacc {

UnitShares::UnitShares(const ComparedSample& compared) : maps_(compared.maps), sample_(compared.sample) {
  std::vector<std::size_t> entries(sample_.classes.size());
  for (Stratum& stratum : sample_.strata) {
    for (Cell& alike : stratum.units) {
      if (alike.map != kOutside) alike = add_unit({&alike, 1}, compared, entries)[0];
    }
    Clusters clusters;
    for (std::size_t c = 0; c < stratum.clusters.size(); ++c)
      clusters.add(add_unit(stratum.clusters[c], compared, entries), stratum.clusters.site(c));
    stratum.clusters = std::move(clusters);
  }
}

// `entries` has the latest entry of each class.
std::vector<Cell> UnitShares::add_unit(std::span<const Cell> cells, const ComparedSample& compared,
                                       std::vector<std::size_t>& entries) {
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
  for (const Cell& cell : cells) {
    (cell.map == kOutside ? outside : inside).count += cell.count;
    if (cell.map == kOutside) continue;
    actual_[entry_of(cell.reference)] += cell.count;
    for (std::size_t map = 0; map < maps_; ++map) {
      const ClassIndex shown = compared.shown[cell.row * maps_ + map];
      const std::size_t entry = entry_of(shown);
      Mapped& own = mapped_[entry * maps_ + map];
      (shown == cell.reference ? own.hit : own.commission) += cell.count;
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
