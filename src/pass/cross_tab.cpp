#include "pass/cross_tab.hpp"

#include <numeric>

#include "base/message.hpp"
#include "grid/raster/parallel.hpp"
#include "mapacc/model/limits.hpp"
#include "pass/tabulator.hpp"

namespace mapacc {

void require_few_values(const Raster& raster, std::size_t values) {
  if (values <= kMaxClasses) return;
  throw NotClasses(
      raster.path(),
      fmt::format("holds more than {} different values, which is the limit for classes. If it is a "
                  "continuous raster, use mapacc continuous; if it numbers segments, classify them.",
                  kMaxClasses));
}

CombinationReader::CombinationReader(const ScanPlan& plan, Layers layers, bool with_ground)
    : plan_(plan),
      layers_(std::move(layers)),
      with_ground_(with_ground),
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
  if (with_ground) all_bytes.push_back(sizeof(SharedGround));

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
  if (!plan_.buffers.empty())
    combination.buffer = static_cast<std::uint8_t>(values.rbegin()[with_ground_ ? 1 : 0]);
  if (with_ground_) combination.ground = static_cast<SharedGround>(values.back());
  return combination;
}

CrossTab cross_tabulate(const ScanPlan& plan, const PixelWeights& weights, bool weigh_shapes,
                        const Execution& execution, const PixelVisitor& visitor) {
  return std::move(
      cross_tabulate_each(plan, std::array{Layers()}, weights, weigh_shapes, execution, visitor)[0]);
}

std::vector<CrossTab> cross_tabulate_each(const ScanPlan& plan, std::span<const Layers> selections,
                                          const PixelWeights& weights, bool weigh_shapes,
                                          const Execution& execution, const PixelVisitor& visitor) {
  const int workers = worker_count(execution.threads);
  std::vector<std::vector<std::unique_ptr<Tabulator>>> all(selections.size());  // And by worker.
  for (auto& tabulators : all) tabulators.resize(workers);
  const PixelWeights plain;
  const Findings findings =
      scan_classes(plan, weights, visitor, execution, [&](int worker, const Patch& patch) {
        for (std::size_t i = 0; i < all.size(); ++i) {
          std::unique_ptr<Tabulator>& own = all[i][worker];
          if (!own) own = std::make_unique<Tabulator>(plan, CombinationReader(plan, selections[i]));
          own->count(patch, weights, weigh_shapes ? weights : plain);
        }
      });
  std::vector<CrossTab> tables;
  for (auto& tabulators : all) tables.push_back(Tabulator::merge(std::move(tabulators), findings, workers));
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
