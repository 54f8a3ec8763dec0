#include "pass/cross_tab.hpp"

#include <numeric>

#include "base/message.hpp"
#include "grid/raster/parallel.hpp"
#include "mapacc/model/limits.hpp"

namespace mapacc {
namespace {

void require_few_combinations(std::size_t combinations) {
  if (combinations <= kMaxCombinations) return;
  fail("the maps show more than {} combinations of classes, which is the limit. Compare fewer at a time.",
       kMaxCombinations);
}

/// One worker's counts, by its own numbering of combinations.
class Tabulator {
 public:
  Tabulator(const ScanPlan& plan, const Layers& layers)
      : reader_(plan, layers), counter_(reader_.plane_bytes(), [this](std::span<const std::uint64_t> values) {
          combinations.push_back(reader_.read(values));
          if (combinations.back().layers.size() > 2) require_few_combinations(combinations.size());
        }) {}

  void count(const Patch& patch, const PixelWeights& total_weights, const PixelWeights& shape_weights) {
    reader_.select(patch.planes, planes_);
    if (patch.whole) counter_.count_all(planes_, patch.window, total_weights, totals);
    if (patch.spans.empty()) return;
    counter_.count_spans(planes_, patch.window, patch.spans, shape_weights, latest_);
    constexpr std::size_t kBatch = 4096;
    if (latest_.size() >= kBatch) close_batch();
  }

  // Batches of an exact size, as one growing vector would hold its counts twice while it moves.
  void close_batch() {
    shape_counts.push_back(latest_);
    latest_.clear();
  }

  std::vector<PixelCombination> combinations;
  std::vector<Amount> totals;
  std::vector<std::vector<ShapeCount>> shape_counts;

 private:
  CombinationReader reader_;
  Counter counter_;
  std::vector<Plane> planes_;
  std::vector<ShapeCount> latest_;
};

/// Puts the combinations of all tabulators in one order, and gives each tabulator's positions in it.
std::vector<std::vector<std::uint32_t>> merge_combinations(
    std::span<const std::unique_ptr<Tabulator>> tabulators, std::vector<PixelCombination>& merged) {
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
  run_tasks(tabulators.size(), static_cast<int>(tabulators.size()), [&](int, std::size_t s) {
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

void merge_counts(Tabulator& tabulator, std::span<const std::uint32_t> positions, CrossTab& table) {
  for (std::size_t i = 0; i < tabulator.totals.size(); ++i) table.totals[positions[i]] += tabulator.totals[i];
  tabulator.close_batch();
  for (std::vector<ShapeCount>& batch : tabulator.shape_counts) {
    for (ShapeCount& shape_count : batch) shape_count.combination = positions[shape_count.combination];
    table.shape_counts.push_back(std::move(batch));
  }
}

/// The making of one table, by all workers.
class Tabulation {
 public:
  Tabulation(const ScanPlan& plan, Layers layers, int workers)
      : plan_(plan), layers_(std::move(layers)), tabulators_(workers) {}

  void count(int worker, const Patch& patch, const PixelWeights& total_weights,
             const PixelWeights& shape_weights) try {
    if (!tabulators_[worker]) tabulators_[worker] = std::make_unique<Tabulator>(plan_, layers_);
    tabulators_[worker]->count(patch, total_weights, shape_weights);
  } catch (const TooManyCombinations& error) {
    std::vector<std::string> paths;
    for (const Alignment& alignment : plan_.rasters) paths.push_back(alignment.raster().path());
    fail("{}: {}", list_some(paths), error.what());
  }

  CrossTab finish(Findings findings) {
    std::erase(tabulators_, nullptr);
    CrossTab table{.findings = std::move(findings)};
    const auto positions = merge_combinations(tabulators_, table.combinations);
    table.totals.resize(table.combinations.size());
    for (std::size_t i = 0; i < tabulators_.size(); ++i) merge_counts(*tabulators_[i], positions[i], table);
    tabulators_.clear();
    return table;
  }

 private:
  const ScanPlan& plan_;
  Layers layers_;
  std::vector<std::unique_ptr<Tabulator>> tabulators_;
};

}  // namespace

void require_few_values(const Raster& raster, std::size_t values) {
  if (values <= kMaxClasses) return;
  throw NotClasses(
      raster.path(),
      fmt::format("holds more than {} different values, which is the limit for classes. If it is a "
                  "continuous raster, use mapacc continuous; if it numbers segments, classify them.",
                  kMaxClasses));
}

CombinationReader::CombinationReader(const ScanPlan& plan, Layers layers)
    : plan_(plan),
      layers_(std::move(layers)),
      codes_(plan.rasters.size()),
      small_values_(plan.rasters.size()) {
  std::vector<std::size_t> all_bytes, starts;
  for (const Alignment& alignment : plan.rasters) {
    std::vector<std::size_t> bytes = alignment.plane_bytes();
    if (const Raster& raster = alignment.raster(); raster.holds_values()) {
      bytes.erase(bytes.begin() + 1, bytes.begin() + std::ssize(raster.plane_bytes));
      bytes[0] = sizeof(kNoValue);
    }
    starts.push_back(all_bytes.size());
    plane_counts_.push_back(bytes.size());
    all_bytes.insert(all_bytes.end(), bytes.begin(), bytes.end());
  }
  const std::size_t of_rasters = all_bytes.size();
  for (const auto* overlay : {&plan.aoi, &plan.zones}) {
    if (*overlay) all_bytes.push_back(sizeof(Overlay::kOverlap));
  }
  if (!plan.buffers.empty()) all_bytes.push_back(sizeof(PixelCombination::buffer));

  if (layers_.empty()) {
    layers_.resize(plan.rasters.size());
    std::iota(layers_.begin(), layers_.end(), 0);
  }
  const auto take = [&](std::size_t first, std::size_t count) {
    for (std::size_t plane = first; plane < first + count; ++plane) {
      planes_.push_back(plane);
      plane_bytes_.push_back(all_bytes[plane]);
    }
  };
  for (const std::size_t i : layers_) take(starts[i], plane_counts_[i]);
  take(of_rasters, all_bytes.size() - of_rasters);
}

LayerValue CombinationReader::read_layer(std::size_t layer, std::span<const std::uint64_t> values) {
  const Alignment& alignment = plan_.rasters[layer];
  std::optional<Code> code = alignment.raster().holds_values() ? values[0] : alignment.raster().code(values);
  if (alignment.raster().holds_values() && code == kNoValue) code.reset();
  if (code && codes_[layer].insert(*code).second)
    require_few_values(alignment.raster(), codes_[layer].size());
  return {alignment.on_raster(values), code};
}

PixelCombination CombinationReader::read(std::span<const std::uint64_t> values) {
  PixelCombination combination;
  combination.layers.reserve(layers_.size());
  for (const std::size_t i : layers_) {
    const auto own = values.first(plane_counts_[i]);
    values = values.subspan(own.size());
    const bool small = own.size() == 1 && own[0] < small_values_[i].size();
    if (small && !small_values_[i][own[0]]) small_values_[i][own[0]] = read_layer(i, own);
    combination.layers.push_back(small ? *small_values_[i][own[0]] : read_layer(i, own));
  }
  if (plan_.aoi) combination.in_aoi = values.front() != 0;
  if (plan_.zones) combination.zone = static_cast<std::uint16_t>(values[plan_.aoi ? 1 : 0]);
  if (!plan_.buffers.empty()) combination.buffer = static_cast<std::uint8_t>(values.back());
  return combination;
}

CrossTab cross_tabulate(const ScanPlan& plan, const PixelWeights& weights, bool weigh_shapes,
                        const Execution& execution, const PixelVisitor& visitor) {
  return std::move(
      cross_tabulate_each(plan, std::array{Layers()}, weights, weigh_shapes, execution, visitor)[0]);
}

CrossTab cross_tabulate_shapes(const ScanPlan& plan, const Execution& execution,
                               const std::function<void(int, const Patch&)>& take) {
  Tabulation tabulation(plan, {}, worker_count(execution.threads));
  const PixelWeights plain;
  return tabulation.finish(scan(plan, execution, [&](int worker, const Patch& patch) {
    if (patch.whole) take(worker, patch);
    tabulation.count(worker, {patch.window, false, patch.planes, patch.spans}, plain, plain);
  }));
}

std::vector<CrossTab> cross_tabulate_each(const ScanPlan& plan, std::span<const Layers> selections,
                                          const PixelWeights& weights, bool weigh_shapes,
                                          const Execution& execution, const PixelVisitor& visitor) {
  std::vector<Tabulation> all;
  for (const Layers& layers : selections) all.emplace_back(plan, layers, worker_count(execution.threads));
  const PixelWeights plain;
  const Findings findings =
      scan_classes(plan, weights, visitor, execution, [&](int worker, const Patch& patch) {
        for (Tabulation& one : all) one.count(worker, patch, weights, weigh_shapes ? weights : plain);
      });
  std::vector<CrossTab> tables;
  for (Tabulation& one : all) tables.push_back(one.finish(findings));
  return tables;
}

CrossTab select_layers(CrossTab table, const Layers& layers) {
  for (PixelCombination& combination : table.combinations) {
    const auto all = std::exchange(combination.layers, {});
    for (const std::size_t layer : layers) combination.layers.push_back(all[layer]);
  }
  CrossTab selected{table.combinations, {}, std::move(table.shape_counts), std::move(table.findings)};
  std::ranges::sort(selected.combinations);
  const auto repeats = std::ranges::unique(selected.combinations);
  selected.combinations.erase(repeats.begin(), repeats.end());
  selected.totals.resize(selected.combinations.size());
  std::vector<std::uint32_t> positions;
  for (std::size_t i = 0; i < table.combinations.size(); ++i)
    selected.totals[positions.emplace_back(selected.position_of(table.combinations[i]))] += table.totals[i];
  for (std::vector<ShapeCount>& batch : selected.shape_counts) {
    for (ShapeCount& count : batch) count.combination = positions[count.combination];
  }
  return selected;
}

}  // namespace mapacc
