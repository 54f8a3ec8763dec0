#include <algorithm>

#include "base/message.hpp"
#include "count/counting.hpp"
#include "grid/raster/parallel.hpp"
#include "io/crs/ground_area.hpp"

namespace mapacc {
namespace {

/// The reference as it lies on the map: without georeferencing, pixel for pixel.
Raster placed_on(const Raster& map, Raster reference, bool crs_of_map) {
  if (reference.georeferenced && reference.crs.known()) reference.control.reset();
  if (crs_of_map) reference.control = map.control;
  if (crs_of_map || (!map.georeferenced && !reference.georeferenced)) reference.crs = map.crs;
  if (crs_of_map && map.georeferenced != reference.georeferenced &&
      map.grid.window() == reference.grid.window()) {
    reference.grid = map.grid;
    reference.georeferenced = map.georeferenced;
  }
  return reference;
}

/// The layers of so many references. They follow the maps, and come before those of any neighbouring tiles.
std::span<const LayerValue> reference_layers(const Counting& job, const PixelCombination& found,
                                             std::size_t references) {
  return {found.layers.data() + job.maps.size(), references};
}

bool is_labelled(std::span<const LayerValue> references, const Settings& settings) {
  return std::ranges::all_of(references, [&](const LayerValue& label) {
    return label.on_raster && (label.code || !settings.classes.background.empty());
  });
}

/// Makes a unit of each class of the reference, or of each transition between two.
void add_reference_classes(const Counting& job, std::size_t references, const CrossTab& table,
                           std::span<const std::uint32_t> states, const PixelWeights& weights, Tally& tally) {
  std::map<std::array<std::optional<Code>, 2>, std::map<std::uint32_t, Amount>> classes;
  for (std::size_t i = 0; i < states.size(); ++i) {
    const PixelCombination& found = table.combinations[i];
    const std::span<const LayerValue> own = reference_layers(job, found, references);
    if (found.layers[job.finest].on_raster && found.in_aoi && is_labelled(own, job.settings))
      classes[{own.front().code, own.back().code}][states[i]] += table.totals[i];
  }
  for (const auto& [codes, amounts] : classes) {
    for (const auto& [state, amount] : amounts)
      tally.counts.push_back(
          {state, Claim::kOwn, {static_cast<double>(amount.pixels), square_metres(amount, weights)}});
    tally.end_class(std::span(codes).first(references));
  }
  tally.discordance = table.discordance;
}

/// The share of the map's valid pixels that have a label under their centre.
double share_labelled_on_map(const Counting& job, std::span<const Raster> references, int threads,
                             Tally& tally) {
  ScanPlan plan = job.plan(Reach::kEverywhere, references);
  job.lay_regions(plan, worker_count(threads), tally);
  const CrossTab table = job.run(plan, PixelWeights(), false, {threads}, tally);
  double valid = 0;
  double labelled = 0;
  for (std::size_t i = 0; i < table.combinations.size(); ++i) {
    const PixelCombination& found = table.combinations[i];
    if (!found.in_aoi ||
        !std::ranges::all_of(std::span(found.layers.data(), job.maps.size()), &LayerValue::has_class))
      continue;
    const auto pixels = static_cast<double>(table.totals[i].pixels);
    valid += pixels;
    if (is_labelled(reference_layers(job, found, references.size()), job.settings)) labelled += pixels;
  }
  return valid > 0 ? labelled / valid : 0;
}

}  // namespace

void take_raster_counts(const Counting& job, const CrossTab& table, const PixelWeights& weights,
                        Tally& tally) {
  const std::vector<std::uint32_t> states = add_states(table, job.maps, tally);
  add_reference_classes(job, job.maps.size(), table, states, weights, tally);
  add_totals(table, states, weights, tally);
  if (job.settings.design.kind.value_or(Design::kCensus) == Design::kCensus)
    tally.labelled_area = tally.labelled_share() * tally.valid_area();
}

// The two are compared on the finer of their grids, but finer measurements are averaged to the map's.
void count_against_rasters(const Counting& job, std::vector<Raster> references, const Execution& execution,
                           Counted& counted) {
  Tally& tally = counted.tally;
  const Raster& map = job.maps[job.finest];
  for (Raster& each : references) each = placed_on(map, std::move(each), job.settings.reading.crs_of_map);
  const Raster &first = references.front(), &last = references.back();
  const bool last_is_finer =
      &last != &first && is_finer(last, first, shared_window(first, last, true, false));
  const Raster& reference = last_is_finer ? last : first;
  const Window overlap = shared_window(map, reference, true, job.request.neighbours != nullptr);
  const bool finer = !reference.holds_values() && is_finer(reference, map, overlap);
  tally.whereabouts = fmt::format("The reference covers {}; {} covers {}.", reference.describe_extent(),
                                  map.path(), map.describe_extent());

  // Without a design, the whole map is needed to tell whether the reference is a census.
  const std::optional<Design> design = job.settings.design.kind;
  const bool whole_map = !design || needs_mapped_areas(tally.reference, job.settings);
  ScanPlan plan = finer ? ScanPlan(reference, job.rasters(references), Reach::kEverywhere,
                                   window_under(map, reference.grid, reference.crs))
                        : job.plan(Reach::kEverywhere, references, whole_map ? map.grid.window() : overlap);
  if (plan.rasters.back().averaged()) {
    tally.whereabouts +=
        " A finer reference must cover half of a pixel of the map; average a sparse one onto the map's grid "
        "with gdalwarp -r average.";
    warn(tally.warnings, "finer_reference",
         "{} is finer than the map, and was averaged over each of the map's pixels. Those that it covers by "
         "less than half have no reference.",
         reference.path());
  }
  job.lay_regions(plan, worker_count(execution.threads), tally);
  const PixelWeights weights = whole_map ? ground_areas(plan.base.grid, plan.base.crs) : PixelWeights();
  const CrossTab table =
      job.run(plan, weights, false, step_of(execution, 0, whole_map && finer ? 0.9 : 1), tally,
              job.request.visitor != nullptr ? *job.request.visitor : PixelVisitor());
  const std::vector<std::uint32_t> states = add_states(table, job.maps, tally);
  add_reference_classes(job, references.size(), table, states, weights, tally);
  if (job.request.keep_plan) counted.plan = std::move(plan);
  if (whole_map)
    finer ? job.measure(step_of(execution, 0.9, 1), tally) : add_totals(table, states, weights, tally);

  if (design && design != Design::kCensus) return;
  double share = tally.labelled_share();
  // Areas from two grids differ a little, so a near miss is counted again on the map's grid alone.
  if (finer && share >= 0.9 && share < kCensusShare && !map.holds_values())
    share = share_labelled_on_map(job, references, execution.threads, tally);
  tally.labelled_area = share * tally.valid_area();
}

}  // namespace mapacc
