#include <random>

#include <gmock/gmock.h>

#include "report/document/table_layout.hpp"

namespace mapacc {
namespace {

TEST(Panels, HoldEveryColumnOnceAndLimitsBesideTheirNumber) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<ShownColumn> columns;
    const auto width = [&] { return static_cast<double>(1 + random() % 20); };
    for (auto count = 1 + random() % 40; count > 0; --count) {
      const std::string group(random() % 3, 'g');
      columns.push_back({{"", group}, 0, ShownColumn::kNumbers, width()});
      if (random() % 2 == 0) columns.push_back({{"", group}, 0, ShownColumn::kLimits, width()});
    }
    const ShownColumn* next = columns.data();
    for (const auto panel : panels_of(columns, 70)) {
      ASSERT_EQ(panel.data(), next);
      ASSERT_NE(panel[0].kind, ShownColumn::kLimits);
      ASSERT_LE(width_with_gaps(panel), 70);
      next += panel.size();
    }
    ASSERT_EQ(next, columns.data() + columns.size());
  }
}

}  // namespace
}  // namespace mapacc
