#include "mapacc/workflow/batch.hpp"

#include "base/message.hpp"
#include "batch/result_store.hpp"
#include "batch/runner.hpp"
#include "io/files/gdal.hpp"
#include "io/raster/raster.hpp"
#include "mapacc/model/option_table.hpp"
#include "mapacc/report/rows.hpp"
#include "mapacc/workflow/masks.hpp"
#include "mapacc/workflow/tiles.hpp"

namespace mapacc {
namespace {

/// Whether the jobs have a raster each for their reference, and not all the same.
bool are_pairs_of_masks(std::span<const BatchJob> jobs) {
  const GdalScope scope;
  const auto has_one = [](const BatchJob& job) { return job.reference.parts.empty(); };
  const auto has_another = [&](const BatchJob& job) { return job.reference != jobs[0].reference; };
  return std::ranges::all_of(jobs, has_one) && std::ranges::any_of(jobs, has_another) &&
         is_raster(jobs[0].reference);
}

}  // namespace

std::vector<BatchJob> batch_jobs(const InputList& maps, const Input& reference, const Options& options) {
  const auto shared = std::make_shared<const Options>(options);
  std::vector<BatchJob> jobs;
  for (const Input& map : maps) jobs.push_back({map.name, map, reference, shared});
  return jobs;
}

std::vector<Input> other_inputs(const BatchJob& job) {
  std::vector<Input> inputs = job.reference.each();
  std::ranges::copy(option_inputs(*job.options), std::back_inserter(inputs));
  return inputs;
}

void assess_batch(std::span<const BatchJob> jobs, const std::function<void(MapResult)>& receive,
                  const Execution& execution) {
  const auto handle = [&](const BatchJob&, const std::function<MapResult()>& assess_job) {
    return [&receive, result = assess_job()]() mutable { receive(std::move(result)); };
  };
  run_jobs(jobs, handle, execution);
}

Assessment assess_pool(std::span<const BatchJob> jobs, const Execution& execution, bool pictures) {
  if (jobs.empty()) throw UsageError("there is no tile to assess.");
  const BatchJob& first = jobs[0];
  const Input& reference = first.reference;
  const NamedValues options = options_set(*first.options);
  const std::vector<Input> named = option_inputs(*first.options);
  const auto has_other_options = [&](const BatchJob& job) {
    return job.options != first.options &&
           (options_set(*job.options) != options || option_inputs(*job.options) != named);
  };
  const bool paired = are_pairs_of_masks(jobs);
  std::vector<Input> maps;
  std::vector<ImageFiles> images;
  for (const BatchJob& job : jobs) {
    if ((!paired && job.reference != reference) || has_other_options(job)) {
      fail_usage(
          "<<pool>> takes the maps as one, so they need the same {}, but those of {} differ from those of "
          "{}.",
          paired ? "options" : "reference and options", job.name, first.name);
    }
    maps.push_back(job.map);
    if (paired) images.push_back({job.name, {job.map.name}, job.reference.name});
  }
  if (!paired && !are_masks(maps, reference)) return assess_tiles(maps, reference, *first.options, execution);
  std::vector<std::string> paths;
  for (const BatchJob& job : jobs) {
    if (!job.map.is_file() || (paired && !job.reference.is_file()))
      fail_usage("{}: is in memory, and <<pool>> takes masks from files. Save all masks, or none.", job.name);
    paths.push_back(job.map.name);
  }
  return paired ? assess_masks(std::move(images), *first.options, execution, pictures)
                : assess_masks(paths, reference, *first.options, execution, pictures);
}

BatchSummary run_batch(std::span<const BatchJob> jobs, const BatchOutputs& outputs,
                       const Execution& execution) {
  std::optional<ResultStore> store;
  if (!outputs.folder.empty()) store.emplace(outputs, jobs);
  BatchSummariser summariser;
  std::size_t resumed_maps = 0;
  const auto handle = [&](const BatchJob& job, const std::function<MapResult()>& assess_job) {
    const auto make = [&] { return batch_entry(assess_job()); };
    bool resumed = false;
    BatchEntry made = store ? store->fetch(job, make, resumed) : make();
    return [&, first = &job == jobs.data(), resumed, entry = std::move(made)]() mutable {
      if (outputs.json) write_batch_json_piece(entry.json, first, outputs.json);
      if (outputs.csv && first) outputs.csv(kCsvHeader);
      if (outputs.csv) entry.csv(outputs.csv);
      resumed_maps += resumed ? 1 : 0;
      summariser.add(std::move(entry));
    };
  };
  run_jobs(jobs, handle, execution);
  BatchSummary summary = std::move(summariser).finish();
  summary.resumed = resumed_maps;
  const auto has_same_limits = [&](const BatchJob& job) {
    const FigureOptions& first = jobs[0].options->figures;
    return job.options->figures.confidence == first.confidence &&
           job.options->figures.interval == first.interval;
  };
  if (!jobs.empty() && std::ranges::all_of(jobs, has_same_limits))
    summary.figure_options = jobs[0].options->figures;
  return summary;
}

}  // namespace mapacc
