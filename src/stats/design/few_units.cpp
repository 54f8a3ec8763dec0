#include "stats/design/few_units.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "base/message.hpp"
#include "mapacc/model/text.hpp"

namespace mapacc {
namespace {

/// By class: the units that show it on one side, each with as much ground as it has of it.
std::vector<ClassUnits> units_by_class(const Estimator& estimator, ClassIndex Cell::* side) {
  std::vector<UnitSizes> sizes(estimator.sample().classes.size());
  std::vector<double> open(sizes.size());
  for (const PooledStratum& stratum : estimator.strata()) {
    // Most designs have strata of one class on one side.
    const auto like_first = [&](const Cell& cell) { return cell.*side == stratum.cells[0].*side; };
    if (!stratum.cells.empty() && !stratum.has_outside && std::ranges::all_of(stratum.cells, like_first)) {
      sizes[stratum.cells[0].*side] += stratum.sizes;
      continue;
    }
    for (std::size_t i = 0; i < stratum.cells.size(); ++i) {
      if (stratum.cells[i].map != kOutside) sizes[stratum.cells[i].*side] += stratum.pure_in(i);
    }
    stratum.for_each_mixed([&](auto parts, std::int32_t /*site*/) {
      for (const auto [cell, count] : parts) {
        if (const ClassIndex k = stratum.cells[cell].*side; k != kOutside) open[k] += count;
      }
      for (const PooledStratum::Part part : parts) {
        const ClassIndex k = stratum.cells[part.cell].*side;
        if (k != kOutside && open[k] > 0) sizes[k] += UnitSizes::of(std::exchange(open[k], 0));
      }
    });
  }
  std::vector<ClassUnits> units;
  for (const UnitSizes& own : sizes) units.push_back({own.units, own.effective()});
  return units;
}

}  // namespace

std::vector<ClassUnits> count_class_units(const Estimator& estimator, Warnings& warnings) {
  const std::vector<ClassUnits> mapped = units_by_class(estimator, &Cell::map);
  std::vector<ClassUnits> actual = units_by_class(estimator, &Cell::reference);
  std::vector<std::string> few;
  for (std::size_t k = 0; k < actual.size(); ++k) {
    const bool in_reference =
        actual[k].effective <= mapped[k].effective || std::round(actual[k].effective) < kEnoughUnits;
    const auto [units, effective] = in_reference ? actual[k] : mapped[k];
    if (std::round(effective) >= kEnoughUnits) continue;
    const std::string worth = std::round(effective) < units
                                  ? fmt::format(", so unequal that they are worth {:.0f}", effective)
                                  : "";
    few.push_back(fmt::format("{} ({:g} {}{})", estimator.sample().classes[k], units,
                              in_reference ? "in the reference" : "on the map", worth));
  }
  if (!few.empty())
    warn(warnings, "few_units",
         "Fewer than {} points, polygons or clusters are too few to conclude much about a class: {}.",
         kEnoughUnits, list_some(few));
  return actual;
}

void warn_of_one_unit_strata(std::span<const StratumSummary> strata, Warnings& warnings) {
  std::vector<std::string> names;
  for (const StratumSummary& stratum : strata) {
    if (stratum.weight > 0 && stratum.units <= 1)
      names.push_back(stratum.name.empty() ? "all" : stratum.name);
  }
  if (names.empty()) return;
  warn(warnings, "one_unit_stratum",
       "One point or polygon shows no variance, so standard errors assume the largest possible in {} {}.",
       names.size() == 1 ? "stratum" : "strata", list_some(names));
}

}  // namespace mapacc
