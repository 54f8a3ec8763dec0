#pragma once

#include "mapacc/report/batch.hpp"
#include "mapacc/workflow/batch.hpp"

namespace mapacc {

/// The folder of a batch's results. Each map has its JSON there, and hidden files with its lines of CSV and a
/// receipt that says what those were made from. Any thread may use it.
class ResultStore {
 public:
  /// Makes the folder. Throws where a job has a result there already, unless that may be replaced.
  ResultStore(const BatchOutputs& outputs, std::span<const BatchJob> jobs);

  /// The stored entry, where it may be resumed and all is as it was; otherwise it makes one, and stores it.
  BatchEntry fetch(const BatchJob& job, const std::function<BatchEntry()>& make, bool& resumed) const;

 private:
  /// A digest of all that the result depends on; none where an input cannot be told to be unchanged.
  [[nodiscard]] std::optional<std::string> origin_of(const BatchJob& job) const;
  [[nodiscard]] std::string result_path(const BatchJob& job) const;
  [[nodiscard]] std::string hidden_path(const BatchJob& job, std::string_view extension) const;

  const BatchOutputs& outputs_;
  std::map<std::string, std::optional<std::string>> digests_;  ///< Of all inputs but the maps.
};

}  // namespace mapacc
