#include "doubts/evidence.hpp"

#include <algorithm>
#include <numeric>

namespace mapacc {
namespace {

std::vector<Evidence::Meeting> join_meetings(std::span<const Evidence::Meeting> all) {
  const auto key = [](const Evidence::Meeting& one) {
    return std::pair(one.classes.map, one.classes.reference);
  };
  std::vector<Evidence::Meeting> joined;
  PositionIndex positions;
  for (const Evidence::Meeting& one : all) {
    const std::uint32_t at = positions.find_or_add(
        hash_with(one.classes.map, one.classes.reference), static_cast<std::uint32_t>(joined.size()),
        [&](std::uint32_t other) { return key(joined[other]) == key(one); });
    if (at == joined.size()) joined.push_back({one.classes, 0});
    joined[at].count += one.count;
  }
  std::ranges::sort(joined, {}, key);
  return joined;
}

std::vector<double> mapped_shares(const AssessedSample& sample, const Settings& settings) {
  std::vector<double> shares(sample.classes.size());
  if (sample.design == Design::kCensus || !needs_mapped_areas(sample.tally.reference, settings))
    return shares;
  std::ranges::transform(mapped_sizes(sample.tally, sample.classes), shares.begin(), &PixelArea::pixels);
  const double whole = std::max(1.0, std::reduce(shares.begin(), shares.end()));
  for (double& share : shares) share /= whole;
  return shares;
}

}  // namespace

Evidence::Evidence(const AssessedSample& its_sample, const Settings& its_settings, Warnings& its_warnings)
    : sample(its_sample),
      settings(its_settings),
      classes(sample.classes),
      map(sample.tally.maps[0]),
      reference(sample.tally.reference),
      warnings(its_warnings),
      labels{classes.of_map(), classes.of_reference()},
      agreed(classes.size()),
      on_nodata(classes.size()),
      mapped_share(mapped_shares(sample, settings)) {
  for (const Outcome& outcome : sample.units.outcomes) {
    if (outcome.excluded == Exclusion::kMapNodata) on_nodata[outcome.reference] += outcome.count();
    if (!outcome.excluded && outcome.count() > 0)
      meetings.push_back({{sample.mapped(outcome), outcome.reference}, outcome.count()});
  }
  meetings = join_meetings(meetings);
  for (const Axis side : {Axis::kMap, Axis::kReference}) {
    counts[side].resize(classes.size());
    has[side].resize(classes.size());
    for (const Meeting& meeting : meetings) counts[side][meeting.classes[side]] += meeting.count;
    for (const LabelClass& label : labels[side]) has[side][label.id] = has[side][label.id] || !label.ignored;
  }
  for (const auto& [met, count] : meetings) {
    total += count;
    if (met.map == met.reference) agreed[met.map] = count;
  }
  units = reference.kind == ReferenceKind::kFeatures ? static_cast<double>(sample.units.account.used) : total;
}

bool Evidence::is_chip() const {
  constexpr double kLargestChip = 2048 * 2048;
  return reference.kind == ReferenceKind::kRaster && sample.tally.areas_in_pixels && total <= kLargestChip;
}

std::size_t Evidence::classes_met(Axis side) const {
  return std::ranges::count_if(counts[side], [](double count) { return count > 0; });
}

double Evidence::hidden() const {
  return std::reduce(on_nodata.begin(), on_nodata.end());
}

double Evidence::accuracy() const {
  return std::reduce(agreed.begin(), agreed.end()) / total;
}

}  // namespace mapacc
