#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "mapacc/model/batch.hpp"
#include "mapacc/report/present.hpp"

namespace mapacc {

/// What one map adds to the reports of a batch, which are written as the maps come.
struct BatchEntry {
  BatchLine line;
  Warnings warnings;
  std::string json, csv;  ///< Empty where not asked for.
};

BatchEntry batch_entry(const MapResult& result, bool with_json, bool with_csv);

/// All of an entry but its JSON, as text to store.
std::string pack_entry(const BatchEntry& entry);
/// None for other text.
std::optional<BatchEntry> unpack_entry(std::string_view packed);

/// Gathers the summary, an entry at a time.
class BatchSummariser {
 public:
  void add(BatchEntry entry);
  [[nodiscard]] BatchSummary finish() &&;

 private:
  BatchSummary summary_;
  std::map<std::string, std::size_t> maps_with_warning_;  ///< By code.
};

/// A line for each map, and for each of its zones.
doc::Document present(const BatchSummary& summary, const ReportOptions& options = {});

/// A message about a map, starting with its name.
std::string said_of(const std::string& name, const std::string& message);

/// The JSON of one map: that of its assessment, or its error, with `input` and `name`.
std::string to_json(const MapResult& result);

/// A batch's JSON is one of these pieces for each map, and then the end.
std::string batch_json_piece(std::string_view map_json, bool first);
std::string batch_json_end(const BatchSummary& summary);

}  // namespace mapacc
