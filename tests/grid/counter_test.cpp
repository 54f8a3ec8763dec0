#include "grid/raster/counter.hpp"

#include <map>
#include <random>

#include <gtest/gtest.h>

#include "instruction_sets.hpp"

namespace mapacc {
namespace {

using Values = std::vector<std::uint64_t>;
using Sums = std::map<Values, std::pair<std::uint64_t, std::uint64_t>>;

/// Planes of runs, speckle or noise, whose values use all their bytes.
class RandomPlanes {
 public:
  RandomPlanes(std::mt19937_64& random, const Window& window) : window_(window) {
    const int spare = static_cast<int>(random() % 2 * 7);
    const std::uint64_t change = std::array{1, 3, 40, 5000}[random() % 4];
    const std::uint64_t classes = std::array{2, 10, 250}[random() % 3];
    for (std::size_t count = 1 + random() % 3; bytes.size() < count;)
      bytes.push_back(std::size_t{1} << (random() % 4));
    buffers_.reserve(bytes.size());
    for (const std::size_t size : bytes) {
      PlaneBuffer& buffer = buffers_.emplace_back(size);
      buffer.cover({window.left, window.top, window.right + spare, window.bottom});
      const std::size_t shift = 8 * (random() % size);
      std::uint64_t value = 0;
      for (int y = window.top; y < window.bottom; ++y) {
        for (int x = window.left; x < window.right + spare; ++x) {
          if (random() % change == 0) value = (random() % classes) << shift;
          std::memcpy(buffer.at(x, y), &value, size);
        }
      }
      planes.push_back(buffer.plane(window));
    }
  }

  /// Plain counting, a pixel at a time.
  void add(const Span& span, const PixelWeights& weights, Sums& sums) const {
    for (int x = span.begin; x < span.end; ++x) {
      Values values(planes.size());
      for (std::size_t i = 0; i < planes.size(); ++i) {
        std::memcpy(&values[i], planes[i].at(x - window_.left, span.row - window_.top), bytes[i]);
      }
      std::array<std::uint64_t, 2> weight{};
      if (!weights.uniform()) weights.running_sums(x, span.row, weight);
      ++sums[values].first;
      sums[values].second += weight[1];
    }
  }

  std::vector<std::size_t> bytes;
  std::vector<Plane> planes;

 private:
  Window window_;
  std::vector<PlaneBuffer> buffers_;
};

PixelWeights random_weights(std::mt19937_64& random, const Grid& grid) {
  constexpr int kStep = 16;
  std::vector<double> areas(static_cast<std::size_t>(lattice_nodes(grid.width, kStep)) *
                                lattice_nodes(grid.height, kStep) +
                            grid.height);
  for (double& area : areas) area = 1.0 + static_cast<double>(random() % 100);
  const std::uint64_t kind = random() % 4;
  if (kind == 0) return PixelWeights::by_row(grid, std::span(areas).first(grid.height));
  return kind == 1 ? PixelWeights::by_lattice(grid, kStep, areas) : PixelWeights();
}

void check_against_plain_counting(std::mt19937_64& random) {
  const int width = 1 + static_cast<int>(random() % (random() % 4 == 0 ? 5000 : 200));
  const Window window{5, 3, 5 + width, 4 + static_cast<int>(random() % (6000 / width))};
  const RandomPlanes made(random, window);
  const PixelWeights weights = random_weights(random, {window.right, window.bottom});
  std::vector<Values> combinations;
  Counter counter(made.bytes, [&](std::span<const std::uint64_t> values) {
    combinations.emplace_back(values.begin(), values.end());
  });

  Sums expected;
  for (int row = window.top; row < window.bottom; ++row)
    made.add({row, window.left, window.right, {}}, weights, expected);
  std::vector<Amount> totals;
  counter.count_all(made.planes, window, weights, totals);
  Sums found;
  for (std::size_t id = 0; id < totals.size(); ++id)
    found[combinations.at(id)] = {totals[id].pixels, totals[id].weight};
  ASSERT_TRUE(found == expected);

  std::vector<Span> spans;
  std::map<std::uint32_t, Sums> expected_by_shape;
  // Some shapes have many spans, and some those of the shape before, or nearly.
  std::vector<Span> own;
  for (std::uint32_t shape = 0; shape < 6; ++shape) {
    const std::uint64_t kind = own.empty() ? 0 : random() % 4;
    if (kind == 0) own.assign(random() % 3 == 0 ? 3 : 70, {});
    for (Span& span : own) {
      if (kind == 0 || (kind == 1 && &span == &own.back())) {
        const int begin = window.left + static_cast<int>(random() % width);
        const int most = own.size() == 3 ? window.right - begin : std::min(window.right - begin, 5);
        span = {window.top + static_cast<int>(random() % window.height()),
                begin,
                begin + 1 + static_cast<int>(random() % most),
                {}};
      }
      span.by = {shape, Claim::kOwn};
      made.add(spans.emplace_back(span), weights, expected_by_shape[shape]);
    }
  }
  std::vector<ShapeCount> counts;
  counter.count_spans(made.planes, window, spans, weights, counts);
  std::map<std::uint32_t, Sums> found_by_shape;
  for (const ShapeCount& count : counts) {
    found_by_shape[count.by.shape][combinations.at(count.combination)] = {count.amount.pixels,
                                                                          count.amount.weight};
  }
  ASSERT_TRUE(found_by_shape == expected_by_shape);
}

TEST(Counter, EveryInstructionSetAgreesWithPlainCounting) {
  test::for_each_instruction_set([] {
    std::mt19937_64 random(8);
    for (int trial = 0; trial < 40; ++trial)
      ASSERT_NO_FATAL_FAILURE(check_against_plain_counting(random)) << trial;
  });
}

TEST(Counter, CountsNoiseInAnyTypeAndWithValuesThatComeLate) {
  std::mt19937_64 random(9);
  const Window window{0, 0, 1001, 150};
  for (const std::size_t size : {1, 2, 4, 8}) {
    std::array buffers{PlaneBuffer(size), PlaneBuffer(1)};
    std::vector<Plane> planes;
    for (PlaneBuffer& buffer : buffers) buffer.cover(window);
    for (PlaneBuffer& buffer : buffers) planes.push_back(buffer.plane(window));
    std::map<Values, std::uint64_t> expected, found;
    for (int y = 0; y < window.bottom; ++y) {
      for (int x = 0; x < window.right; ++x) {
        const bool rare = random() % 20'000 == 0;
        const Values values{rare ? (size == 1 ? 255 : 256 + random() % 3) : random() % 7,
                            y > 99 && x == 0 ? 250 : random() % 5};
        for (const std::size_t i : {0, 1})
          std::memcpy(buffers[i].at(x, y), &values[i], buffers[i].pixel_bytes());
        expected[values] += 2;
      }
    }
    std::vector<Values> combinations;
    Counter counter(std::array<std::size_t, 2>{size, 1}, [&](std::span<const std::uint64_t> values) {
      combinations.emplace_back(values.begin(), values.end());
    });
    std::vector<Amount> totals;
    for (int turn = 0; turn < 2; ++turn) counter.count_all(planes, window, PixelWeights(), totals);
    for (std::size_t id = 0; id < totals.size(); ++id) found[combinations.at(id)] = totals[id].pixels;
    EXPECT_EQ(found, expected) << size;
  }
}

TEST(Counter, CountsBytesOnEveryInstructionSet) {
  std::vector<std::byte> bytes(kStretch, std::byte{7});
  std::mt19937_64 random(10);
  for (std::size_t i = 4090; i < bytes.size(); ++i) bytes[i] = static_cast<std::byte>(random() % 3 * 127);
  test::for_each_instruction_set([&] {
    const std::array<std::uint8_t, 6> values{0, 9, 127, 254, 7, 255};
    for (const std::size_t skipped : {0, 1, 33, 4000, 4095}) {
      const std::span part = std::span(bytes).subspan(skipped);
      std::array<std::uint32_t, 6> counts{};
      count_bytes(part, values, counts.data());
      for (std::size_t i = 0; i < values.size(); ++i)
        EXPECT_EQ(counts[i], std::ranges::count(part, std::byte{values[i]}));
    }
  });
}

TEST(PixelWeights, InterpolateBetweenNodes) {
  // Nodes at columns and rows 0, 4 and 8 of the plane 10 + x + 2y.
  const PixelWeights weights = PixelWeights::by_lattice({8, 8}, 4, {10, 14, 18, 18, 22, 26, 26, 30, 34});
  std::array<std::uint64_t, 6> sums{};
  weights.running_sums(2, 5, sums);
  EXPECT_NEAR(weights.square_metres(sums[5]), 22 + 23 + 24 + 25 + 26, 1e-9);

  const std::array<std::uint16_t, 3> lengths{0, 1, 6};
  weights.running_sums(2, 5, lengths.data(), std::span(sums).first(3));
  EXPECT_EQ(sums[0], 0);
  EXPECT_NEAR(weights.square_metres(sums[1]), 22, 1e-9);
  EXPECT_NEAR(weights.square_metres(sums[2]), 22 + 23 + 24 + 25 + 26 + 27, 1e-9);
}

}  // namespace
}  // namespace mapacc
