#pragma once

#include "design/assessed_sample.hpp"
#include "estimate/areas.hpp"

namespace mapacc {

/// What an assessed sample says of its map. Fills in all but the provenance.
Assessment estimate_accuracy(const AssessedSample& assessed, const Settings& settings);

/// The same in these classes, each of which may hold several of the sample's.
Assessment estimate_accuracy_in(const AssessedSample& assessed, const ClassOrder& order,
                                const Settings& settings);

/// The area of each class as the map shows it, by id and as counted; empty where the design does not know.
std::vector<double> mapped_area_by_class(const AssessedSample& assessed, const Settings& settings);
/// Those met where the two are compared, in any variant, those with a prior or a mapped area, and all that a
/// matrix lists.
ClassOrder classes_to_show(const AssessedSample& assessed, std::span<const AssessedSample> variants,
                           std::span<const double> mapped_areas, PriorsFrom priors);
AreaScale scale_of(const AssessedSample& assessed, const Settings& settings);

/// By zone, and by position in the order. Empty where they are not known.
std::vector<std::vector<double>> mapped_areas_by_zone(const AssessedSample& assessed, const ClassOrder& order,
                                                      const Settings& settings);
/// Calls `visit(zone, its sample)`: the units of the whole, with all other ground outside the population.
void for_each_zone(const AssessedSample& assessed, const ClassOrder& order, const Sample& whole,
                   const Settings& settings, const std::function<void(LabelId, Sample)>& visit);

/// Adds a domain estimate for each zone to the result for the whole, whose sample this is. Areas are left as
/// they were counted.
void estimate_zones(const AssessedSample& assessed, const ClassOrder& order, const Sample& sample,
                    const Settings& settings, Assessment& result);

}  // namespace mapacc
