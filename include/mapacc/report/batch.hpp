#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "mapacc/model/batch.hpp"
#include "mapacc/report/long_text.hpp"
#include "mapacc/report/present.hpp"

namespace mapacc {

/// What one map adds to the reports of a batch, which are written as the maps come.
struct BatchEntry {
  BatchLine line;
  Warnings warnings;
  LongText json, csv;
};

BatchEntry batch_entry(MapResult result);

/// All of an entry but its JSON and CSV, as text to store.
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
void write_batch_json_piece(const LongText& map_json, bool first, const TextSink& sink);
std::string batch_json_end(const BatchSummary& summary);

}  // namespace mapacc
