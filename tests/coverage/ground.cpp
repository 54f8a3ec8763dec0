#include "ground.hpp"

#include <algorithm>
#include <cmath>

#include "units.hpp"

namespace mapacc::coverage {
namespace {

std::vector<Cell> true_cells(const TrueMap& map, bool split_class) {
  const auto classes = static_cast<ClassIndex>(map.shares.size());
  std::vector<Cell> cells;
  for (ClassIndex j = 0; j < classes; ++j) {
    for (ClassIndex i = 0; i < classes; ++i) {
      const double wrong = (1 - map.accuracies[j]) * map.shares[i] / (1 - map.shares[j]);
      const double share = map.shares[j] * (i == j ? map.accuracies[j] : wrong);
      const double split_off = split_class && i == 0 ? (j == 0 ? 0.3 : 0.7) : 0;
      cells.push_back({i, j, share * (1 - split_off), i});
      if (split_off > 0) cells.push_back({i, j, share * split_off, classes});
    }
  }
  return cells;
}

/// Splits each cell by the rival's class. It spoils a pixel by taking it for the next class.
std::vector<Cell> with_rival(std::span<const Cell> cells, const Rival& rival, ClassIndex classes) {
  std::vector<Cell> joint;
  for (const Cell& cell : cells) {
    const bool right = cell.map == cell.reference;
    const double changed = right ? rival.spoils : rival.mends;
    joint.push_back({cell.map, cell.reference, cell.count * (1 - changed), 0, cell.map});
    joint.push_back({cell.map, cell.reference, cell.count * changed, 0,
                     right ? (cell.map + 1) % classes : cell.reference});
  }
  return joint;
}

/// The part of a cell's ground that lies in stratum h.
double share_in_stratum(const Cell& cell, ClassIndex h, Strata strata, ClassIndex classes) {
  if (strata == Strata::kNone) return 1;
  if (strata == Strata::kMap || strata == Strata::kPost) return cell.map == h ? 1 : 0;
  if (strata == Strata::kBuffer) {
    const double around_last = cell.map != 0 ? 0 : cell.reference == classes - 1 ? 0.9 : 0.05;
    return h == classes ? around_last : cell.map == h ? 1 - around_last : 0;
  }
  if (strata != Strata::kOther) return cell.reference == h ? 1 : 0;
  // An older map: mostly like this one, at times right where this one is wrong, at times off by a class.
  return (cell.map == h ? 0.8 : 0) + (cell.reference == h ? 0.17 : 0) +
         ((cell.map + 1) % classes == h ? 0.03 : 0);
}

/// Draws at random, and merges each class of the map that got fewer than 2 points into the smallest that got
/// more.
Sample post_stratified(Sample sample, std::span<const std::vector<Cell>> cells, int units,
                       std::mt19937_64& random) {
  std::vector<Cell> all, drawn;
  for (const std::vector<Cell>& own : cells) all.insert(all.end(), own.begin(), own.end());
  scatter(all, units, random, drawn);
  std::vector<double> counts(cells.size());
  for (const Cell& cell : drawn) {
    sample.strata[cell.map].units.push_back(cell);
    counts[cell.map] += cell.count;
  }
  const auto is_small = [&](const Stratum& stratum) { return counts[stratum.map_classes->front()] < 2; };
  Stratum& host = *std::ranges::min_element(sample.strata, {},
                                            [&](const Stratum& s) { return std::pair(is_small(s), s.size); });
  for (const Stratum& stratum : sample.strata) {
    if (!is_small(stratum)) continue;
    host.size += stratum.size;
    host.map_classes->push_back(stratum.map_classes->front());
    host.units.insert(host.units.end(), stratum.units.begin(), stratum.units.end());
  }
  std::erase_if(sample.strata, is_small);
  return sample;
}

}  // namespace

Ground::Ground(const TrueMap& map, const Plan& plan)
    : plan_(plan), truth_(map.shares.size()), rival_truth_(truth_) {
  const auto classes = static_cast<ClassIndex>(map.shares.size());
  std::vector<Cell> cells = true_cells(map, plan.split_class);
  if (plan.rival) cells = with_rival(cells, *plan.rival, classes);
  const bool by_reference = plan.strata == Strata::kGivenPriors || plan.strata == Strata::kEstimatedPriors;
  design_ = {.design = by_reference ? Design::kPriors : Design::kStratified,
             .classes = std::vector<std::string>(classes),
             .sizes_are_areas = !by_reference};
  if (plan.strata == Strata::kNone) design_.design = Design::kRandom;

  const ClassIndex strata = plan.strata == Strata::kNone     ? 1
                            : plan.strata == Strata::kBuffer ? classes + 1
                                                             : classes;
  for (ClassIndex h = 0; h < strata; ++h) {
    Stratum stratum{.size = 0};
    if (plan.strata == Strata::kMap || plan.strata == Strata::kPost || plan.strata == Strata::kBuffer)
      stratum.map_classes = {{h % classes}};
    if (by_reference) stratum.reference_class = h;
    std::vector<Cell>& own = cells_.emplace_back();
    for (const Cell& cell : cells) {
      const double share = cell.count * share_in_stratum(cell, h, plan.strata, classes);
      if (share == 0) continue;
      // A domain that favours some classes, and errors, has figures of its own.
      const double favour = (cell.reference % 2 == 0 ? 0.4 : 0.6) + (cell.map == cell.reference ? 0 : 0.2);
      const double inside = plan.domain ? plan.domain_scale * favour : 1;
      own.push_back({cell.map, cell.reference, share * inside, cell.source, cell.second});
      if (plan.domain) own.push_back({kOutside, kOutside, share * (1 - inside), cell.source});
      truth_(cell.map, cell.reference) += share * inside;
      if (plan.rival) rival_truth_(cell.second, cell.reference) += share * inside;
      stratum.size += share;
    }
    std::ranges::stable_sort(own, {}, &Cell::reference);
    design_.strata.push_back(stratum);
  }
  if (plan.strata == Strata::kEstimatedPriors) {
    design_.source_areas.resize(classes + (plan.split_class ? 1 : 0));
    for (const Cell& cell : cells) {
      design_.source_areas[cell.source].area += cell.count;
      design_.source_areas[cell.source].map = cell.map;
    }
  }
}

Sample Ground::draw(int per_class, std::mt19937_64& random) const {
  Sample sample = design_;
  const auto units = static_cast<int>(per_class * sample.classes.size());
  if (plan_.strata == Strata::kPost) return post_stratified(std::move(sample), cells_, units, random);
  draw_units(plan_.units, cells_, units / static_cast<int>(cells_.size()), random, sample);
  if (plan_.units != Units::kWeightedPoints && plan_.units != Units::kTwoStage) return sample;
  // Only the weights tell how large a stratum is. Those of a unit add up to 1 on average.
  sample.known_sizes = false;
  for (Stratum& stratum : sample.strata) {
    double weights = 0;
    for (const Clusters::Part part : stratum.clusters.parts()) weights += part.count;
    stratum.size *= weights / static_cast<double>(stratum.clusters.size());
  }
  return sample;
}

}  // namespace mapacc::coverage
