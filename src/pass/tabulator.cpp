#include "pass/tabulator.hpp"

#include "base/message.hpp"
#include "grid/raster/parallel.hpp"
#include "mapacc/model/limits.hpp"

namespace mapacc {
namespace {

constexpr std::size_t kBatch = 4096;

void require_few_combinations(std::size_t combinations) {
  if (combinations <= kMaxCombinations) return;
  fail("the maps show more than {} combinations of classes, which is the limit. Compare fewer at a time.",
       kMaxCombinations);
}

/// Puts the combinations of all tabulators in one order, and gives each tabulator's positions in it.
std::vector<std::vector<std::uint32_t>> merge_combinations(
    std::span<const std::unique_ptr<Tabulator>> tabulators, int workers,
    std::vector<PixelCombination>& merged) {
  std::vector<std::vector<std::uint32_t>> positions(tabulators.size());
  std::vector<std::pair<PixelCombination*, std::uint32_t*>> all;
  std::vector<std::ptrdiff_t> starts{0};
  for (std::size_t s = 0; s < tabulators.size(); ++s) {
    positions[s].resize(tabulators[s]->combinations.size());
    for (std::size_t i = 0; i < positions[s].size(); ++i)
      all.emplace_back(&tabulators[s]->combinations[i], &positions[s][i]);
    starts.push_back(std::ssize(all));
  }
  const auto before = [](const auto& a, const auto& b) { return *a.first < *b.first; };
  run_tasks(tabulators.size(), workers, [&](int, std::size_t s) {
    std::sort(all.begin() + starts[s], all.begin() + starts[s + 1], before);
  });
  decltype(all) sorted;
  for (std::size_t s = 0; s < tabulators.size(); ++s) {
    const decltype(all) earlier = std::exchange(sorted, {});
    std::merge(earlier.begin(), earlier.end(), all.begin() + starts[s], all.begin() + starts[s + 1],
               std::back_inserter(sorted), before);
  }
  merged.reserve(sorted.size());
  for (const auto& [combination, position] : sorted) {
    if (merged.empty() || merged.back() != *combination) merged.push_back(std::move(*combination));
    *position = static_cast<std::uint32_t>(merged.size() - 1);
  }
  return positions;
}

}  // namespace

Tabulator::Tabulator(const ScanPlan& plan, CombinationReader reader)
    : plan_(plan),
      reader_(std::move(reader)),
      counter_(reader_.plane_bytes(), [this](std::span<const std::uint64_t> values) {
        combinations.push_back(reader_.read(values));
        if (combinations.back().layers.size() > 2) require_few_combinations(combinations.size());
      }) {}

void Tabulator::count(const Patch& patch, const PixelWeights& total_weights,
                      const PixelWeights& shape_weights) try {
  reader_.select(patch.planes, planes_);
  if (patch.whole) counter_.count_all(planes_, patch.window, total_weights, totals_);
  if (patch.spans.empty()) return;
  counter_.count_spans(planes_, patch.window, patch.spans, shape_weights, latest_);

  if (latest_.size() >= kBatch) close_batch();
} catch (const TooManyCombinations& error) {
  std::vector<std::string> paths;
  for (const Alignment& alignment : plan_.rasters) paths.push_back(alignment.raster().path());
  fail("{}: {}", list_some(paths), error.what());
}

// Batches of an exact size, as one growing vector would hold its counts twice while it moves. Small ones fit
// the gaps that decoded blocks leave.
void Tabulator::close_batch() {
  for (std::span<const ShapeCount> rest = latest_; !rest.empty();
       rest = rest.subspan(shape_counts_.back().size()))
    shape_counts_.emplace_back(rest.begin(),
                               rest.begin() + std::min<std::ptrdiff_t>(std::ssize(rest), 2 * kBatch));
  latest_.clear();
}

CrossTab Tabulator::merge(std::vector<std::unique_ptr<Tabulator>> tabulators, Findings findings,
                          int workers) {
  std::erase(tabulators, nullptr);
  CrossTab table{.findings = std::move(findings)};
  const auto positions = merge_combinations(tabulators, workers, table.combinations);
  table.totals.resize(table.combinations.size());
  for (std::size_t t = 0; t < tabulators.size(); ++t) {
    Tabulator& own = *tabulators[t];
    for (std::size_t i = 0; i < own.totals_.size(); ++i) table.totals[positions[t][i]] += own.totals_[i];
    own.close_batch();
    for (std::vector<ShapeCount>& batch : own.shape_counts_) {
      for (ShapeCount& shape_count : batch) shape_count.combination = positions[t][shape_count.combination];
      table.shape_counts.push_back(std::move(batch));
    }
  }
  return table;
}

}  // namespace mapacc
