#include <algorithm>
#include <map>

#include "base/message.hpp"
#include "design/estimator_sample.hpp"
#include "design/shown_classes.hpp"
#include "estimate/accuracy.hpp"
#include "estimate/class_areas.hpp"
#include "mapacc/model/limits.hpp"
#include "mapacc/stats/estimate.hpp"
#include "stats/classes/estimate.hpp"
#include "stats/design/domains.hpp"
#include "stats/design/few_units.hpp"

namespace mapacc {
namespace {

void require_few_cells(std::size_t zones, std::size_t classes) {
  if (zones * classes * classes <= kMaxZoneCells) return;
  fail(
      "{} zones with {} classes make error matrices of {} cells in all, and the limit is {}. Take fewer "
      "zones at a time, or merge classes with <<recode-map>> and <<recode-reference>>.",
      zones, classes, zones * classes * classes, kMaxZoneCells);
}

/// Narrows down what each stratum can hold in a zone. Without that, the limits must allow for any stratum in
/// any zone.
std::optional<std::vector<Domains::Contents>> zone_contents(const AssessedSample& assessed,
                                                            const ClassOrder& order, bool outlined) {
  std::vector<Domains::Contents> contents(assessed.tally.reference.zone_labels.size());
  if (const auto shown = outlined ? shown_classes(assessed, order) : std::nullopt) {
    for (const auto& [zone, place, map] : *shown) {
      if (zone != kNoLabel) contents[zone].try_emplace(place, std::in_place).first->second->push_back(map);
    }
    return contents;
  }
  if (assessed.strata.from != Strata::From::kOwnLabels) return std::nullopt;
  // Where no stratum has units in two zones, the sample was stratified by zone, perhaps among other things.
  std::map<std::int32_t, LabelId> zones;
  for (const Outcome& outcome : assessed.units.outcomes) {
    if (!outcome.excluded &&
        zones.try_emplace(assessed.place(outcome), outcome.zone).first->second != outcome.zone)
      return std::nullopt;
  }
  for (const auto& [place, zone] : zones) {
    if (place >= 0 && zone != kNoLabel) contents[zone].try_emplace(place);
  }
  return contents;
}

/// The points and polygons in the population, in the strata that have weight.
double weighted_units(const Sample& sample, const std::optional<MapAccuracy>& whole) {
  double units = 0;
  for (std::size_t h = 0; h < sample.strata.size(); ++h) {
    if (whole && (whole->priors_estimated ? whole->strata[h].weight : sample.strata[h].size) == 0) continue;
    const Clusters& clusters = sample.strata[h].clusters;
    for (std::size_t c = 0; c < clusters.size(); ++c)
      units += clusters.cell(clusters.parts(c).back()).map == kOutside ? 0 : 1;
    for (const Cell& cell : sample.strata[h].units) units += cell.map == kOutside ? 0 : cell.count;
  }
  return units;
}

MapAccuracy undefined_like(const MapAccuracy& whole) {
  const std::size_t classes = whole.matrix.classes();
  MapAccuracy map{describe_matrix(ErrorMatrix(classes))};
  for (std::size_t i = 0; i < classes; ++i) {
    for (std::size_t j = 0; j < classes; ++j) map.matrix(i, j) = kUndefined;
  }
  map.design = whole.design;
  map.reference_given_map = map.matrix;
  map.priors_estimated = whole.priors_estimated;
  map.area.resize(whole.area.size());
  return map;
}

void count_zones(const AssessedSample& assessed, const ClassOrder& order, double beta, Assessment& result) {
  const Labels& names = assessed.tally.reference.zone_labels;
  std::vector<ErrorMatrix> counts(names.size(), ErrorMatrix(order.size()));
  for (const Outcome& outcome : assessed.units.outcomes) {
    if (outcome.excluded) continue;
    (outcome.zone == kNoLabel ? result.unzoned
                              : counts[outcome.zone](order.position(assessed.mapped(outcome)),
                                                     order.position(outcome.reference))) += outcome.count();
  }
  for (std::size_t zone = 0; zone < counts.size(); ++zone)
    result.zones.push_back({names[zone], describe_matrix(std::move(counts[zone]), beta, order.unaveraged)});
}

/// A zone's ground is known, so only its shares need be estimated. Some may be of classes that are ignored.
void fit_zone_areas(const AssessedSample& assessed, const ClassOrder& order, const Settings& settings,
                    Assessment& result) {
  for (ZoneAssessment& zone : result.zones) fit_areas_to_mapped(zone.map->per_class, *zone.map);
  if (!has_ignored_reference(assessed)) return;
  const Sample all_mapped = class_sample(assessed, order, {.ignored_as_class = true});
  for_each_zone(assessed, order, all_mapped, settings, [&](LabelId id, const Sample& own) {
    MapAccuracy& zone = *result.zones[id].map;
    if (zone.overall_accuracy.defined())
      fit_areas_to_mapped(estimate_zone_accuracy(own, result.figure_options).per_class, zone);
  });
}

}  // namespace

// A census has met all the ground that it speaks of. Otherwise only outlines tell what a zone's map shows.
std::vector<std::vector<double>> mapped_areas_by_zone(const AssessedSample& assessed, const ClassOrder& order,
                                                      const Settings& settings) {
  const bool census = assessed.design == Design::kCensus;
  if (assessed.tally.totals.empty() || assessed.strata.sizes_given ||
      (!census && settings.zones_name.empty()))
    return {};
  std::vector areas(assessed.tally.reference.zone_labels.size(), std::vector<double>(order.size()));
  if (census) {
    for (const Outcome& outcome : assessed.units.outcomes) {
      if (!outcome.excluded && outcome.zone != kNoLabel)
        areas[outcome.zone][order.position(assessed.mapped(outcome))] += outcome.area;
    }
    return areas;
  }
  const auto sizes = mapped_sizes_by_zone(assessed.tally, assessed.classes, order);
  for (std::size_t zone = 0; zone < areas.size(); ++zone)
    std::ranges::transform(sizes[zone], areas[zone].begin(), &PixelArea::area);
  return areas;
}

void for_each_zone(const AssessedSample& assessed, const ClassOrder& order, const Sample& whole,
                   const Settings& settings, const std::function<void(LabelId, Sample)>& visit) {
  const Labels& zones = assessed.tally.reference.zone_labels;
  const Domains domains(whole, zones.size(), [](const Cell& cell) { return std::span(&cell.zone, 1); });
  const auto contents = zone_contents(assessed, order, !settings.zones_name.empty());
  for (LabelId id = 0; id < std::ssize(zones); ++id)
    visit(id, contents ? domains.sample(id, (*contents)[id]) : domains.sample(id));
}

void estimate_zones(const AssessedSample& assessed, const ClassOrder& order, const Sample& sample,
                    const Settings& settings, Assessment& result) {
  require_few_cells(assessed.tally.reference.zone_labels.size(), order.size());
  count_zones(assessed, order, settings.figures.beta, result);
  const bool sampled = sample.has_sampling_error();
  std::vector<std::string> empty, few;
  for_each_zone(assessed, order, sample, settings, [&](LabelId id, const Sample& own) {
    ZoneAssessment& zone = result.zones[id];
    const double units = weighted_units(own, result.map);
    if (units == 0) empty.push_back(zone.name);
    if (units > 0 && units < kEnoughUnits && sampled)
      few.push_back(fmt::format("{} ({:g})", zone.name, units));
    if (!result.map) return;
    zone.map = units > 0 ? estimate_zone_accuracy(own, settings.figures) : undefined_like(*result.map);
    zone.map->strata.clear();
  });
  if (result.map && !result.map->area.empty()) {
    auto mapped = mapped_areas_by_zone(assessed, order, settings);
    for (std::size_t zone = 0; zone < mapped.size(); ++zone)
      result.zones[zone].map->mapped_area = std::move(mapped[zone]);
  }
  if (result.map && sampled && !result.zones[0].map->mapped_area.empty())
    fit_zone_areas(assessed, order, settings, result);
  if (!empty.empty())
    warn(result.warnings, "empty_zones", "Figures are undefined for zones without a usable unit: {}.",
         list_some(empty));
  if (few.empty()) return;
  warn(result.warnings, "few_units_in_zones",
       "Fewer than {} points or polygons are too few to conclude much about a zone: {}.", kEnoughUnits,
       list_some(few));
}

}  // namespace mapacc
