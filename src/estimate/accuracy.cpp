#include "estimate/accuracy.hpp"

#include "base/message.hpp"
#include "design/estimator_sample.hpp"
#include "estimate/any_priors.hpp"
#include "estimate/apply_design.hpp"
#include "estimate/areas.hpp"
#include "estimate/class_areas.hpp"
#include "estimate/images.hpp"
#include "mapacc/stats/estimate.hpp"
#include "stats/classes/estimate.hpp"

namespace mapacc {

std::vector<double> mapped_area_by_class(const AssessedSample& assessed, const Settings& settings) {
  // Given strata reach beyond an area of interest.
  if (assessed.strata.sizes_given && has_strata(assessed.design) && settings.has_aoi) return {};
  if (assessed.strata.sizes_given) return assessed.strata.given_mapped_areas;
  std::vector<double> areas(assessed.classes.size());
  if (assessed.tally.totals.empty()) return {};
  if (assessed.design == Design::kCensus) {
    for (const Outcome& outcome : assessed.units.outcomes) {
      if (!outcome.excluded) areas[assessed.mapped(outcome)] += outcome.area;
    }
    return areas;
  }
  if (!needs_mapped_areas(assessed.tally.reference, settings)) return {};
  std::ranges::transform(mapped_sizes(assessed.tally, assessed.classes), areas.begin(), &PixelArea::area);
  return areas;
}

ClassOrder classes_to_show(const AssessedSample& assessed, std::span<const AssessedSample> variants,
                           std::span<const double> mapped_areas, PriorsFrom priors) {
  const ClassTable& classes = assessed.classes;
  std::vector<bool> shown(classes.size());
  const auto show_met = [&](const AssessedSample& sample) {
    for (const Outcome& outcome : sample.units.outcomes) {
      if (!outcome.excluded) shown[sample.mapped(outcome)] = shown[outcome.reference] = true;
    }
  };
  show_met(assessed);
  std::ranges::for_each(variants, show_met);
  for (const auto* side : {&classes.of_map(), &classes.of_reference()}) {
    for (const LabelClass& found : *side) {
      if (assessed.tally.reference.kind == ReferenceKind::kMatrix && !found.ignored) shown[found.id] = true;
    }
  }
  for (std::size_t id = 0; id < mapped_areas.size(); ++id) shown[id] = shown[id] || mapped_areas[id] > 0;
  for (const PlannedStratum& stratum : assessed.strata.all) {
    if (priors == PriorsFrom::kPairs && stratum.size) shown[*stratum.classes.begin()] = true;
  }
  return classes.order(shown);
}

AreaScale scale_of(const AssessedSample& assessed, const Settings& settings) {
  if (assessed.strata.sizes_given) return {"given"};
  if (assessed.strata.sizes_estimated && assessed.tally.totals.empty()) return {"weights"};
  return area_scale(settings, assessed.tally.areas_in_pixels);
}

namespace {

MapAccuracy estimate_whole(const AssessedSample& assessed, const ClassOrder& order, const Sample& sample,
                           std::span<const double> mapped_areas, Assessment& result) {
  MapAccuracy whole = estimate_map_accuracy(sample, result.figure_options, result.warnings);
  if (mapped_areas.empty() || whole.area.empty()) return whole;
  whole.mapped_area.resize(order.size());
  for (ClassId id = 0; id < std::ssize(mapped_areas); ++id) {
    if (order.position(id) != kOutside) whole.mapped_area[order.position(id)] += mapped_areas[id];
  }
  if (sample.known_sizes) return whole;
  const Sample all_mapped = class_sample(assessed, order, {.ignored_as_class = true});
  fit_areas_to_mapped(estimate_zone_accuracy(all_mapped, result.figure_options).per_class, whole);
  return whole;
}

/// Where the reference stood in for the map, only what it says of itself is left.
void leave_areas_only(Accuracy& accuracy) {
  Accuracy areas{.class_units = std::move(accuracy.class_units)};
  for (const ClassAccuracy& c : accuracy.per_class) areas.per_class.push_back({.area_share = c.area_share});
  accuracy = std::move(areas);
}

void leave_areas_only(Accuracy& sample, MapAccuracy& map) {
  leave_areas_only(sample);
  leave_areas_only(map);
  map.reference_given_map = {};
  map.wide_limits.clear();
}

void warn_of_undefined_kappa(Assessment& result) {
  if (result.sample.kappa.defined() && (!result.map || result.map->kappa.defined())) return;
  result.warnings.push_back({"kappa_undefined",
                             "Kappa is undefined: map and reference show one and the same class, so "
                             "chance alone gives full agreement."});
}

/// Fills in the figures of the sample and of the whole map, and gives what they were estimated from.
Sample add_figures(const AssessedSample& assessed, const ClassOrder& order, std::span<const double> areas,
                   const Settings& settings, Assessment& result) {
  ErrorMatrix counts(order.size());
  for (const Outcome& outcome : assessed.units.outcomes) {
    if (!outcome.excluded)
      counts(order.position(assessed.mapped(outcome)), order.position(outcome.reference)) += outcome.count();
  }
  result.sample = describe_matrix(std::move(counts), settings.figures.beta, order.unaveraged);
  // Without a design, limits rest on a reference that was chosen class by class, which no image is.
  if (!assessed.design && assessed.tally.reference.kind == ReferenceKind::kImages) return {};

  Sample sample = class_sample(assessed, order);
  if (assessed.design) {
    result.map = estimate_whole(assessed, order, sample, areas, result);
  } else if (!sample.has_alternates) {
    // With those, a class gains units from the others, and its accuracy hangs on the priors too.
    estimate_without_design(sample, result);
  }
  return sample;
}

/// A lenient class follows the map, and so tells nothing of the ground.
void drop_areas(Accuracy& sample, std::optional<MapAccuracy>& map) {
  for (ClassAccuracy& c : sample.per_class) c.area_share = {};
  if (!map) return;
  for (ClassAccuracy& c : map->per_class) c.area_share = {};
  map->area.clear();
  map->mapped_area.clear();
}

/// Its warnings would repeat those of the main figures.
VariantAssessment estimate_variant(const AssessedSample& assessed, const ClassOrder& order,
                                   std::span<const double> areas, const Settings& settings) {
  Assessment result{.figure_options = settings.figures};
  add_figures(assessed, order, areas, settings, result);
  if (assessed.variant == Variant::kLenient) drop_areas(result.sample, result.map);
  if (result.map) finish_areas(scale_of(assessed, settings), settings.figures.confidence, *result.map);
  return {*assessed.variant, assessed.units.kind, std::move(result.sample), std::move(result.map)};
}

Assessment estimate_in_order(const AssessedSample& assessed, std::span<const AssessedSample> variants,
                             const ClassOrder& order, std::span<const double> areas,
                             const Settings& settings) {
  Assessment result{.classes = order.infos,
                    .unit = assessed.units.kind,
                    .figure_options = settings.figures,
                    .warnings = assessed.warnings};
  if (assessed.tally.reference.kind != ReferenceKind::kMatrix) result.reference = assessed.units.account;

  const Sample sample = add_figures(assessed, order, areas, settings, result);
  result.images = rank_images(assessed);
  if (!assessed.design && result.images.empty()) result.any_priors = under_any_priors(result.sample);
  for (const AssessedSample& variant : variants)
    result.variants.push_back(estimate_variant(variant, order, areas, settings));
  if (assessed.tally.reference.zone_labels.size() > 0)
    estimate_zones(assessed, order, sample, settings, result);
  if (assessed.design) {
    const AreaScale scale = scale_of(assessed, settings);
    finish_areas(scale, settings.figures.confidence, *result.map);
    for (ZoneAssessment& zone : result.zones) finish_areas(scale, settings.figures.confidence, *zone.map);
  }
  result.has_map = assessed.tally.has_map;
  if (result.has_map) {
    warn_of_undefined_kappa(result);
  } else {
    leave_areas_only(result.sample, *result.map);
    for (ZoneAssessment& zone : result.zones) leave_areas_only(zone.sample, *zone.map);
  }
  if (!assessed.tally.map_shares.empty() && result.has_map) {
    warn(result.warnings, "upper_bound",
         "Shares do not tell where in a unit each class lies. The map's are taken to overlap the reference's "
         "as far as they can, so the accuracies are upper bounds.");
  }
  result.gates = judge_gates(result, settings.gates);
  return result;
}

}  // namespace

Assessment estimate_accuracy(const AssessedSample& assessed, const Settings& settings) {
  const std::vector<AssessedSample> variants = variants_of(assessed, settings);
  const std::vector<double> areas = mapped_area_by_class(assessed, settings);
  const ClassOrder order = classes_to_show(assessed, variants, areas, settings.design.priors_from);
  return estimate_in_order(assessed, variants, order, areas, settings);
}

Assessment estimate_accuracy_in(const AssessedSample& assessed, const ClassOrder& order,
                                const Settings& settings) {
  return estimate_in_order(assessed, {}, order, mapped_area_by_class(assessed, settings), settings);
}

}  // namespace mapacc
