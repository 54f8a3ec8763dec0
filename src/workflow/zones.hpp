#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "workflow/results.hpp"
#include "workflow/sample_builder.hpp"
#include "workflow/zone_names.hpp"

namespace mapacc {

/// By zone, and by position among the `shown` classes: how much the evidence's totals show within the
/// population. One more zone, the last, holds the ground that lies in none.
std::vector<std::vector<Extent>> mapped_extents_by_zone(const Evidence& evidence, const ClassTable& classes,
                                                        const std::vector<ClassId>& shown,
                                                        const ZoneNames& zones);

/// What conclude() knows of the whole, which the results of zones are drawn from.
struct WholeGround {
  const Evidence& evidence;
  const ClassTable& classes;
  const std::vector<ClassId>& shown;
  const Strata& strata;
  const Observations& observations;
  const SampleBuilder& builder;
  const Sample& sample;  ///< Its cells are marked with their zones.
};

/// Adds a domain estimate for each zone to the result for the whole. Areas are left as they were counted.
void assess_zones(const WholeGround& whole, const ZoneNames& zones, const Options& options,
                  Assessment& result);

}  // namespace mapacc
