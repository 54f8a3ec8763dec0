#pragma once

#include <algorithm>

#include "pass/cross_tab.hpp"

namespace mapacc {

/// Cuts rows of a patch into runs of like pixels, and asks only once what each combination means. One for
/// each worker.
template <class Meaning>
class RunReader {
 public:
  RunReader(const ScanPlan& plan, std::function<Meaning(const PixelCombination&)> interpret,
            Layers layers = {})
      : reader_(plan, std::move(layers)),
        combinations_(reader_.plane_bytes().size(),
                      [this, interpret = std::move(interpret)](std::span<const std::uint64_t> values) {
                        meanings_.push_back(interpret(reader_.read(values)));
                      }) {}

  /// Calls `visit(begin, end, meaning)` with the columns of each run in the span.
  template <class Visit>
  void for_each_run(const Patch& patch, const Span& span, Visit visit) {
    for (int column = span.begin; column < span.end; column += kStretch) {
      reader_.select(patch.planes, planes_);
      for (Plane& plane : planes_)
        plane.data = plane.at(column - patch.window.left, span.row - patch.window.top);
      const std::size_t runs =
          find_run_starts(planes_, std::min<std::size_t>(kStretch, span.end - column), starts_.data());
      combinations_.identify(planes_, {starts_.data(), runs}, ids_.data());
      for (std::size_t i = 0; i < runs; ++i)
        visit(column + starts_[i], column + starts_[i + 1], meanings_[ids_[i]]);
    }
  }

 private:
  CombinationReader reader_;
  Combinations combinations_;
  std::vector<Meaning> meanings_;  ///< By combination.
  std::vector<Plane> planes_;
  std::array<std::uint16_t, kStretch + 16> starts_{};
  std::array<std::uint32_t, kStretch> ids_{};
};

}  // namespace mapacc
