#include "doubts/doubts.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/message.hpp"
#include "doubts/evidence.hpp"

namespace mapacc {
namespace {

bool is_open(const Warning& warning, const Settings& settings) {
  return is_doubt(warning) && std::ranges::count(settings.accepted, warning.code) == 0;
}

void doubt_classes(Evidence& evidence) {
  doubt_labels(evidence);
  // With the wrong field, all else would only be its echo.
  const auto open = [&](const Warning& warning) { return is_open(warning, evidence.settings); };
  if (std::ranges::any_of(evidence.warnings, open)) return;
  doubt_nodata(evidence);
  doubt_codes_and_fill(evidence);
}

}  // namespace

void stop_on_doubts(const Warnings& warnings, const Settings& settings) {
  std::vector<std::string> texts, codes;
  for (const Warning& warning : warnings) {
    if (!is_open(warning, settings) || std::ranges::count(texts, warning.text) > 0) continue;
    texts.push_back(warning.text);
    if (std::ranges::count(codes, warning.code) == 0) codes.push_back(warning.code);
  }
  if (codes.empty()) return;
  throw OpenDoubts({fmt::format("{} If all is as you meant, give <<accept>> {}", fmt::join(texts, " Also, "),
                                fmt::join(codes, " <<accept>> ")),
                    codes},
                   warnings);
}

void resolve_doubts(AssessedSample& sample, const Settings& settings) {
  Evidence evidence(sample, settings, sample.warnings = sample.tally.warnings);
  // The classes of a period are doubted at its dates.
  if (evidence.map.content == Content::kClasses && sample.tally.has_map && !evidence.map.of_transitions)
    doubt_classes(evidence);
  if (evidence.map.content == Content::kScores) doubt_scores(evidence);
  doubt_design(evidence);
  stop_on_doubts(sample.warnings, settings);
}

}  // namespace mapacc
