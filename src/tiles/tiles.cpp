#include "mapacc/workflow/tiles.hpp"

#include <tuple>

#include "base/message.hpp"
#include "count/count.hpp"
#include "estimate/apply_design.hpp"
#include "grid/raster/parallel.hpp"
#include "io/files/digest.hpp"
#include "io/files/gdal.hpp"
#include "mapacc/model/option_table.hpp"
#include "tally/tally_sum.hpp"
#include "tiles/partial.hpp"
#include "tiles/tile_inputs.hpp"
#include "tiles/tile_set.hpp"
#include "workflow/each_map.hpp"
#include "workflow/results.hpp"

namespace mapacc {
namespace {

std::vector<Raster> open_tiles(const InputList& maps, const Settings& settings, int threads) {
  std::vector<Raster> tiles = open_maps(maps, settings, {threads});
  // Each is compared with those of its neighbours, which takes no time where it is one object.
  for (std::size_t i = 1; i < tiles.size(); ++i) {
    const Crs& before = tiles[i - 1].crs;
    if (tiles[i].crs.name() == before.name() && tiles[i].crs.same_as(before)) tiles[i].crs = before;
  }
  require_placed_tiles(tiles, settings.reading.crs_of_map);
  // A tile's attribute table may list only the classes on it.
  const Legend legend = common_legend(tiles);
  for (Raster& tile : tiles) tile.legend = legend;
  return tiles;
}

Assessment assess_whole(TallySum sum, std::span<const Raster> tiles, const Settings& settings,
                        std::string command, const Options& options) {
  Tally tally = std::move(sum).finish();
  MapInfo& map = tally.maps[0];
  std::tie(map.width, map.height) = enclosing_size(tiles);
  if (const std::size_t more = tiles.size() - 1; more > 0)
    map.name += fmt::format(" and {} more tile{}", more, more == 1 ? "" : "s");
  tally.map_legend = common_legend(tiles);
  NamedValues inputs{{"map", map.name}, {"reference", tally.reference.name}};
  for (const Raster& tile : tiles)
    inputs.emplace_back(fmt::format("tile {}", inputs.size() - 1), tile.path());
  return assessment_of(apply_design(std::move(tally), settings), settings, std::move(command),
                       std::move(inputs), options);
}

/// Makes a partial stand alone: pairs are written out, and other files are known by their content.
void detach_from_files(const Input& reference, const Settings& settings, Partial& partial) {
  for (const Input& part : reference.each()) partial.digests["reference"] += content_digest(part);
  Options& options = partial.options;
  for (const auto& [name, value] : settings.given) {
    if (const auto member = find_option(name)->input) partial.digests[name] = content_digest(options.*member);
  }
  options.recode_map = pairs_text(settings.classes.recode_map);
  options.recode_reference = pairs_text(settings.classes.recode_reference);
  options.recode_strata = pairs_text(settings.design.merges);
  options.strata_sizes = pairs_text(settings.design.sizes);
  if (!settings.design.priors.empty()) options.priors = pairs_text(settings.design.priors);
}

void require_made_alike(const Partial& partial, const std::string& path, const Partial& first,
                        const std::string& first_path) {
  const auto refuse = [&](const std::string& difference) {
    fail("{}: was made with {} than {}. Count all tiles with the same reference and options.", path,
         difference, first_path);
  };
  const auto digest = [](const Partial& of, std::string_view name) {
    const auto found = of.digests.find(std::string(name));
    return found == of.digests.end() ? "" : found->second;
  };
  if (digest(partial, "reference") != digest(first, "reference")) refuse("a different reference");
  for (const auto& option : option_table()) {
    const std::string here = option.text(partial.options);
    const std::string there = option.text(first.options);
    if (option.kind == ValueKind::kPath ? digest(partial, option.name) == digest(first, option.name)
                                        : here == there)
      continue;
    refuse(fmt::format("a different <<{}>> ({}, not {})", option.name, here.empty() ? "none" : here,
                       there.empty()   ? "none"
                       : here == there ? "with that content"
                                       : there));
  }
}

void refuse_overlaps(std::span<const Raster> tiles, std::span<const std::string> paths) {
  for_each_overlap(tiles, [&](std::size_t first, std::size_t second) {
    if (tiles[first].shares_grid(tiles[second])) {
      fail("{}: is a duplicate of {}: {} and {} are the same ground. Give each tile once.", paths[second],
           paths[first], tiles[second].path(), tiles[first].path());
    }
    fail(
        "{}: its tile {} overlaps {} of {}, so that ground would count twice. Cut the tiles apart, or use "
        "'mapacc batch <<pool>>', which resolves overlaps.",
        paths[second], tiles[second].path(), tiles[first].path(), paths[first]);
  });
}

}  // namespace

Assessment assess_tiles(const InputList& maps, const Input& reference, const Options& options,
                        const Execution& execution) {
  const GdalScope scope;
  const LoadedOptions loaded = OptionLoader().load(options, Task::kAccuracy);
  if (maps.empty()) throw UsageError("there is no tile to assess.");
  const std::vector<Raster> tiles = open_tiles(maps, loaded.settings, execution.threads);
  const std::vector<Neighbours> neighbours = find_neighbours(tiles);
  const ReferenceData data = open_reference(reference, loaded, tiles.size(), {execution.threads});
  const TileInputs inputs(tiles, data, loaded, worker_count(execution.threads));
  TallySum sum;
  for_each_map(tiles.size(), execution, [&](std::size_t i, const Execution& own) {
    return [&, i, tally = inputs.count_tile(i, neighbours[i], own)] { sum.add(tally, inputs.units_of(i)); };
  });
  return assess_whole(std::move(sum), tiles, loaded.settings, "batch", options);
}

PartialText count_partial(const Input& tile, const Input& reference, const Options& options,
                          const Execution& execution) {
  const GdalScope scope;
  const LoadedOptions loaded = OptionLoader().load(options, Task::kPartial);
  Partial partial{open_tiles({tile}, loaded.settings, 1)[0], options};
  detach_from_files(reference, loaded.settings, partial);
  const Neighbours none;
  partial.tally = count({&partial.tile, 1}, open_reference(reference, loaded, 1, {execution.threads}), loaded,
                        execution, {&none})
                      .tally;
  return {partial_text(partial, known_design(partial.tally.reference, loaded.settings)),
          partial.tally.warnings};
}

Assessment merge_partials(std::span<const std::string> paths, const std::vector<std::string>& require,
                          const Execution& execution, const std::vector<std::string>& accept) {
  if (paths.empty()) throw UsageError("there is no partial to merge.");
  parse_gates(require);  // A malformed one is refused before any file is read.
  const GdalScope scope;
  Partial first;
  std::vector<Raster> tiles;
  TallySum sum;
  for_each_map(paths.size(), execution, [&](std::size_t i, const Execution&) {
    return [&, i, partial = read_partial(paths[i])]() mutable {
      if (i == 0) std::tie(first.options, first.digests) = std::tie(partial.options, partial.digests);
      require_made_alike(partial, paths[i], first, paths[0]);
      if (!sum.fits(partial.tally)) {
        fail(
            "{}: its reference has other features, classes or strata than that of {}. Count all tiles with "
            "the same files and the same mapacc.",
            paths[i], paths[0]);
      }
      tiles.push_back(std::move(partial.tile));
      sum.add(partial.tally);
    };
  });
  first.options.require = require;
  first.options.accept.insert(first.options.accept.end(), accept.begin(), accept.end());
  check_options(first.options, Task::kAccuracy, Source::kRaster);
  const Settings settings = parse_settings(first.options);
  require_placed_tiles(tiles, settings.reading.crs_of_map);
  refuse_overlaps(tiles, paths);
  return assess_whole(std::move(sum), tiles, settings, "merge", first.options);
}

}  // namespace mapacc
