#include "count/counting.hpp"

#include <unordered_map>

#include "base/message.hpp"
#include "grid/raster/parallel.hpp"
#include "io/crs/ground_area.hpp"
#include "tally/class_table.hpp"
#include "tally/votes.hpp"

namespace mapacc {
namespace {

/// One recoding and one reference serve all maps, so a code must mean the same on each.
void require_same_codes(const Raster& a, const Raster& b, const ClassScheme& scheme, bool are_dates,
                        Warnings& warnings) {
  const auto alike = [&](Code first, Code second) {
    return scheme.recode(Axis::kMap, first) == scheme.recode(Axis::kMap, second) ||
           (scheme.ignores(Axis::kMap, first) && scheme.ignores(Axis::kMap, second));
  };
  constexpr std::string_view kRemedy =
      "Reclassify one map to the codes of the other, or correct the names with <<legend>>.";
  const auto clashes = legend_clashes(a.class_legend(), b.class_legend(), alike);
  if (are_dates && !clashes.empty())
    fail("the legends of {} and {} disagree ({}), so change could not be told from no change. {}", a.path(),
         b.path(), clashes[0].text(), kRemedy);
  report_clashes(clashes, a.path(), b.path(), kRemedy, "Each code is taken for one class.", warnings);
}

/// By the overlay's value, less 1.
std::vector<ZonePixels> count_zone_pixels(const ScanPlan& plan, std::size_t zones, int workers) {
  const Overlay& overlay = *plan.zones;
  std::vector<std::optional<Footprint::Cursor>> cursors(workers);
  std::vector by_worker(workers, std::vector<ZonePixels>(zones));
  run_tasks(plan.partition.regions.size(), workers, [&](int worker, std::size_t region) {
    if (!overlay.footprint->reaches(region)) return;
    if (!cursors[worker]) cursors[worker].emplace(*overlay.footprint);
    for (const std::vector<Span>& chunk : cursors[worker]->spans(region).chunks) {
      for (const Span& span : chunk) {
        if (span.by.claim == Claim::kShared) continue;
        ZonePixels& pixels = by_worker[worker][overlay.values[span.by.shape] - 1];
        pixels.all += span.end - span.begin;
        if (span.by.claim != Claim::kOwn) pixels.disputed += span.end - span.begin;
      }
    }
  });
  std::vector<ZonePixels> sums(zones);
  for (const std::vector<ZonePixels>& own : by_worker) {
    for (std::size_t zone = 0; zone < zones; ++zone)
      sums[zone] = {sums[zone].all + own[zone].all, sums[zone].disputed + own[zone].disputed};
  }
  return sums;
}

}  // namespace

Tally start_tally(std::span<const Raster> maps, const Settings& settings, Reference reference,
                  Warnings warnings) {
  Tally tally{.reference = std::move(reference),
              .areas_in_pixels = !maps[0].crs.known(),
              .warnings = std::move(warnings)};
  for (const Raster& map : maps) {
    MapInfo& info = tally.maps.emplace_back(MapInfo{map.path(),
                                                    {},
                                                    map.grid.width,
                                                    map.grid.height,
                                                    map.nodata_code,
                                                    map.choice.content,
                                                    map.bands.size(),
                                                    map.bands[0].unit});
    for (const std::string& label : map.derived_classes) info.labels.intern(label);
    tally.map_legend =
        complete_legend(std::move(tally.map_legend), maps.size() == 1 ? map.legend : map.class_legend());
    map.warn_if_nodata_replaced(tally.warnings);
    for (const Warning& warning : map.source_warnings) add_once(tally.warnings, warning);
  }
  // Scores have no codes of their own, and so mean the reference's.
  if (maps[0].holds_values() && tally.map_legend.empty()) tally.map_legend = tally.reference.legend;
  const ClassScheme scheme = scheme_for(tally, settings.classes);
  for (const Raster& map : maps) {
    for (const Raster* earlier = maps.data(); earlier != &map; ++earlier)
      require_same_codes(*earlier, map, scheme, settings.reading.dates > 1, tally.warnings);
    scheme.require_legends_agree(map.class_legend(), tally.reference.legend, map.path(), tally.reference.name,
                                 tally.warnings);
  }
  settle_votes(settings,
               tally);  // Before the count, in which a polygon's class decides what it conflicts with.
  return tally;
}

std::vector<std::uint32_t> add_states(const CrossTab& table, std::span<const Raster> maps, Tally& tally) {
  std::vector<std::unordered_map<Code, LabelId>> known(tally.maps.size());
  const auto label_of = [&](std::size_t map, Code code) {
    const auto [at, added] = known[map].try_emplace(code);
    return added ? at->second = tally.maps[map].labels.intern(maps[map].label(code)) : at->second;
  };
  std::vector<std::uint32_t> states;
  const PixelCombination* last = nullptr;
  for (const PixelCombination& found : table.combinations) {
    const std::span layers(found.layers.data(), tally.maps.size());
    // Most differ from the one before only in the reference.
    const bool same = last != nullptr && std::equal(layers.begin(), layers.end(), last->layers.begin()) &&
                      last->beside_layers() == found.beside_layers();
    last = &found;
    if (same) {
      states.push_back(states.back());
      continue;
    }
    MapState state{.zone = found.zone == Overlay::kOverlap ? kNoLabel : found.zone - 1,
                   .in_aoi = found.in_aoi,
                   .ignored_elsewhere = found.ground == SharedGround::kIgnored,
                   .only_map = found.only_map};
    state.labels.reserve(found.only_map ? 1 : layers.size());
    const bool mapped = std::ranges::all_of(layers, &LayerValue::has_class);
    for (std::size_t map = 0; mapped && map < layers.size(); ++map) {
      if (state.tells_of(map)) state.labels.push_back(label_of(map, *layers[map].code));
    }
    states.push_back(tally.add_state(state));
  }
  return states;
}

void add_totals(const CrossTab& table, std::span<const std::uint32_t> states, const PixelWeights& weights,
                Tally& tally) {
  std::vector<Amount> amounts(tally.states.size());
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (table.combinations[i].in_aoi) amounts[states[i]] += table.totals[i];
  }
  tally.totals.clear();
  for (const Amount& amount : amounts)
    tally.totals.push_back({static_cast<double>(amount.pixels), square_metres(amount, weights)});
  tally.on_ellipsoid = !weights.uniform();
}

Counting::Counting(std::span<const Raster> its_maps, const Settings& its_settings, Regions its_regions,
                   CountRequest its_request)
    : maps(its_maps), settings(its_settings), regions(std::move(its_regions)), request(its_request) {
  for (std::size_t i = 1; i < maps.size(); ++i) {
    for (const Raster& earlier : maps.first(i)) shared_window(earlier, maps[i], false, false);
    if (is_finer(maps[i], maps[finest], window_under(maps[i], maps[finest].grid, maps[finest].crs)))
      finest = i;
  }
}

ScanPlan Counting::plan(Reach reach, std::span<const Raster> others, std::optional<Window> extent) const {
  return {maps[finest], rasters(others), reach, extent};
}

std::vector<const Raster*> Counting::rasters(std::span<const Raster> others) const {
  std::vector<const Raster*> all;
  for (const Raster& map : maps) all.push_back(&map);
  for (const Raster& other : others) all.push_back(&other);
  return all;
}

void Counting::lay_regions(ScanPlan& plan, int workers, Tally& tally) const {
  doubt_datums(plan, maps[finest], tally.warnings);
  const bool is_tile = request.neighbours != nullptr;
  if (is_tile) request.neighbours->join(plan);
  if (regions.aoi) plan.aoi = regions.aoi->lay(plan, workers, tally.warnings, is_tile);
  if (!regions.zones) return;
  plan.zones = regions.zones->lay(plan, workers, tally.warnings, is_tile);
  tally.reference.zone_labels = regions.zones->names;
  tally.zone_pixels = count_zone_pixels(plan, regions.zones->names.size(), workers);
}

CrossTab Counting::run(const ScanPlan& plan, const PixelWeights& weights, bool weigh_shapes,
                       const Execution& execution, Tally& tally, const PixelVisitor& visitor) const {
  // Two maps are counted faster together. More, or two with strata, may combine in more ways than there is
  // room for.
  const bool with_strata = plan.reference && plan.rasters.size() > maps.size() && settings.reading.dates == 1;
  const bool apart = maps.size() > (with_strata ? 1 : 2);
  CrossTab table =
      apart ? cross_tabulate_apart(plan, rivals_on(*this, plan, tally), weights, weigh_shapes, execution)
            : cross_tabulate(plan, weights, weigh_shapes, execution, visitor);
  for (const Warning& doubt : table.findings.doubts) add_once(tally.warnings, doubt);
  if (request.neighbours != nullptr) request.neighbours->cede_ground(table, tally.reference.units);
  return table;
}

void Counting::measure(const Execution& execution, Tally& tally) const {
  ScanPlan whole = plan(Reach::kEverywhere);
  lay_regions(whole, worker_count(execution.threads), tally);
  const PixelWeights weights = ground_areas(whole.base.grid, whole.base.crs);
  const CrossTab table = run(whole, weights, false, execution, tally);
  add_totals(table, add_states(table, maps, tally), weights, tally);
}

}  // namespace mapacc
