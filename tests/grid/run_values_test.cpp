#include "grid/polygons/run_values.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include <gtest/gtest.h>

namespace mapacc {
namespace {

TEST(RunValues, AgreeWithAValueForEachPosition) {
  std::mt19937 random(3);
  RunValues runs;
  for (const std::size_t size : {1, 63, 512, 1024, 1500, 100}) {
    runs.assign(size, 2);
    std::vector<std::uint32_t> plain(size, 2);
    for (int step = 0; step < 200; ++step) {
      const std::size_t begin = step % 9 == 0 ? 0 : random() % size;
      const std::size_t end =
          step % 7 == 0 ? size : begin + 1 + random() % std::min<std::size_t>(size - begin, 2 << (step % 10));
      const std::uint32_t factor = random() % 3, shift = random() % 3;
      std::size_t reached = begin;
      runs.update(begin, end, [&](std::size_t first, std::size_t last, std::uint32_t value) {
        EXPECT_EQ(std::exchange(reached, last), first);
        EXPECT_EQ(std::count(&plain[first], &plain[first] + (last - first), value), last - first);
        std::fill(&plain[first], &plain[first] + (last - first), (factor * value + shift) % 3);
        return plain[first];
      });
      ASSERT_EQ(reached, end);
    }
  }
}

TEST(RunValues, JoinRunsThatComeToOneValue) {
  RunValues runs;
  runs.assign(500, 0);
  for (std::size_t begin = 0; begin < 400; begin += 7)
    runs.update(begin, begin + 50, [](auto...) { return 1U; });
  int met = 0;
  runs.update(0, 500, [&](auto...) { return static_cast<std::uint32_t>(++met); });
  EXPECT_EQ(met, 2);
}

}  // namespace
}  // namespace mapacc
