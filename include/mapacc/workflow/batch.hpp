#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mapacc/model/batch.hpp"

namespace mapacc {

/// Many maps against one reference.
std::vector<BatchJob> batch_jobs(const InputList& maps, const Input& reference, const Options& options);

/// A job for each row of a table whose columns are `map`, `reference`, `name` and options. Its paths are
/// relative to itself. `reference` and `defaults` stand in for what a row leaves empty.
std::vector<BatchJob> read_manifest(const Input& table, const Input& reference, const Options& defaults);

/// Assesses maps side by side, and hands each result to `receive`, one at a time and in the order of the
/// jobs. Few results are held at once. A reference is read once for the jobs that read it alike.
/// A map that fails gets an error in its result. Where all jobs are alike but for their map, what is wrong
/// with the options or the reference is thrown instead.
void assess_batch(std::span<const BatchJob> jobs, const std::function<void(MapResult)>& receive,
                  const Execution& execution = {});

/// One result for jobs with the same options: the tiles of one map, which share their reference, or masks,
/// which have one each or a folder of them. `pictures` asks for those of the worst masks.
Assessment assess_pool(std::span<const BatchJob> jobs, const Execution& execution = {},
                       bool pictures = false);

/// What a job reads, other than its map.
std::vector<Input> other_inputs(const BatchJob& job);

/// Where the results of a batch go as they come, so that memory does not grow with their number.
struct BatchOutputs {
  /// Each, where set, gets the text of that format in pieces. batch_json_end() completes the JSON.
  std::function<void(std::string_view)> json, csv;
  /// Where set, each map's JSON is stored in this folder. A result that is there already needs one of these:
  std::string folder;
  bool resume = false;  ///< It is taken as it is, if nothing that it was made from has changed.
  bool overwrite = false;
  /// Runs each short step that stores a result, for a program that must not be interrupted in one.
  std::function<void(const std::function<void()>&)> guard = [](const std::function<void()>& step) { step(); };
};

/// Does what assess_batch() does, and keeps only a summary, which lacks its provenance.
BatchSummary run_batch(std::span<const BatchJob> jobs, const BatchOutputs& outputs,
                       const Execution& execution = {});

}  // namespace mapacc
