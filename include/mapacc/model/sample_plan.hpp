#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mapacc/model/assessment.hpp"
#include "mapacc/model/input.hpp"

namespace mapacc {

/// The most units that a sample is drawn with.
inline constexpr int kMaxSampleSize = 1'000'000;

enum class SampleDesign { kStratified, kRandom, kSystematic };

constexpr std::string_view name_of(SampleDesign design) {
  if (design == SampleDesign::kStratified) return "stratified";
  return design == SampleDesign::kRandom ? "random" : "systematic";
}

/// How to draw a sample, named as on the command line. The strata and the ground come from Options.
struct SampleOptions {
  SampleDesign design = SampleDesign::kStratified;
  std::vector<std::string> buffer;  ///< Each a class and a width in pixels, as "loss=2", or several.
  Input extend;                     ///< A sample to add a round to.
  std::optional<int> size;
  std::optional<double> target_se;  ///< Of overall accuracy, as a fraction.
  std::string target_area_se;       ///< PAIRS of a class and an area, or a percentage of its area.
  std::string expected_accuracy;    ///< PAIRS, or one number for all classes.
  std::string allocation;           ///< "proportional" (the default), "equal", "optimal" or PAIRS.
  std::optional<int> min_per_stratum;
  std::optional<int> seed;  ///< From 0. Without one, drawing chooses it.
};

struct StratumPlan {
  std::string name;
  std::uint64_t pixels = 0;
  double area = 0;
  std::uint64_t units = 0;
  std::uint64_t earlier_units = 0;  ///< Those of them that earlier rounds drew.
  bool raised = false;              ///< The minimum gives it more than the allocation would.

  [[nodiscard]] bool whole() const { return units == pixels; }
};

/// What to expect of one class. Figures have a value and a standard error.
struct ClassPlan {
  double mapped_area = 0;
  double units = 0;
  Figure users_accuracy, producers_accuracy, area;
};

/// How many units go where, and the precision that they give if the map is as accurate as expected.
struct SamplePlan {
  SampleDesign design = SampleDesign::kStratified;
  std::string allocation;   ///< "proportional", "equal", "optimal" or "given"; empty without strata.
  std::optional<int> seed;  ///< Set once the sample is drawn.
  std::uint64_t size = 0;
  std::uint64_t earlier_size = 0;   ///< Of the sample that is extended.
  std::optional<double> target_se;  ///< Of overall accuracy, where the size follows from it.
  bool accuracy_assumed = false;    ///< No accuracy was given to expect.
  std::string area_unit;
  std::vector<StratumPlan> strata;
  std::vector<ClassInfo> classes;  ///< None for a continuous map, of which no precision is expected.
  std::vector<ClassPlan> per_class;
  Figure overall_accuracy;
  Warnings warnings;
  Provenance provenance;
};

}  // namespace mapacc
