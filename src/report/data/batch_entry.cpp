#include <algorithm>
#include <memory>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "mapacc/report/batch.hpp"
#include "mapacc/report/json.hpp"
#include "mapacc/report/rows.hpp"

namespace mapacc {

// What a packed entry holds. These stand outside the anonymous namespace, to be found by their arguments.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figure, value, se, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Headline, count, sample_accuracy, sample_kappa, map_accuracy, map_kappa)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ZoneLine, name, figures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VariantLine, variant, accuracy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BatchLine, name, error, figures, zones, by_priors, gated, misses, variants)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Warning, code, message, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BatchEntry, line, warnings)

namespace {

constexpr int kPackedEntryVersion = 5;

/// JSON has no NaN, and writes null for it.
void restore_undefined(nlohmann::json& json) {
  if (json.is_null()) json = kUndefined;
  if (json.is_structured()) std::for_each(json.begin(), json.end(), restore_undefined);
}

Headline headline_of(const auto& part, double count) {
  Headline figures{count, part.sample.overall_accuracy, part.sample.kappa};
  if (part.map) {
    figures.map_accuracy = part.map->overall_accuracy;
    figures.map_kappa = part.map->kappa;
  }
  return figures;
}

}  // namespace

BatchEntry batch_entry(MapResult result) {
  const auto shared = std::make_shared<const MapResult>(std::move(result));
  BatchEntry entry{.line = {shared->name, shared->error},
                   .json = [shared](const TextSink& sink) { write_json(*shared, sink); },
                   .csv = [shared](const TextSink& sink) { write_csv_lines(*shared, sink); }};
  if (!shared->assessment) return entry;
  const Assessment& found = *shared->assessment;
  BatchLine& line = entry.line;
  line.figures =
      headline_of(found, found.reference ? static_cast<double>(found.reference->used) : kUndefined);
  for (const ZoneAssessment& zone : found.zones)
    line.zones.push_back({zone.name, headline_of(zone, zone.sample.matrix.total())});
  for (const VariantAssessment& other : found.variants)
    line.variants.push_back({other.variant, (other.map ? *other.map : other.sample).overall_accuracy});
  line.by_priors = found.map && found.map->design == Design::kPriors;
  line.gated = !found.gates.empty();
  line.misses = missed_gates(found);
  entry.warnings = found.warnings;
  return entry;
}

std::string pack_entry(const BatchEntry& entry) {
  const nlohmann::json json{{"version", kPackedEntryVersion}, {"entry", entry}};
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::optional<BatchEntry> unpack_entry(std::string_view packed) {
  try {
    auto json = nlohmann::json::parse(packed);
    if (json.at("version") != kPackedEntryVersion) return std::nullopt;
    restore_undefined(json);
    return json.at("entry").get<BatchEntry>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

void BatchSummariser::add(BatchEntry entry) {
  std::set<std::string> codes;
  for (const auto& [code, message, text] : entry.warnings) {
    if (codes.insert(code).second && maps_with_warning_[code]++ == 0)
      summary_.warnings.push_back({code, fmt::format("{}: {}", entry.line.name, text)});
  }
  summary_.lines.push_back(std::move(entry.line));
}

BatchSummary BatchSummariser::finish() && {
  for (Warning& warning : summary_.warnings) {
    const std::size_t more = maps_with_warning_[warning.code] - 1;
    if (more > 0)
      warning = {warning.code,
                 fmt::format("{} (Likewise for {} more map{}.)", warning.text, more, more == 1 ? "" : "s")};
  }
  return std::move(summary_);
}

}  // namespace mapacc
