#include <algorithm>

#include "base/message.hpp"
#include "count/counting.hpp"
#include "grid/raster/parallel.hpp"
#include "tally/class_table.hpp"

namespace mapacc {
namespace {

/// What the maps of a comparison show at one point or plot.
struct LookedUp {
  MapState state;  ///< With labels among each map's own, until one map has none.
  bool on_all_maps = true, conflict = false;
};

/// Looks the units up on one more map, on its own grid. Gives the labels that it has there.
Labels look_up(const Counting& job, std::size_t map, const ReferenceData& data, const FootprintRules& rules,
               const Execution& execution, std::vector<LookedUp>& found, Tally& joint) {
  Counted counted{{.maps = {joint.maps[map]}, .map_legend = joint.map_legend, .reference = data.reference}};
  count_shapes({job.maps.subspan(map, 1), job.settings, job.regions}, *data.shapes, rules, Reach::kReference,
               execution, counted);
  const Tally& own = counted.tally;
  for (const Warning& warning : own.warnings) add_once(joint.warnings, warning);
  const ClassTable classes(own, job.settings.classes);
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (rules.skipped[i]) continue;
    ReferenceUnit& unit = joint.reference.units[i];
    if (!unit.excluded) unit.excluded = own.reference.units[i].excluded;
    if (own.reference.units[i].kind == ReferenceUnit::Kind::kSmallPolygon)
      unit.kind = ReferenceUnit::Kind::kSmallPolygon;
    if (own.counts_of(i).empty()) {
      found[i].on_all_maps = false;
    } else if (const std::optional<std::uint32_t> state = majority_state(own, classes, i)) {
      found[i].state.in_aoi = found[i].state.in_aoi && own.states[*state].in_aoi;
      if (map == job.finest) found[i].state.zone = own.states[*state].zone;
      if (own.states[*state].mapped()) found[i].state.labels.push_back(own.states[*state].labels[0]);
    } else {
      found[i].conflict = true;
    }
  }
  return own.maps[0].labels;
}

/// Gives each unit that was looked up its one count, among those of the others.
void add_looked_up(std::vector<LookedUp> found, std::span<const Labels> labels,
                   const std::vector<bool>& skipped, Tally& tally) {
  tally.count_ends.resize(found.size());
  std::vector<Count> counts;
  std::vector<std::size_t> ends;
  for (std::size_t i = 0; i < found.size(); ++i) {
    std::ranges::copy(tally.counts_of(i), std::back_inserter(counts));
    if (auto& [state, on_all_maps, conflict] = found[i]; !skipped[i] && on_all_maps) {
      if (state.labels.size() < labels.size()) state.labels.clear();
      for (std::size_t map = 0; map < state.labels.size(); ++map)
        state.labels[map] = tally.maps[map].labels.intern(labels[map][state.labels[map]]);
      counts.push_back({tally.add_state(state), conflict ? Claim::kConflictAgain : Claim::kOwn, {1, 0}});
    }
    ends.push_back(counts.size());
  }
  tally.counts = std::move(counts);
  tally.count_ends = std::move(ends);
}

/// Plots, and points where the grids differ, are looked up on each map's own grid. Pixels need one grid, and
/// so do areas.
void count_on_several_maps(const Counting& job, const ReferenceData& data, FootprintRules by_pixel,
                           Reach reach, const Execution& execution, Counted& counted) {
  Tally& tally = counted.tally;
  const bool plots = polygon_unit(tally, job.settings) == Unit::kFeature;
  const bool one_grid =
      std::ranges::all_of(job.maps, [&](const Raster& map) { return map.shares_grid(job.maps[0]); });
  FootprintRules by_unit = by_pixel;
  for (std::size_t i = 0; i < tally.reference.units.size(); ++i) {
    const bool whole = tally.reference.units[i].kind == ReferenceUnit::Kind::kPoint ? !one_grid : plots;
    (whole && job.settings.design.kind != Design::kCensus ? by_pixel : by_unit).skipped[i] = true;
  }
  const auto takes_any = [](const FootprintRules& rules) {
    return std::find(rules.skipped.begin(), rules.skipped.end(), false) != rules.skipped.end();
  };
  const std::size_t lookups = takes_any(by_unit) ? job.maps.size() : 0;
  const auto step = [&](std::size_t i) {
    const auto steps = static_cast<double>(lookups + 1);
    return step_of(execution, static_cast<double>(i) / steps, static_cast<double>(i + 1) / steps);
  };
  std::vector<LookedUp> found(tally.reference.units.size());
  std::vector<Labels> labels;
  for (std::size_t map = 0; map < lookups; ++map)
    labels.push_back(look_up(job, map, data, by_unit, step(map), found, tally));
  if (lookups == 0 || takes_any(by_pixel) || reach == Reach::kEverywhere)
    count_shapes(job, *data.shapes, std::move(by_pixel), reach, step(lookups), counted, data.strata.get());
  if (lookups > 0) add_looked_up(std::move(found), labels, by_unit.skipped, tally);
}

}  // namespace

Reach needed_reach(const Reference& reference, const Settings& settings) {
  // Without its outline, the map's totals say nothing of the area that a sample was drawn in.
  const bool lacks_aoi =
      reference.drawn && reference.drawn->cover == DrawnDesign::Cover::kAoi && !settings.has_aoi;
  return needs_mapped_areas(reference, settings) && !lacks_aoi ? Reach::kEverywhere : Reach::kReference;
}

FootprintRules prepare_features(const Counting& job, const ReferenceData& data, int workers, Tally& tally) {
  for (const Raster& map : job.maps) {
    if (!data.strata || !job.settings.reading.crs_of_map || data.strata->crs.same_as(map.crs)) continue;
    fail("{}: is not in the CRS of {}. Name the reference's CRS in place of <<reference-crs>> map.",
         job.settings.design.strata_name, map.path());
  }
  if (data.training) mark_training(job, data, workers, tally);
  return footprint_rules(tally, job.settings);
}

void count_under_features(const Counting& job, const ReferenceData& data, const Execution& execution,
                          Counted& counted) {
  FootprintRules rules = prepare_features(job, data, worker_count(execution.threads), counted.tally);
  const Reach reach = needed_reach(counted.tally.reference, job.settings);
  job.maps.size() == 1
      ? count_shapes(job, *data.shapes, std::move(rules), reach, execution, counted, data.strata.get())
      : count_on_several_maps(job, data, std::move(rules), reach, execution, counted);
  if (job.settings.variants.window > 0) count_windows(job, data, execution.threads, counted.tally);
  counted.tally.whereabouts = data.shapes->whereabouts(job.maps[0], !counted.tally.counts.empty());
}

void stratify(ReferenceData& data, const LoadedOptions& options, const Execution& execution) {
  const Raster& strata = *options.strata;
  Reference& reference = data.reference;
  // A plot has a stratum even where none of their pixels lies wholly inside it.
  FootprintRules rules{
      options.settings.pixels == PixelRule::kInside ? PixelRule::kCentre : options.settings.pixels, true};
  for (const ReferenceUnit& unit : reference.units) rules.skipped.push_back(unit.excluded.has_value());
  Counted counted{{.maps = {{strata.path()}}, .reference = {.units = reference.units}}};
  count_shapes({{&strata, 1}, options.settings, {options.regions.aoi}}, *data.shapes, std::move(rules),
               Reach::kEverywhere, execution, counted);
  const Tally& found = counted.tally;
  if (found.counts.empty() && !options.settings.reading.crs_of_map) {
    fail("{}: no labelled feature of {} lies on these strata. {}", strata.path(), reference.name,
         data.shapes->whereabouts(strata, false));
  }
  const ClassTable codes(found, {});
  for (std::size_t i = 0; i < reference.units.size(); ++i) {
    const std::optional<std::uint32_t> state = majority_state(found, codes, i);
    if (state && found.states[*state].valid()) reference.units[i].stratum = found.states[*state].labels[0];
  }
  reference.stratum_labels = found.maps[0].labels;
  reference.stratum_legend = strata.legend;
  for (const PixelArea& size : mapped_sizes(found, codes)) reference.stratum_areas.push_back(size.area);
  if (reference.stratum_areas.empty())
    fail("{}: has no stratum, only nodata. Check <<strata>>.", strata.path());
  data.strata = options.strata;
  std::ranges::copy(found.warnings, std::back_inserter(data.warnings));
}

}  // namespace mapacc
