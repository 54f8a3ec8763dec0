#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "grid/raster/combinations.hpp"
#include "grid/raster/kernels.hpp"
#include "grid/raster/pair_histogram.hpp"
#include "grid/raster/pixel_weights.hpp"
#include "grid/raster/plane_buffer.hpp"
#include "grid/raster/span.hpp"

namespace mapacc {

/// Pixels and their weight; the weight stays 0 where weights are uniform.
struct Amount {
  std::uint64_t pixels = 0, weight = 0;

  Amount& operator+=(const Amount& other) {
    pixels += other.pixels;
    weight += other.weight;
    return *this;
  }
};

/// The pixels of one combination under one shape, within one chunk.
struct ShapeCount {
  Claimant by;
  std::uint32_t combination;
  Amount amount;
};

/// Counts combinations of pixel values. Maps are mostly runs, so it finds those with vector instructions and
/// looks each up once: the cost depends neither on the number of classes nor on the data type. One for each
/// worker.
class Counter {
 public:
  Counter(std::span<const std::size_t> pixel_bytes, Combinations::Listener listener);

  /// Adds every pixel of the window to `totals`, by combination.
  void count_all(std::span<const Plane> planes, const Window& window, const PixelWeights& weights,
                 std::vector<Amount>& totals);

  /// Appends a count for each claimant of the spans and each combination under it.
  void count_spans(std::span<const Plane> planes, const Window& window, std::span<const Span> spans,
                   const PixelWeights& weights, std::vector<ShapeCount>& counts);

 private:
  /// A claimant's pixels among those gathered.
  struct Segment {
    Claimant by;
    std::size_t end;
  };

  std::size_t find_starts(std::span<const Plane> planes, std::size_t column, std::size_t row,
                          std::size_t pixels);
  std::size_t find_runs(std::span<const Plane> planes, std::size_t column, std::size_t row,
                        std::size_t pixels);
  template <class Add>
  void weigh_runs(std::span<const Plane> planes, const Window& window, const Span& span,
                  const PixelWeights& weights, std::vector<Amount>& amounts, Add add);
  void add_stretch(std::size_t pixels, std::uint64_t weight, std::vector<Amount>& totals);
  void add_pairs(std::vector<Amount>& totals);
  [[nodiscard]] bool has_two_bytes() const {
    return stretch_.size() == 2 && stretch_[0].pixel_bytes + stretch_[1].pixel_bytes == 2;
  }
  void take_as_bytes(std::span<const Plane> planes, std::size_t column, std::size_t row, std::size_t pixels);
  bool count_known_bytes(std::span<const Plane> planes, std::span<const std::byte> bytes,
                         std::uint64_t weight, std::vector<Amount>& totals);
  void add_runs(std::size_t runs, std::uint64_t weight, std::vector<Amount>& totals);
  void count_each_span(std::span<const Plane> planes, const Window& window, std::span<const Span> spans,
                       const PixelWeights& weights, std::vector<ShapeCount>& counts);
  void gather_and_count(std::span<const Plane> planes, const Window& window, std::span<const Span> spans,
                        std::vector<ShapeCount>& counts);
  void count_gathered(std::vector<ShapeCount>& counts);
  void add_to_claimant(std::uint32_t id, const Amount& amount);
  void switch_claimant(Claimant by, std::vector<ShapeCount>& counts);

  Combinations combinations_;
  std::vector<Plane> stretch_;
  std::vector<PlaneBuffer> narrowed_;  ///< By plane.
  PairHistogram pairs_;
  int noisy_stretches_ = 0;  ///< So many more go to that, before runs are tried again.
  std::array<std::uint16_t, kStretch + 16> starts_{};
  std::array<std::uint32_t, kStretch> ids_{};
  std::array<std::uint64_t, kStretch + 1> weight_sums_{};

  std::vector<PlaneBuffer> gathered_;
  std::vector<Segment> segments_;
  Claimant claimant_{};
  std::vector<Amount> claimed_;     ///< By combination, for the current claimant.
  std::vector<std::uint32_t> met_;  ///< The first `met_count_` are the combinations with an amount.
  std::size_t met_count_ = 0;
};

}  // namespace mapacc
