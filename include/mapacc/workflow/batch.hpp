#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "mapacc/model/batch.hpp"

namespace mapacc {

/// Many maps against one reference.
std::vector<BatchJob> batch_jobs(std::span<const std::string> maps, const std::string& reference,
                                 const Options& options);

/// A job for each row of a table whose columns are `map`, `reference`, `name` and options. Its paths are
/// relative to itself. `reference` and `defaults` stand in for what a row leaves empty.
std::vector<BatchJob> read_manifest(const std::string& path, const std::string& reference,
                                    const Options& defaults);

/// Assesses maps side by side, and hands each result to `receive`, one at a time and in the order of the
/// jobs. Few results are held at once. A reference is read once for the jobs that read it alike.
/// A map that fails gets an error in its result. Where all jobs are alike but for their map, what is wrong
/// with the options or the reference is thrown instead.
void assess_batch(std::span<const BatchJob> jobs, const std::function<void(MapResult)>& receive,
                  const Execution& execution = {});

/// Takes a job on any thread, with the function that assesses it, which it need not call. What it returns is
/// then called in the order of the jobs, one at a time.
using JobHandler = std::function<std::function<void()>(const BatchJob&, const std::function<MapResult()>&)>;

/// The same, for callers that store results the moment that they are ready, or have some already.
void run_batch(std::span<const BatchJob> jobs, const JobHandler& handle, const Execution& execution = {});

}  // namespace mapacc
