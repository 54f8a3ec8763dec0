#pragma once

#include <memory>

#include "pass/cross_tab.hpp"

namespace mapacc {

/// One worker's counts, by its own numbering of combinations.
class Tabulator {
 public:
  Tabulator(const ScanPlan& plan, CombinationReader reader);
  Tabulator(const Tabulator&) = delete;
  Tabulator& operator=(const Tabulator&) = delete;

  void count(const Patch& patch, const PixelWeights& total_weights, const PixelWeights& shape_weights);

  /// The table of all that these counted. Some may be null, and a combination may come several times.
  static CrossTab merge(std::vector<std::unique_ptr<Tabulator>> tabulators, Findings findings, int workers);

  std::vector<PixelCombination> combinations;

 private:
  void close_batch();

  const ScanPlan& plan_;
  CombinationReader reader_;
  Counter counter_;
  std::vector<Plane> planes_;
  std::vector<Amount> totals_;
  std::vector<std::vector<ShapeCount>> shape_counts_;
  std::vector<ShapeCount> latest_;
};

}  // namespace mapacc
