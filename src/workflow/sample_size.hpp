#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mapacc/model/sample_plan.hpp"
#include "mapacc/stats/planning.hpp"
#include "workflow/frame.hpp"

namespace mapacc {

/// What the options on size and allocation are applied to.
struct Population {
  std::vector<StratumWeight> weights;
  std::vector<StratumOutlook> outlooks;
  /// The position in the plan of the class, or the stratum, that a user's word means.
  std::function<std::optional<std::size_t>(const std::string&)> find_class, find_stratum;
};

/// Throws UsageError where options contradict each other. Touches no file.
void check_sample_options(const SampleOptions& sampling, const Options& options);

/// Throws where the options need classes, which the continuous `map` lacks.
void check_sample_of_values(const std::string& map, const SampleOptions& sampling, const Options& options);

/// Gives units to a plan that has its strata, classes and mapped areas, and works out their precision.
void size_plan(const Population& population, const SampleOptions& sampling, const Options& options,
               SamplePlan& plan);

}  // namespace mapacc
