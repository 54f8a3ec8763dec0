#include <set>

#include <fmt/format.h>

#include "mapacc/report/batch.hpp"
#include "mapacc/report/rows.hpp"
#include "report/json_writer.hpp"

namespace mapacc {
namespace {

constexpr int kPackedEntryVersion = 1;

constexpr std::array kLineFigures{&BatchLine::sample_accuracy, &BatchLine::sample_kappa,
                                  &BatchLine::map_accuracy, &BatchLine::map_kappa};

double packed_number(const Json& json) {
  return json.is_null() ? kUndefined : json.get<double>();
}

}  // namespace

BatchEntry batch_entry(const MapResult& result, bool with_json, bool with_csv) {
  BatchEntry entry{.line = {result.name, result.error}};
  if (with_json) entry.json = to_json(result);
  if (with_csv) entry.csv = csv_lines(figure_rows(result));
  if (!result.assessment) return entry;
  const Assessment& found = *result.assessment;
  BatchLine& line = entry.line;
  line.used = found.reference ? static_cast<double>(found.reference->used) : kUndefined;
  line.sample_accuracy = found.sample.overall_accuracy;
  line.sample_kappa = found.sample.kappa;
  if (found.map) {
    line.map_accuracy = found.map->overall_accuracy;
    line.map_kappa = found.map->kappa;
  }
  line.gated = !found.gates.empty();
  line.misses = missed_gates(found);
  entry.warnings = found.warnings;
  return entry;
}

std::string pack_entry(const BatchEntry& entry) {
  const BatchLine& line = entry.line;
  Json json{{"version", kPackedEntryVersion},
            {"name", line.name},
            {"error", line.error},
            {"used", line.used},
            {"gated", line.gated},
            {"misses", line.misses},
            {"warnings", Json::array()},
            {"csv", entry.csv}};
  for (const auto member : kLineFigures) {
    const Figure& figure = line.*member;
    json["figures"].push_back({figure.value, figure.se, figure.low, figure.high});
  }
  for (const Warning& warning : entry.warnings)
    json["warnings"].push_back(Json::array({warning.code, warning.message}));
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::optional<BatchEntry> unpack_entry(std::string_view packed) {
  try {
    const Json json = Json::parse(packed);
    if (json.at("version") != kPackedEntryVersion) return std::nullopt;
    BatchEntry entry{.line = {.name = json.at("name"),
                              .error = json.at("error"),
                              .used = packed_number(json.at("used")),
                              .gated = json.at("gated"),
                              .misses = json.at("misses")},
                     .csv = json.at("csv")};
    for (std::size_t i = 0; i < kLineFigures.size(); ++i) {
      const auto number = [&](std::size_t k) { return packed_number(json.at("figures").at(i).at(k)); };
      entry.line.*kLineFigures[i] = {number(0), number(1), number(2), number(3)};
    }
    for (const Json& warning : json.at("warnings")) entry.warnings.push_back({warning.at(0), warning.at(1)});
    return entry;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

void BatchSummariser::add(BatchEntry entry) {
  std::set<std::string> codes;
  for (const auto& [code, message] : entry.warnings) {
    if (codes.insert(code).second && maps_with_warning_[code]++ == 0)
      summary_.warnings.push_back({code, fmt::format("{}: {}", entry.line.name, message)});
  }
  summary_.lines.push_back(std::move(entry.line));
}

BatchSummary BatchSummariser::finish() && {
  for (Warning& warning : summary_.warnings) {
    const std::size_t more = maps_with_warning_[warning.code] - 1;
    if (more > 0)
      warning.message += fmt::format(" (Likewise for {} more map{}.)", more, more == 1 ? "" : "s");
  }
  return std::move(summary_);
}

}  // namespace mapacc
