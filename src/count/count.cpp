#include "count/count.hpp"

#include "count/counting.hpp"
#include "load/rival_fields.hpp"
#include "tally/class_table.hpp"
#include "tally/periods.hpp"

namespace mapacc {
namespace {

/// Where the part of the map that was read has none of the reference's classes, notes those of the whole map:
/// they tell units that are all wrong from codes that do not match.
void look_for_classes_elsewhere(const Raster& map, const Settings& settings, int threads, Tally& tally) {
  if (map.holds_values() || tally.maps[0].labels.size() == 0 || (!tally.totals.empty() && !settings.has_aoi))
    return;
  const ClassTable classes(tally, settings.classes);
  std::vector<bool> on_map(classes.size());
  for (const LabelClass& found : classes.of_map()) on_map[found.id] = !found.ignored;
  const auto is_valid = [&](const Count& count) { return tally.states[count.state].valid(); };
  for (std::size_t i = 0; i < tally.reference.units.size(); ++i) {
    const LabelId label = tally.reference.units[i].label;
    if (label != kNoLabel && on_map[classes.of_reference()[label].id] &&
        std::ranges::any_of(tally.counts_of(i), is_valid))
      return;
  }
  for (const PixelCombination& found :
       cross_tabulate({map, Reach::kEverywhere}, PixelWeights(), false, {threads}).combinations) {
    if (const auto code = found.layers[0].code) tally.maps[0].labels.intern(map.label(*code));
  }
}

/// One map needs no `reference` but this, which becomes the tally's.
Counted count_reference(const Counting& job, Reference reference, const ReferenceData& data,
                        const Execution& execution) {
  Counted counted{start_tally(job.maps, job.settings, std::move(reference), data.warnings)};
  data.raster ? count_against_rasters(job, {*data.raster}, execution, counted)
              : count_under_features(job, data, execution, counted);
  if (job.maps.size() == 1)
    look_for_classes_elsewhere(job.maps[0], job.settings, execution.threads, counted.tally);
  if (may_copy_the_map(counted.tally, job.settings))
    counted.tally.reference.rival_fields = data.rival_fields.get();
  return counted;
}

}  // namespace

ReferenceData open_reference(const Input& input, const LoadedOptions& options, std::size_t passes,
                             const Execution& execution, Content content) {
  if (options.strata) ++passes;
  // A use that never comes keeps the shapes for these.
  if (options.training || options.settings.variants.window > 0) ++passes;
  ReferenceData data = load_reference(input, options.settings, content, passes, step_of(execution, 0, 0));
  if (options.training)
    data.training = std::make_unique<TrainingData>(options.training, options.settings.variants);
  if (options.strata) stratify(data, options, execution);
  return data;
}

Counted count(std::span<const Raster> maps, const ReferenceData& data, const LoadedOptions& options,
              const Execution& execution, const CountRequest& request) {
  return count_reference({maps, options.settings, options.regions, request}, data.reference, data, execution);
}

Counted count(const Raster& map, ReferenceData data, const LoadedOptions& options, const Execution& execution,
              const CountRequest& request) {
  return count_reference({{&map, 1}, options.settings, options.regions, request}, std::move(data.reference),
                         data, execution);
}

Tally count_map(std::span<const Raster> maps, const LoadedOptions& options, const Execution& execution) {
  Tally tally = start_tally(maps, options.settings);
  Counting(maps, options.settings, options.regions).measure(execution, tally);
  require_shared_class(tally, options.settings.classes);
  return as_transitions(std::move(tally));
}

}  // namespace mapacc
