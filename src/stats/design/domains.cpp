#include "stats/design/domains.hpp"

#include <algorithm>
#include <utility>

#include "stats/design/pooled_stratum.hpp"
#include "stats/design/stratum_counts.hpp"

namespace mapacc {
namespace {

/// Adds to the cell for that source's ground outside the population. `cells` are in order of source.
void add_outside(std::vector<Cell>& cells, std::int32_t source, double count) {
  auto at = std::ranges::lower_bound(cells, source, {}, &Cell::source);
  if (at == cells.end() || at->source != source) at = cells.insert(at, {.source = source});
  at->count += count;
}

/// Adds a cluster to the sums, or with a `sign` of -1 takes it out again.
void add_outside(OutsideClusters& sums, const Clusters& clusters, std::size_t i, double sign) {
  thread_local std::vector<Cell> by_source;
  by_source.clear();
  for (const Cell& cell : cells_of(clusters, i)) add_outside(by_source, cell.source, cell.count);
  sums.count += sign;
  double size = 0;
  for (const Cell& cell : by_source) size += cell.count;
  sums.cubes += sign * size * size * size;
  for (const Cell& a : by_source) {
    sums.pixels[a.source] += sign * a.count;
    for (const Cell& b : by_source) sums.products[{a.source, b.source}] += sign * a.count * b.count;
  }
}

}  // namespace

Domains::Domains(const Sample& whole, std::size_t count, std::function<Membership(const Cell&)> domains_of)
    : whole_(whole),
      domains_of_(std::move(domains_of)),
      frame_{.design = whole.design,
             .classes = whole.classes,
             .known_units = whole.known_units,
             .sizes_are_areas = whole.sizes_are_areas,
             .source_areas = whole.source_areas,
             .known_sizes = whole.known_sizes,
             .unaveraged = whole.unaveraged},
      units_(count),
      clusters_(count) {
  for (std::uint32_t h = 0; h < whole.strata.size(); ++h) {
    const Stratum& stratum = whole.strata[h];
    Stratum outside{stratum.name, stratum.size, stratum.map_classes, stratum.reference_class};
    outside.outside_clusters = stratum.outside_clusters;
    for (std::uint32_t i = 0; i < stratum.units.size(); ++i) {
      add_outside(outside.units, stratum.units[i].source, stratum.units[i].count);
      enrol(stratum.units[i], {h, i}, units_);
    }
    for (std::uint32_t i = 0; i < stratum.clusters.size(); ++i) {
      if (stratum.clusters.site(i) != kNoSite) {
        sites_.push_back({h, i});
        continue;
      }
      add_outside(outside.outside_clusters, stratum.clusters, i, 1);
      for (const Cell& cell : cells_of(stratum.clusters, i)) enrol(cell, {h, i}, clusters_);
    }
    outside_.push_back(std::move(outside));
    size_ += stratum.size;
    unit_count_ += count_units(stratum);
  }
  rank_strata();
}

void Domains::rank_strata() {
  using Kind = std::pair<std::optional<std::vector<ClassIndex>>, std::optional<ClassIndex>>;
  std::map<Kind, std::vector<std::pair<double, std::uint32_t>>> by_kind;
  for (std::uint32_t h = 0; h < outside_.size(); ++h) {
    const Stratum& stratum = outside_[h];
    if (const UnitSizes sizes = PooledStratum(stratum).sizes; sizes.units > 1 && sites_.empty()) {
      by_kind[{stratum.map_classes, stratum.reference_class}].emplace_back(
          stratum.size * sizes.share_of_another(), h);
    } else {
      alike_.push_back({h});
    }
  }
  for (auto& [kind, strata] : by_kind) {
    std::ranges::sort(strata, std::greater());
    alike_.emplace_back();
    for (const auto& [weight, h] : strata) alike_.back().push_back(h);
  }
}

void Domains::enrol(const Cell& cell, Member member, std::vector<std::vector<Member>>& members) const {
  if (cell.map == kOutside) return;
  for (const std::int32_t domain : domains_of_(cell)) {
    if (domain == kOutside) continue;
    if (members[domain].empty() || members[domain].back() != member) members[domain].push_back(member);
  }
}

Domains::Positions Domains::strata_of_members(std::size_t domain) const {
  Positions strata;
  for (const std::vector<Member>* members : {&units_[domain], &clusters_[domain], &sites_}) {
    for (const Member& member : *members) {
      if (strata.empty() || strata.back() != member.stratum) strata.push_back(member.stratum);
    }
  }
  std::ranges::sort(strata);
  return strata;
}

// A stratum without a unit in the domain bears on the limits only as the place for one more, and of those
// that are alike only the heaviest is ever chosen.
Sample Domains::sample(std::size_t domain) const {
  const Positions met = strata_of_members(domain);
  Positions kept = met;
  for (const Positions& strata : alike_) {
    const auto heaviest =
        std::ranges::find_if(strata, [&](std::uint32_t h) { return !std::ranges::binary_search(met, h); });
    if (heaviest != strata.end()) kept.push_back(*heaviest);
  }
  return sample_with(domain, kept);
}

Sample Domains::sample(std::size_t domain, const Contents& contents) const {
  Positions kept = strata_of_members(domain);
  for (const auto& [h, classes] : contents) kept.push_back(h);
  Sample sample = sample_with(domain, kept);
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const auto own = contents.find(kept[i]);
    if (own == contents.end()) {
      sample.strata[i].map_classes.emplace();
    } else if (own->second) {
      sample.strata[i].map_classes = own->second;
    }
  }
  return sample;
}

Sample Domains::sample_with(std::size_t domain, Positions& kept) const {
  for (std::uint32_t h = 0; !whole_.source_areas.empty() && h < outside_.size(); ++h) kept.push_back(h);
  std::ranges::sort(kept);
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  Sample sample = frame_;
  double other_size = size_, other_units = unit_count_;
  for (const std::uint32_t h : kept) {
    sample.strata.push_back(outside_[h]);
    other_size -= outside_[h].size;
    other_units -= count_units(whole_.strata[h]);
  }
  if (kept.size() < outside_.size()) {
    sample.strata.push_back({.size = std::max(0.0, other_size),
                             .map_classes = std::vector<ClassIndex>(),
                             .units = {Cell{.count = other_units}}});
  }
  const auto own = [&](std::uint32_t h) -> Stratum& {
    return sample.strata[std::ranges::lower_bound(kept, h) - kept.begin()];
  };

  for (const auto& [h, i] : units_[domain]) {
    const Cell& cell = whole_.strata[h].units[i];
    add_outside(own(h).units, cell.source, -cell.count);
  }
  for (const auto& [h, i] : units_[domain]) own(h).units.push_back(whole_.strata[h].units[i]);

  const auto is_inside = [&](const Cell& cell) {
    return cell.map != kOutside &&
           std::ranges::count(domains_of_(cell), static_cast<std::int32_t>(domain)) > 0;
  };
  std::vector<Cell> cells;
  const auto add_cluster = [&](std::uint32_t h, std::uint32_t i) {
    const Clusters& clusters = whole_.strata[h].clusters;
    cells.clear();
    for (const Cell& cell : cells_of(clusters, i)) {
      if (!is_inside(cell)) add_outside(cells, cell.source, cell.count);
    }
    std::ranges::copy_if(cells_of(clusters, i), std::back_inserter(cells), is_inside);
    own(h).clusters.add(cells, clusters.site(i));
  };
  for (const auto& [h, i] : sites_) add_cluster(h, i);
  for (const auto& [h, i] : clusters_[domain]) {
    add_cluster(h, i);
    add_outside(own(h).outside_clusters, whole_.strata[h].clusters, i, -1);
  }

  for (Stratum& stratum : sample.strata) {
    std::erase_if(stratum.units, [](const Cell& cell) { return cell.count <= 0; });
    std::erase_if(stratum.outside_clusters.pixels, [](const auto& entry) { return entry.second <= 0; });
  }
  return sample;
}

}  // namespace mapacc
