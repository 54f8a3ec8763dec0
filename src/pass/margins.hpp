#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "pass/cross_tab.hpp"

// The classes of several maps on the ground that they share, each map by itself. Together they would make
// nearly as many combinations as there are pixels.

namespace mapacc {

/// What all maps together make of a pixel: the last of these that holds for any.
enum class SharedGround : std::uint8_t { kCounts, kIgnored, kNodata };

/// How much of each ground one map shows, by its own layer and those that follow all maps.
using Margin = std::map<PixelCombination, std::array<Amount, 3>>;

class MarginCounter {
 public:
  using IsIgnored = std::function<bool(std::size_t map, Code)>;

  /// The `maps` are the first rasters of the plan, which outlives it, as the weights do.
  MarginCounter(const ScanPlan& plan, std::size_t maps, const PixelWeights& weights, IsIgnored is_ignored,
                int workers);
  ~MarginCounter();

  void count(int worker, const Patch& patch);
  /// Once all workers are done.
  [[nodiscard]] Margin margin(std::size_t map) const;

 private:
  class OneMap;
  struct Worker;

  const ScanPlan& plan_;
  std::size_t maps_;
  const PixelWeights& weights_;
  IsIgnored is_ignored_;
  std::vector<Worker> workers_;
};

}  // namespace mapacc
