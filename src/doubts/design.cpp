// Whether the units can have come from the design that is stated.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/message.hpp"
#include "doubts/evidence.hpp"
#include "mapacc/model/names.hpp"

namespace mapacc {
namespace {

void doubt_units_outside(Evidence& evidence) {
  const auto& excluded = evidence.sample.units.account.excluded;
  const auto outside = excluded.find(Exclusion::kNoStratum);
  if (outside == excluded.end()) return;
  const std::string& raster = evidence.settings.design.strata_name;
  warn(evidence.warnings, "units_outside_strata",
       "{}: {} of its labelled units have no stratum in {}, and would be left out with all the ground that "
       "they stand for. {}",
       evidence.reference.name, outside->second,
       raster.empty() ? "field " + evidence.settings.reading.stratum_field : raster,
       raster.empty() ? "Fill in their strata, or drop them with <<where>>."
                      : "If its nodata is a stratum, remove that tag (gdal_edit.py -unsetnodata); if that "
                        "ground is not to count, bound the rest with <<aoi>>.");
}

/// The plots of a sample are of one size, but for the few that an edge cuts, and for the grid's rounding.
void doubt_polygon_sizes(Evidence& evidence) {
  const AssessedSample& sample = evidence.sample;
  const bool stratified = has_strata(sample.design);
  const bool unstated = sample.design == Design::kRandom && !evidence.settings.unit;
  if (sample.units.kind != UnitKind::kPlots || evidence.reference.drawn || !(stratified || unstated)) return;
  std::vector<double> sizes;
  for (std::size_t i = 0; i < sample.units.fates.size(); ++i) {
    if (sample.units.fates[i].excluded || evidence.reference.units[i].kind == ReferenceUnit::Kind::kPoint)
      continue;
    double& size = sizes.emplace_back();
    for (const Count& count : sample.tally.counts_of(i)) size += count.size.pixels;
  }
  if (sizes.size() < 6) return;
  std::ranges::sort(sizes);
  const std::size_t tail = (sizes.size() + 4) / 10;
  const double small = sizes[tail], large = sizes[sizes.size() - 1 - tail];
  if (large <= 8 * small || large <= 12) return;
  warn(evidence.warnings, "unequal_polygons",
       "{}: its polygons range from {} to {} pixels and beyond, as drawn ones do, and the plots of a {} "
       "sample do not. For polygons that were drawn class by class, give <<priors>> in place of <<design>>.",
       evidence.reference.name, small, large, name_of(*sample.design));
}

/// With the wrong CRS nothing is left out, and the reference would pass for independent.
void doubt_training_place(Evidence& evidence) {
  const std::string& whereabouts = evidence.sample.tally.training_whereabouts;
  if (whereabouts.empty() || evidence.sample.units.account.excluded.contains(Exclusion::kTraining)) return;
  warn(evidence.warnings, "training_elsewhere",
       "{}: the training data lies nowhere near the map, so nothing would be left out. {} Check its CRS and "
       "the order of its axes; <<training-crs>> overrides the CRS.",
       evidence.settings.variants.training_name, whereabouts);
}

/// With equal chances, or with weights that undo unequal ones, a sample meets each class as often as the map
/// shows it.
void doubt_class_shares(Evidence& evidence) {
  const AssessedSample& sample = evidence.sample;
  const bool weighted = sample.design == Design::kWeighted || sample.strata.sizes_estimated;
  if ((!weighted && sample.design != Design::kRandom) || evidence.reference.drawn) return;
  std::vector<double> met(sample.classes.size()), clusters(sample.units.fates.size());
  for (std::size_t i = 0; i < sample.units.fates.size(); ++i) {
    const Fate& fate = sample.units.fates[i];
    if (fate.outcome == kAbsent) continue;
    const Outcome& outcome = sample.units.outcomes[fate.outcome];
    if (outcome.excluded && !sample.ignores_reference_only(outcome)) continue;
    met[sample.mapped(outcome)] += evidence.reference.weight(i);
    clusters[fate.cluster] += evidence.reference.weight(i);
  }
  const double total = std::reduce(met.begin(), met.end());
  const double units =
      total * total / std::inner_product(clusters.begin(), clusters.end(), clusters.begin(), 0.0);
  const auto gap = [&](std::size_t id) { return std::abs(met[id] / total - evidence.mapped_share[id]); };
  std::size_t worst = 0;
  for (std::size_t id = 0; id < met.size(); ++id) worst = gap(id) > gap(worst) ? id : worst;
  // Five times the largest standard error that a share can have.
  if (std::ranges::max(evidence.mapped_share) == 0 || !(gap(worst) > std::max(0.1, 2.5 / std::sqrt(units))))
    return;
  const std::string finding =
      fmt::format("{}: class {} is {:.3g}% of {}, but {:.3g}% of the {}sample, which chance cannot explain.",
                  evidence.reference.name, sample.classes.info(static_cast<ClassId>(worst)).title(),
                  100 * evidence.mapped_share[worst], evidence.map.name, 100 * met[worst] / total,
                  weighted ? "weighted " : "");
  if (weighted) {
    warn(evidence.warnings, "weights_miss_map",
         "{} Check the weights, and that <<where>> drops no stratum. If the sample is of a part of the map, "
         "give <<aoi>>.",
         finding);
  } else {
    warn(evidence.warnings, "not_random",
         "{} So the sample does not look random, and the figures for the whole map may be far off. If it was "
         "drawn within the classes, give <<design>> stratified; if from a part of the map, "
         "<<aoi>>.",
         finding);
  }
}

/// Zones share the ground out among them, which years or teams that label the same units do not.
void doubt_zones_of_same_units(Evidence& evidence) {
  const Reference& reference = evidence.reference;
  const ReadingRules& rules = evidence.settings.reading;
  if (rules.by.empty() || !evidence.sample.design || evidence.sample.design == Design::kPriors) return;
  auto shared = static_cast<std::uint64_t>(std::ranges::count_if(reference.repeats, [&](const Link& link) {
    return reference.units[link.first].zone != reference.units[link.second].zone;
  }));
  if (!rules.cluster_field.empty()) shared = std::min(shared, reference.account.duplicate_points);
  if (4 * shared < evidence.sample.units.account.used) return;
  warn(evidence.warnings, "zones_share_units",
       "{}: the same points or plots come again under other values of {}, as years do in a long table. Each "
       "value would get only a part of the ground, and so areas that are too small. Assess each by itself, "
       "with <<where>>.",
       reference.name, rules.by);
}

void warn_of_filtered_weights(Evidence& evidence) {
  const AssessedSample& sample = evidence.sample;
  if (!sample.strata.sizes_estimated || !sample.tally.totals.empty() ||
      !sample.units.account.excluded.contains(Exclusion::kFiltered))
    return;
  warn(evidence.warnings, "weights_filtered",
       "{}: areas are sums of weights, and so leave out the ground of the rows that <<where>> drops. "
       "To keep that ground, empty those rows' labels instead.",
       evidence.reference.name);
}

}  // namespace

void doubt_design(Evidence& evidence) {
  doubt_units_outside(evidence);
  doubt_polygon_sizes(evidence);
  doubt_training_place(evidence);
  doubt_zones_of_same_units(evidence);
  if (evidence.map.content != Content::kClasses) return;
  doubt_class_shares(evidence);
  warn_of_filtered_weights(evidence);
}

}  // namespace mapacc
