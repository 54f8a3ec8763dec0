#include "stats/error_totals.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace mapacc {
namespace {

constexpr std::size_t kScatterPairs = 2000;

void widen(ValueRange& range, std::span<const double> values) {
  ValueRange wider = range;
  for (const double value : values) {
    if (value >= wider.low && value <= wider.high) [[likely]]
      continue;
    wider = {std::min(wider.low, value), std::max(wider.high, value)};
  }
  range = wider;
}

ValueRange joined(ValueRange a, ValueRange b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

}  // namespace

// Chan, Golub & LeVeque (1979).
void Moments::merge(const Moments& other) {
  if (other.weight == 0) return;
  const double share = other.weight / (weight + other.weight);
  const double map_gap = other.map_mean - map_mean;
  const double reference_gap = other.reference_mean - reference_mean;
  map_squares += other.map_squares + weight * share * map_gap * map_gap;
  reference_squares += other.reference_squares + weight * share * reference_gap * reference_gap;
  products += other.products + weight * share * map_gap * reference_gap;
  map_mean += share * map_gap;
  reference_mean += share * reference_gap;
  weight += other.weight;
}

template <class Weight>
void ErrorTotals::add_batch(std::span<const double> map, std::span<const double> reference,
                            Weight weight_of) {
  // Sums are about the first pair that counts, and only then moved to the batch's means.
  std::size_t first = 0;
  while (first + 1 < map.size() && weight_of(first) == 0) ++first;
  const ValuePair pivot{reference[first], map[first]};
  Moments sums;
  for (std::size_t i = 0; i < map.size(); ++i) {
    const double weight = weight_of(i);
    const double dx = map[i] - pivot.map;
    const double dy = reference[i] - pivot.reference;
    sums.weight += weight;
    sums.map_mean += weight * dx;
    sums.reference_mean += weight * dy;
    sums.map_squares += weight * dx * dx;
    sums.reference_squares += weight * dy * dy;
    sums.products += weight * dx * dy;
  }
  double relative = 0;
  double left_out = 0;
  std::uint64_t zeros = 0;
  for (std::size_t i = 0; i < map.size(); ++i) {
    const double weight = weight_of(i);
    const double error = map[i] - reference[i];
    const double absolute = weight * std::abs(error);
    ranges.at(reference[i]) += {weight, weight * error, absolute, weight * error * error};
    if (reference[i] != 0) {
      relative += absolute / std::abs(reference[i]);
    } else {
      left_out += weight;
      ++zeros;
    }
  }
  relative_errors += relative;
  relative_weight += sums.weight - left_out;
  zero_references += zeros;
  if (sums.weight == 0) return;
  const double dx = sums.map_mean / sums.weight;
  const double dy = sums.reference_mean / sums.weight;
  moments.merge({sums.weight, pivot.map + dx, pivot.reference + dy, sums.map_squares - sums.weight * dx * dx,
                 sums.reference_squares - sums.weight * dy * dy, sums.products - sums.weight * dx * dy});
}

void ErrorTotals::add(std::span<const double> map, std::span<const double> reference,
                      std::span<const double> weights) {
  constexpr std::size_t kBatch = 1024;
  if (map.empty()) return;
  widen(map_range, map);
  widen(reference_range, reference);
  if (!in_bounds()) return;
  ranges.cover(reference_range.low, reference_range.high);
  for (std::size_t begin = 0; begin < map.size(); begin += kBatch) {
    const std::size_t size = std::min(kBatch, map.size() - begin);
    if (weights.empty()) {
      add_batch(map.subspan(begin, size), reference.subspan(begin, size), [](std::size_t) { return 1.0; });
    } else {
      add_batch(map.subspan(begin, size), reference.subspan(begin, size),
                [&](std::size_t i) { return weights[begin + i]; });
    }
  }
}

void ErrorTotals::merge(const ErrorTotals& other) {
  moments.merge(other.moments);
  ranges.merge(other.ranges);
  relative_errors += other.relative_errors;
  relative_weight += other.relative_weight;
  zero_references += other.zero_references;
  map_range = joined(map_range, other.map_range);
  reference_range = joined(reference_range, other.reference_range);
}

void Scatter::add(std::uint64_t place, std::span<const double> map, std::span<const double> reference) {
  // Steps of the golden ratio from a scrambled start give each pair an even lot, for one addition.
  constexpr std::uint64_t kGolden = 0x9e3779b97f4a7c15;
  std::uint64_t lot = place;
  for (int round = 0; round < 3; ++round) lot = ((lot ^ (lot >> 31)) + 1) * kGolden;
  for (std::size_t i = 0; i < map.size(); ++i, lot += kGolden) {
    if (lot > highest_lot_) continue;
    entries_.push_back({lot, {reference[i], map[i]}});
    if (entries_.size() == 2 * kScatterPairs) trim();
  }
}

void Scatter::trim() {
  std::sort(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) {
    return a.lot != b.lot ? a.lot < b.lot
                          : std::tie(a.pair.reference, a.pair.map) < std::tie(b.pair.reference, b.pair.map);
  });
  if (entries_.size() < kScatterPairs) return;
  entries_.resize(kScatterPairs);
  highest_lot_ = entries_.back().lot;
}

void Scatter::merge(const Scatter& other) {
  entries_.insert(entries_.end(), other.entries_.begin(), other.entries_.end());
  trim();
}

std::vector<ValuePair> Scatter::pairs() && {
  trim();
  std::vector<ValuePair> pairs(entries_.size());
  std::ranges::transform(entries_, pairs.begin(), &Entry::pair);
  return pairs;
}

}  // namespace mapacc
