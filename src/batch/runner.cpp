#include "batch/runner.hpp"

#include <mutex>

#include "batch/shared_strata.hpp"
#include "count/count.hpp"
#include "estimate/apply_design.hpp"
#include "io/files/gdal.hpp"
#include "mapacc/model/option_table.hpp"
#include "mapacc/workflow/masks.hpp"
#include "workflow/each_map.hpp"
#include "workflow/results.hpp"

namespace mapacc {
namespace {

/// Equal for jobs that can share a reference: it leaves out what only opens the map or draws conclusions.
std::pair<std::vector<std::string>, NamedValues> reading_of(const BatchJob& job) {
  NamedValues options = options_set(*job.options);
  std::erase_if(options, [](const auto& option) {
    return is_among(
        option.first,
        "band map-field map-layer pixel-size legend confidence interval beta average-without area-unit");
  });
  for (auto& [name, value] : options) {
    if (name == "priors") value.clear();
  }
  std::vector<std::string> inputs{job.reference.key()};
  for (const OptionSpec<Options>& option : option_table()) {
    if (option.input != nullptr && option.name != "legend")
      inputs.push_back(((*job.options).*option.input).key());
  }
  return {std::move(inputs), std::move(options)};
}

/// A reference that is read when its first job needs it, and dropped after its last.
class SharedReference {
 public:
  void add_job() { ++jobs_left_; }

  const ReferenceData& get(const BatchJob& job, const LoadedOptions& options, int threads) {
    const std::scoped_lock lock(mutex_);
    try {
      if (!data_ && !failure_) data_ = open_reference(job.reference, options, jobs_left_, {threads});
    } catch (const Error&) {
      failure_ = std::current_exception();
    }
    if (failure_) std::rethrow_exception(failure_);
    return *data_;
  }

  void end_job() {
    const std::scoped_lock lock(mutex_);
    if (--jobs_left_ == 0) data_.reset();
  }

 private:
  std::mutex mutex_;
  std::size_t jobs_left_ = 0;
  std::optional<ReferenceData> data_;
  std::exception_ptr failure_;
};

Assessment assess_map_of(const BatchJob& job, const LoadedOptions& loaded, SharedReference& reference,
                         const Execution& execution) {
  const Raster map = open_map(job.map, loaded.settings, execution);
  Tally tally = count({&map, 1}, reference.get(job, loaded, execution.threads), loaded, execution).tally;
  return assessment_of(apply_design(std::move(tally), loaded.settings), loaded.settings, "assess",
                       {{"map", job.map.name}, {"reference", job.reference.name}}, *job.options);
}

/// A failure becomes the job's result, unless it would be that of all the jobs, as they are `alike`.
MapResult attempt(const BatchJob& job, bool alike, const std::function<Assessment()>& assess_map) {
  try {
    return {job.name, job.map.name, assess_map()};
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    if (alike && dynamic_cast<const UsageError*>(&error) != nullptr) throw;
    return {job.name, job.map.name, std::nullopt, error.what()};
  }
}

}  // namespace

void run_jobs(std::span<const BatchJob> jobs, const JobHandler& handle, const Execution& execution) {
  if (jobs.empty()) return;
  const GdalScope scope;
  if (are_masks({jobs[0].map}, jobs[0].reference))
    throw UsageError(
        "folders of masks give one result, which lists every image. Add <<pool>>; for several models, use "
        "mapacc compare.");
  OptionLoader loader;
  const bool alike = std::ranges::all_of(jobs, [&](const BatchJob& job) {
    return job.options == jobs[0].options && job.reference == jobs[0].reference;
  });
  const LoadedOptions common = alike ? loader.load(*jobs[0].options, Task::kAccuracy) : LoadedOptions();
  std::map<decltype(reading_of(jobs[0])), SharedReference> by_reading;
  std::vector<SharedReference*> references;  // By job.
  for (const BatchJob& job : jobs) {
    if (!alike) check_options(*job.options, Task::kAccuracy, Source::kRaster);
    references.emplace_back(alike ? &by_reading[{}] : &by_reading[reading_of(job)])->add_job();
  }
  if (alike) references[0]->get(jobs[0], common, execution.threads);
  check_strata(jobs, loader, [&](std::size_t i, const LoadedOptions& loaded) {
    return references[i]->get(jobs[i], loaded, execution.threads).reference.stratum_labels.size() > 0;
  });
  for_each_map(jobs.size(), execution, [&](std::size_t i, const Execution& own) {
    const BatchJob& job = jobs[i];
    const auto assess_map = [&] {
      return assess_map_of(job, alike ? common : loader.load(*job.options, Task::kAccuracy), *references[i],
                           own);
    };
    std::function<void()> deliver = handle(job, [&] { return attempt(job, alike, assess_map); });
    references[i]->end_job();
    return deliver;
  });
}

}  // namespace mapacc
