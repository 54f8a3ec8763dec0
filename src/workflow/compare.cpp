#include "mapacc/workflow/compare.hpp"

#include "base/message.hpp"
#include "count/count.hpp"
#include "estimate/apply_design.hpp"
#include "estimate/differences.hpp"
#include "grid/raster/parallel.hpp"
#include "io/files/gdal.hpp"
#include "load/tables.hpp"
#include "mapacc/workflow/masks.hpp"
#include "mapacc/workflow/provenance.hpp"
#include "workflow/masks.hpp"
#include "workflow/results.hpp"

namespace mapacc {
namespace {

void check_number_compared(std::size_t inputs) {
  if (inputs < 2) throw UsageError("a comparison needs at least two maps, or two matrices.");
  if (inputs <= kMaxComparedMaps) return;
  fail_usage(
      "{} maps are more than the limit of {} for a comparison. Rank them with mapacc batch, and compare the "
      "best.",
      inputs, kMaxComparedMaps);
}

NamedValues numbered_inputs(std::string_view role, const MapComparison& comparison) {
  NamedValues inputs;
  for (const ComparedMap& map : comparison.results)
    inputs.emplace_back(fmt::format("{}_{}", role, inputs.size() + 1), map.input);
  return inputs;
}

Tally count_compared(const InputList& maps, const Input& reference, const LoadedOptions& loaded,
                     const Execution& execution) {
  if (are_masks(maps, reference))
    return count_masks(masks_in_folders(maps, reference), loaded.settings, execution).tally;
  const std::vector<Raster> rasters = open_maps(maps, loaded.settings, execution);
  const double read = loaded.strata ? 0.3 : 0;
  const ReferenceData data = open_reference(reference, loaded, maps.size() + 1, step_of(execution, 0, read));
  if (data.reference.stratum_labels.size() == 0 || loaded.settings.design.kind == Design::kPostStratified)
    require_shared_strata(loaded.settings);
  return count(rasters, data, loaded, step_of(execution, read, 1)).tally;
}

}  // namespace

MapComparison compare_maps(const InputList& maps, const Input& reference, const Options& options,
                           const Execution& execution) {
  check_number_compared(maps.size());
  const GdalScope scope;
  const LoadedOptions loaded = OptionLoader().load(options, Task::kComparison);
  Tally tally = count_compared(maps, reference, loaded, execution);
  const Options stated = with_drawn_options(options, tally);

  MapComparison result =
      estimate_comparison(std::move(tally), loaded.settings, worker_count(execution.threads));
  for (ComparedMap& map : result.results)
    map.assessment.provenance =
        provenance_of("compare", {{"map", map.input}, {"reference", reference.name}}, stated);
  result.provenance = provenance_of("compare", numbered_inputs("map", result), stated);
  result.provenance.inputs.emplace_back("reference", reference.name);
  return result;
}

MapComparison compare_matrices(const InputList& tables, const Options& options) {
  check_number_compared(tables.size());
  const GdalScope scope;
  const Settings settings = OptionLoader().load(options, Task::kComparison, Source::kMatrix).settings;
  std::vector<ComparedMap> matrices;
  for (const Input& table : tables) {
    if (is_raster(table) || is_mask_folder(table))
      fail_usage("{} is a map, and maps are compared against reference data. Add <<reference>>.", table.name);
    matrices.push_back({table.name, assessment_of(apply_design(tally_matrix(table, settings), settings),
                                                  settings, "matrix", {{"matrix", table.name}}, options)});
  }
  MapComparison result = estimate_comparison(std::move(matrices), settings);
  result.provenance = provenance_of("compare", numbered_inputs("matrix", result), options);
  return result;
}

}  // namespace mapacc
