#include "batch/shared_strata.hpp"

#include <filesystem>
#include <set>

#include "base/message.hpp"
#include "io/files/input_files.hpp"
#include "load/whereabouts.hpp"

namespace mapacc {
namespace {

/// Files, and the options that pick a part of them.
using Selection = std::vector<std::string>;

/// One spelling for each input.
std::string resolved(const Input& input) {
  std::error_code error;
  const std::filesystem::path found = std::filesystem::canonical(native_path(input.name), error);
  return error || !input.is_file() ? input.key() : utf8_path(found);
}

Selection sample_of(const BatchJob& job) {
  const Options& options = *job.options;
  Selection sample{fold(options.layer), options.where, options.x_field, options.y_field};
  for (const Input& part : job.reference.each()) sample.push_back(resolved(part));
  return sample;
}

Selection strata_of(const BatchJob& job) {
  const Options& options = *job.options;
  if (!options.strata.empty()) return {resolved(options.strata), "1"};
  return {resolved(job.map), std::to_string(options.band.value_or(1))};
}

/// Tells whether two jobs have the same units, and reads each sample once at most for that.
class SampleMatcher {
 public:
  explicit SampleMatcher(OptionLoader& loader) : loader_(loader) {}

  bool same(const BatchJob& a, const Selection& of_a, const BatchJob& b, const Selection& of_b) {
    return of_a == of_b || are_one_sample(units_of(a, of_a), units_of(b, of_b));
  }

 private:
  const Whereabouts& units_of(const BatchJob& job, const Selection& sample) {
    const auto [at, added] = read_.try_emplace(sample);
    if (!added) return at->second;
    const Input& reference = job.reference;
    const auto is_pipe = [](const Input& part) {
      return part.is_file() && is_stream(native_path(part.name));
    };
    try {
      if (std::ranges::none_of(reference.each(), is_pipe))
        at->second =
            read_whereabouts(reference, loader_.load(*job.options, Task::kAccuracy).settings.reading);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
      // What cannot be read fails its own job later.
    }
    return at->second;
  }

  OptionLoader& loader_;
  std::map<Selection, Whereabouts> read_;
};

}  // namespace

void check_strata(std::span<const BatchJob> jobs, OptionLoader& loader,
                  const std::function<bool(std::size_t, const LoadedOptions&)>& brings_strata) {
  struct Use {
    std::size_t job;
    Selection sample, strata;
  };
  std::vector<Use> uses;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (stated_design(*jobs[i].options) == Design::kStratified && jobs[i].options->stratum_field.empty())
      uses.push_back({i, sample_of(jobs[i]), strata_of(jobs[i])});
  }
  SampleMatcher samples(loader);
  for (const Use& use : uses) {
    const BatchJob& job = jobs[use.job];
    if (!job.options->strata.empty()) continue;
    const auto rival = std::ranges::find_if(uses, [&](const Use& other) {
      return other.strata != use.strata && samples.same(job, use.sample, jobs[other.job], other.sample);
    });
    if (rival == uses.end()) continue;
    const LoadedOptions loaded = loader.load(*job.options, Task::kAccuracy);
    try {
      if (!brings_strata(use.job, loaded)) require_shared_strata(loaded.settings);
    } catch (const UsageError& error) {
      if (rival->sample == use.sample) throw;
      fail_usage("{} and {} have the same points, and {}", job.name, jobs[rival->job].name, error.text());
    }
  }
}

}  // namespace mapacc
