#include "workflow/survey_evidence.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

namespace mapacc {
namespace {

// Weights are added up as whole numbers before they become areas, so that tiling cannot change a last digit.
void join_split_tallies(Survey& survey) {
  std::vector<Tally> all;
  for (const std::vector<Tally>& batch : survey.tallies) all.insert(all.end(), batch.begin(), batch.end());
  const auto key = [](const Tally& t) {
    return std::tuple<std::uint32_t, Claim, std::uint32_t>(t.by.shape, t.by.claim, t.combination);
  };
  std::ranges::sort(all, {}, key);
  std::vector<Tally> joined;
  for (const Tally& tally : all) {
    if (joined.empty() || key(joined.back()) != key(tally))
      joined.push_back({tally.by, tally.combination, {}});
    joined.back().amount += tally.amount;
  }
  survey.tallies = {std::move(joined)};
}

}  // namespace

std::vector<std::uint32_t> add_grounds(const Survey& survey, std::size_t map, Evidence& evidence) {
  std::map<Ground, std::uint32_t> known;
  for (const Ground& ground : evidence.grounds)
    known.emplace(ground, static_cast<std::uint32_t>(known.size()));
  std::vector<std::uint32_t> grounds;
  const Finding* last = nullptr;
  for (const Finding& finding : survey.findings) {
    // Most differ from the one before only in the reference.
    const bool same = last != nullptr && last->rasters[map] == finding.rasters[map] &&
                      last->in_aoi == finding.in_aoi && last->zone == finding.zone;
    last = &finding;
    if (same) {
      grounds.push_back(grounds.back());
      continue;
    }
    Ground ground;
    if (const auto& code = finding.rasters[map].code)
      ground.map = evidence.map_labels.intern(survey.map_labels.empty() ? std::to_string(*code)
                                                                        : survey.map_labels[*code]);
    ground.in_aoi = finding.in_aoi;
    if (finding.zone != Overlay::kOverlap) ground.zone = finding.zone - 1;
    const auto [at, added] = known.emplace(ground, static_cast<std::uint32_t>(known.size()));
    if (added) evidence.grounds.push_back(ground);
    grounds.push_back(at->second);
  }
  return grounds;
}

void add_totals(const Survey& survey, const std::vector<std::uint32_t>& grounds, const PixelWeights& weights,
                Evidence& evidence) {
  std::vector<Amount> amounts(evidence.grounds.size());
  for (std::size_t i = 0; i < grounds.size(); ++i) {
    if (survey.findings[i].in_aoi) amounts[grounds[i]] += survey.totals[i];
  }
  evidence.totals.resize(amounts.size());
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    evidence.totals[i] += {static_cast<double>(amounts[i].pixels), square_metres(amounts[i], weights)};
  }
}

void set_counts(Survey&& survey, const std::vector<std::uint32_t>& grounds, const PixelWeights* weights,
                Evidence& evidence) {
  if (weights != nullptr) join_split_tallies(survey);
  // A counting sort: each subject's position starts at its first count, and ends at its last.
  std::vector<std::size_t>& next = evidence.count_ends;
  next.assign(evidence.subjects.size() + 1, 0);
  for (const std::vector<Tally>& batch : survey.tallies) {
    for (const Tally& tally : batch) ++next[tally.by.shape + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  evidence.counts.resize(next.back());
  next.pop_back();
  for (const std::vector<Tally>& batch : std::exchange(survey.tallies, {})) {
    for (const auto& [by, finding, amount] : batch) {
      const double area = weights != nullptr ? square_metres(amount, *weights) : 0;
      evidence.counts[next[by.shape]++] = {
          grounds[finding], by.claim, {static_cast<double>(amount.pixels), area}};
    }
  }
  evidence.links = std::move(survey.links);
}

void set_placements(const Footprint& footprint, Evidence& evidence) {
  for (std::size_t i = 0; i < evidence.subjects.size(); ++i) {
    Subject& subject = evidence.subjects[i];
    if (subject.excluded) continue;
    const Placement placement = footprint.placements()[i];
    if (placement == Placement::kSmallPolygon) subject.kind = Subject::Kind::kSmallPolygon;
    if (placement == Placement::kNoPixel) subject.excluded = Exclusion::kNoPixel;
    if (placement == Placement::kNoArea) subject.excluded = Exclusion::kNoGeometry;
  }
}

}  // namespace mapacc
