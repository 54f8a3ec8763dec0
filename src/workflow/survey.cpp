#include "workflow/survey.hpp"

#include <algorithm>
#include <memory>
#include <unordered_set>

#include <fmt/format.h>

#include "grid/parallel.hpp"
#include "mapacc/model/limits.hpp"

namespace mapacc {
namespace {

/// One worker's counts, by its own numbering of combinations.
class Surveyor {
 public:
  explicit Surveyor(const ScanPlan& plan)
      : plan_(plan),
        codes_(plan.rasters.size()),
        counter_(plan.plane_bytes(), [this](std::span<const std::uint64_t> values) { interpret(values); }) {
    for (const Alignment& alignment : plan.rasters) plane_counts_.push_back(alignment.plane_bytes().size());
  }

  void count(const Patch& patch, const PixelWeights& total_weights, const PixelWeights& tally_weights) {
    if (patch.whole) counter_.count_all(patch.planes, patch.window, total_weights, totals);
    if (patch.spans.empty()) return;
    counter_.count_spans(patch.planes, patch.window, patch.spans, tally_weights, latest_);
    constexpr std::size_t kBatch = 4096;
    if (latest_.size() >= kBatch) close_batch();
  }

  // Batches of an exact size, as one growing vector would hold its tallies twice while it moves.
  void close_batch() {
    tallies.push_back(latest_);
    latest_.clear();
  }

  std::vector<Finding> findings;
  std::vector<Amount> totals;
  std::vector<std::vector<Tally>> tallies;

 private:
  void interpret(std::span<const std::uint64_t> values) {
    Finding finding;
    for (std::size_t i = 0; i < plan_.rasters.size(); ++i) {
      const Alignment& alignment = plan_.rasters[i];
      const auto own = values.first(plane_counts_[i]);
      values = values.subspan(own.size());
      const std::optional<Code> code = alignment.raster().code(own);
      if (code && codes_[i].insert(*code).second && codes_[i].size() > kMaxClasses) {
        throw Error(
            fmt::format("{}: holds more than {} different values, which is the limit for classes. If it is a "
                        "continuous raster, use mapacc continuous; if it numbers segments, classify them.",
                        alignment.raster().path(), kMaxClasses));
      }
      finding.rasters.push_back({alignment.on_raster(own), code});
    }
    if (plan_.aoi) finding.in_aoi = values.front() != 0;
    if (plan_.zones) finding.zone = static_cast<std::uint16_t>(values.back());
    findings.push_back(std::move(finding));
  }

  const ScanPlan& plan_;
  std::vector<std::size_t> plane_counts_;
  std::vector<std::unordered_set<Code>> codes_;
  Counter counter_;
  std::vector<Tally> latest_;
};

void merge_surveyor(Surveyor& surveyor, Survey& survey) {
  std::vector<std::uint32_t> positions;
  for (const Finding& finding : surveyor.findings) {
    positions.push_back(static_cast<std::uint32_t>(std::ranges::lower_bound(survey.findings, finding) -
                                                   survey.findings.begin()));
  }
  for (std::size_t i = 0; i < surveyor.totals.size(); ++i) survey.totals[positions[i]] += surveyor.totals[i];
  surveyor.close_batch();
  for (std::vector<Tally>& batch : surveyor.tallies) {
    for (Tally& tally : batch) tally.combination = positions[tally.combination];
    survey.tallies.push_back(std::move(batch));
  }
}

}  // namespace

Survey survey(const ScanPlan& plan, const PixelWeights& weights, bool weigh_tallies,
              const Execution& execution, const Lens* lens) {
  std::vector<std::unique_ptr<Surveyor>> surveyors(worker_count(execution.threads));
  const PixelWeights plain;
  Survey result;
  result.links = scan(plan, execution, [&](int worker, const Patch& patch) {
    if (!surveyors[worker])
      surveyors[worker] = std::make_unique<Surveyor>(lens != nullptr ? *lens->seen : plan);
    surveyors[worker]->count(lens != nullptr ? lens->view(worker, patch) : patch, weights,
                             weigh_tallies ? weights : plain);
  });
  std::erase(surveyors, nullptr);

  std::vector<Finding>& findings = result.findings;
  for (const auto& surveyor : surveyors)
    findings.insert(findings.end(), surveyor->findings.begin(), surveyor->findings.end());
  std::ranges::sort(findings);
  findings.erase(std::unique(findings.begin(), findings.end()), findings.end());
  result.totals.resize(findings.size());
  for (const auto& surveyor : surveyors) merge_surveyor(*surveyor, result);
  return result;
}

}  // namespace mapacc
