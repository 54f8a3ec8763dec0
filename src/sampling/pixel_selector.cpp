#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>

#include "base/message.hpp"
#include "grid/raster/parallel.hpp"
#include "pass/run_reader.hpp"
#include "sampling/frame.hpp"

namespace mapacc {
namespace {

/// Neighbours in one row and one stratum.
struct StratumRun {
  int row, begin, end;
  StratumId stratum = kNoStratum;
  std::uint32_t combination = 0;  ///< Of the frame, where it has a stratum.
};

/// Decodes the windows, and calls `visit(window, runs)` from any worker with the runs of a row of one.
void visit_runs(PixelSelector& selector, std::span<const Window> windows,
                const std::function<void(std::size_t, std::span<const StratumRun>)>& visit) {
  const Grid& grid = selector.plan.base.grid;
  Shapes shapes;
  for (const Window& window : windows) {
    const auto corner = [&](double x, double y) { return grid.to_world({x, y}); };
    std::ranges::copy(std::array{corner(window.left, window.top), corner(window.right, window.top),
                                 corner(window.right, window.bottom), corner(window.left, window.bottom)},
                      shapes.add_ring(4, true).begin());
    shapes.end_shape();
  }
  const int workers = worker_count(selector.execution.threads);
  selector.plan.reach = Reach::kReference;
  selector.plan.reference = std::make_shared<Footprint>(std::move(shapes), grid, selector.plan.partition,
                                                        FootprintRules{}, workers);
  const SamplingFrame& frame = selector.frame;
  using Position = std::optional<std::uint32_t>;
  const auto position_of = [&](const PixelCombination& found) {
    // Ground that the first pass skipped, beyond the area of interest, has combinations of its own.
    return std::ranges::binary_search(frame.table.combinations, found)
               ? Position(frame.table.position_of(found))
               : std::nullopt;
  };
  std::vector<std::optional<RunReader<Position>>> readers(workers);
  scan_classes(selector.plan, selector.weights, {}, selector.execution, [&](int worker, const Patch& patch) {
    if (!readers[worker]) readers[worker].emplace(selector.plan, position_of);
    std::vector<StratumRun> runs;
    for (const Span& span : patch.spans) {
      runs.clear();
      readers[worker]->for_each_run(patch, span, [&](int begin, int end, Position position) {
        runs.push_back(
            {span.row, begin, end, position ? frame.strata[*position] : kNoStratum, position.value_or(0)});
      });
      visit(span.by.shape, runs);
    }
  });
}

/// The one run of each of these windows of a pixel.
std::vector<StratumRun> runs_at(PixelSelector& selector, std::span<const Window> pixels) {
  std::vector<StratumRun> found(pixels.size());
  visit_runs(selector, pixels, [&](std::size_t i, std::span<const StratumRun> runs) { found[i] = runs[0]; });
  return found;
}

/// What is wanted of one stratum in one block. Its runs arrive in any order, and are kept only until all are
/// there.
class BlockOrder {
 public:
  std::uint64_t missing = 0;           ///< The weight that has yet to arrive.
  std::vector<std::uint64_t> offsets;  ///< Of the pixels, by weight from the start, in order. Empty for all.
  std::vector<Pick> picks;

  void add(const StratumRun& run, const PixelWeights& weights) {
    runs_.push_back(run);
    missing -= weight_of_run(run, weights);
    if (missing == 0) pick(weights);
  }

 private:
  static const std::vector<std::uint64_t>& sums_along(const StratumRun& run, const PixelWeights& weights) {
    thread_local std::vector<std::uint64_t> sums;
    sums.resize(run.end - run.begin + 1);
    weights.running_sums(run.begin, run.row, sums);
    return sums;
  }

  static std::uint64_t weight_of_run(const StratumRun& run, const PixelWeights& weights) {
    const std::uint64_t each = weights.of_row(run.row);
    return each != 0 ? each * (run.end - run.begin) : sums_along(run, weights).back();
  }

  void pick(const PixelWeights& weights) {
    std::vector<StratumRun> runs = std::exchange(runs_, {});
    const auto place = [](const StratumRun& run) { return std::pair(run.row, run.begin); };
    if (!std::ranges::is_sorted(runs, {}, place)) std::ranges::sort(runs, {}, place);
    std::uint64_t before = 0;
    auto next = offsets.begin();
    for (const StratumRun& run : runs) {
      const std::uint64_t after = before + weight_of_run(run, weights);
      const auto is_due = [&] { return next != offsets.end() && *next < after; };
      if (offsets.empty() || is_due()) {
        const std::vector<std::uint64_t>& sums = sums_along(run, weights);
        const auto take = [&](int i) {
          picks.push_back({run.stratum, run.row, run.begin + i, sums[i + 1] - sums[i]});
        };
        for (int i = 0; offsets.empty() && i < run.end - run.begin; ++i) take(i);
        while (is_due())
          take(static_cast<int>(std::ranges::upper_bound(sums, *next++ - before) - sums.begin()) - 1);
      }
      before = after;
    }
  }

  std::vector<StratumRun> runs_;
};

using BlockOrders = std::map<StratumId, BlockOrder>;

/// Deals each stratum's positions out to the blocks that they fall in. A stratum without any is taken whole.
std::map<std::uint32_t, BlockOrders> place_orders(const SamplingFrame& frame,
                                                  const std::vector<std::vector<std::uint64_t>>& positions) {
  std::map<std::uint32_t, BlockOrders> orders;
  std::vector<std::uint64_t> before(positions.size());
  for (auto count = frame.counts.begin(); count != frame.counts.end();) {
    const std::uint32_t block = count->block;
    std::map<StratumId, std::uint64_t> weights;
    for (; count != frame.counts.end() && count->block == block; ++count)
      weights[frame.strata[count->combination]] += count->weight;
    weights.erase(kNoStratum);
    for (const auto& [stratum, weight] : weights) {
      const std::uint64_t start = std::exchange(before[stratum], before[stratum] + weight);
      const auto first = std::ranges::lower_bound(positions[stratum], start);
      const auto last = std::ranges::lower_bound(positions[stratum], start + weight);
      if (first == last && !positions[stratum].empty()) continue;
      BlockOrder& order = orders[block][stratum];
      order.missing = weight;
      for (auto position = first; position != last; ++position) order.offsets.push_back(*position - start);
    }
  }
  return orders;
}

/// The pixels of a lattice in the blocks that have ground to sample. Its rows are evenly spaced, and its
/// nodes lie at equal weights along them, so that every pixel's chance is in proportion to its weight.
std::vector<Window> lattice_nodes_of(const PixelSelector& selector, std::uint64_t units, Random& random) {
  constexpr std::size_t kMostNodes = 5'000'000;
  const SamplingFrame& frame = selector.frame;
  std::vector<bool> has_ground(frame.blocks.size());
  for (const BlockCount& count : frame.counts)
    has_ground[count.block] = has_ground[count.block] || frame.strata[count.combination] != kNoStratum;

  const StratumWeight& all = selector.strata[0];
  const auto each = [&](std::uint64_t total) {
    return static_cast<double>(total) / static_cast<double>(units);
  };
  const double down =
      std::min(std::sqrt(each(all.pixels)), each(all.weight) / static_cast<double>(all.heaviest));
  const double across = each(all.weight) / down;
  const double first_row = random.fraction();
  const double first_node = random.fraction();
  const Grid& grid = selector.plan.base.grid;
  std::vector<Window> nodes;
  std::vector<std::uint64_t> sums(static_cast<std::size_t>(grid.width) + 1);
  for (int i = 0; (first_row + i) * down < grid.height; ++i) {
    const auto row = static_cast<int>((first_row + i) * down);
    selector.weights.running_sums(0, row, sums);
    for (int j = 0; (first_node + j) * across < static_cast<double>(sums.back()); ++j) {
      const auto position = static_cast<std::uint64_t>((first_node + j) * across);
      const auto column =
          static_cast<int>(std::upper_bound(sums.begin(), sums.end() - 1, position) - sums.begin()) - 1;
      if (has_ground[frame.blocks.at(column, row)]) nodes.push_back({column, row, column + 1, row + 1});
    }
    if (nodes.size() > kMostNodes) {
      fail(
          "{}: the ground to sample is so scattered that a lattice needs over {} nodes. Use <<design>> "
          "random.",
          selector.plan.base.path(), kMostNodes);
    }
  }
  return nodes;
}

}  // namespace

std::vector<Pick> PixelSelector::at_random(std::span<const std::uint64_t> units, Random& random) {
  std::vector<std::vector<std::uint64_t>> positions(strata.size());
  for (std::size_t h = 0; h < strata.size(); ++h) {
    if (units[h] < strata[h].pixels)
      positions[h] = random.spaced_positions(units[h], strata[h].weight, strata[h].heaviest);
  }
  std::vector<Window> windows;
  std::vector<BlockOrders> orders;
  for (auto& [block, of_block] : place_orders(frame, positions)) {
    windows.push_back(frame.blocks[block]);
    orders.push_back(std::move(of_block));
  }
  std::vector<std::mutex> mutexes(orders.size());
  visit_runs(*this, windows, [&](std::size_t window, std::span<const StratumRun> runs) {
    const std::scoped_lock lock(mutexes[window]);
    for (const StratumRun& run : runs) {
      const auto order = orders[window].find(run.stratum);
      if (order != orders[window].end()) order->second.add(run, weights);
    }
  });

  std::vector<Pick> picks;
  for (const BlockOrders& of_block : orders) {
    for (const auto& [stratum, order] : of_block) {
      if (order.missing != 0) {
        fail("{}: gave other pixels when it was read again. Check that nothing is writing to it.",
             plan.base.path());
      }
      picks.insert(picks.end(), order.picks.begin(), order.picks.end());
    }
  }
  std::ranges::sort(picks);
  return picks;
}

std::vector<Pick> PixelSelector::on_lattice(std::uint64_t units, Random& random) {
  if (units == strata[0].pixels) return at_random({&units, 1}, random);
  std::vector<Pick> picks;
  for (const StratumRun& run : runs_at(*this, lattice_nodes_of(*this, units, random))) {
    if (run.stratum != kNoStratum) picks.push_back({run.stratum, run.row, run.begin});
  }
  return picks;
}

std::map<Pixel, std::uint32_t> PixelSelector::look_up(const std::set<Pixel>& pixels) {
  std::vector<Window> windows;
  for (const auto& [column, row] : pixels) windows.push_back({column, row, column + 1, row + 1});
  std::map<Pixel, std::uint32_t> found;
  for (const StratumRun& run : runs_at(*this, windows)) {
    if (run.stratum != kNoStratum) found[{run.begin, run.row}] = run.combination;
  }
  return found;
}

}  // namespace mapacc
