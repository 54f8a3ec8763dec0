#include <gmock/gmock.h>

#include "mapacc/report/batch.hpp"

namespace mapacc {
namespace {

TEST(PackedEntry, KeepsUndefinedFiguresAndEveryDigit) {
  const BatchEntry entry{.line = {.name = "Forest",
                                  .figures = {.count = 7, .sample_kappa = {0.1, 0.2, -0.3, 1.0 / 3}},
                                  .zones = {{"west", {.map_accuracy = {0.5}}}},
                                  .by_priors = true,
                                  .gated = true,
                                  .misses = {"too low"}},
                         .warnings = {{"code", "give <<map-nodata>>"}}};
  const BatchEntry found = unpack_entry(pack_entry(entry)).value();
  EXPECT_EQ(found.line.name, entry.line.name);
  EXPECT_EQ(found.line.figures.count, 7);
  EXPECT_EQ(found.line.figures.sample_kappa.high, 1.0 / 3);
  EXPECT_FALSE(found.line.figures.map_accuracy.defined());
  EXPECT_EQ(found.line.zones.at(0).figures.map_accuracy.value, 0.5);
  EXPECT_TRUE(found.line.by_priors && found.line.gated);
  EXPECT_EQ(found.line.misses, entry.line.misses);
  EXPECT_EQ(found.warnings.at(0).text, "give <<map-nodata>>");
}

TEST(PackedEntry, OtherTextGivesNone) {
  const std::string packed = pack_entry({});
  for (const std::string& other : {std::string(), std::string(R"({"version":2})"), packed.substr(0, 40)})
    EXPECT_FALSE(unpack_entry(other).has_value());
}

}  // namespace
}  // namespace mapacc
