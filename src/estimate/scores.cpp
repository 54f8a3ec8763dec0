#include <algorithm>

#include "base/message.hpp"
#include "design/estimator_sample.hpp"
#include "doubts/measurements.hpp"
#include "estimate/values.hpp"
#include "stats/design/few_units.hpp"

namespace mapacc {

std::int32_t candidate_of(const ClassTable& classes, ClassId id, std::size_t scores) {
  const auto scored = std::span(classes.of_map()).first(scores);
  const auto found = std::ranges::find(scored, id, &LabelClass::id);
  return found == scored.end() ? kNoCandidate : static_cast<std::int32_t>(found - scored.begin());
}

Weights weigh_values(const AssessedSample& assessed, const Sample& sample, Warnings& warnings) {
  if (!assessed.design) return {};
  Weights weights = weigh_strata(sample, warnings);
  if (assessed.design == Design::kCensus)
    weights.strata[0] = {weights.strata[0].name, 1, static_cast<double>(assessed.units.account.used)};
  if (weights.strata.size() > 1 && sample.known_units) warn_of_one_unit_strata(weights.strata, warnings);
  return weights;
}

ScoreAssessment begin_scores(const AssessedSample& assessed, const ScoreSums& sums, const Settings& settings,
                             const ScoreOptions& options) {
  const MapInfo& map = assessed.tally.maps[0];
  ScoreAssessment result{.reference = assessed.units.account,
                         .unit = assessed.units.kind,
                         .probabilities = sums.probabilities(),
                         .score_options = options,
                         .figure_options = settings.figures,
                         .warnings = resolve_score_doubts(assessed, {sums.low, sums.high}, settings)};

  for (const LabelClass& scored : std::span(assessed.classes.of_map()).first(map.bands))
    result.classes.push_back(assessed.classes.info(scored.id));
  if (result.probabilities) return result;
  if (map.bands == 1 && (assessed.strata.from == Strata::From::kMap || !assessed.strata.sources.empty())) {
    fail(
        "{}: its scores run from {:.6g} to {:.6g}, so nothing tells which ground it maps as the class. Give "
        "the strata with <<strata>> or <<stratum-field>>, or the priors as numbers.",
        map.name, sums.low, sums.high);
  }
  const std::string reason =
      sums.low >= 0 && sums.high <= 1
          ? fmt::format("a unit's scores sum to as far as {:.3g} from 1", sums.worst_sum)
          : fmt::format("they run from {:.6g} to {:.6g}", sums.low, sums.high);
  warn(result.warnings, "not_probabilities",
       "The scores are not probabilities, as {}, so there is no Brier score, log loss or reliability table. "
       "If they are percentages or bytes, give the bands a scale (gdal_edit -scale).",
       reason);
  return result;
}

void finish_scores(const AssessedSample& assessed, ScoreFigures sample, ScoreFigures map, Weights weights,
                   ScoreAssessment& result) {
  result.sample = std::move(sample);
  as_shares(map);
  if (assessed.design)
    result.map = {std::move(map), *assessed.design, std::move(weights.strata), weights.solved.has_value()};

  std::vector<std::string> names;
  for (std::size_t c = 0; c < result.classes.size(); ++c) {
    if (!result.sample.per_class[c].auc.defined()) names.push_back(result.classes[c].title());
  }
  if (names.empty()) return;
  warn(result.warnings, "auc_undefined",
       "An AUC needs units both in and outside its class, so there is none, and no part in the averages, "
       "for: {}.",
       list_some(names));
}

ScoreAssessment estimate_score_accuracy(AssessedSample assessed, const Settings& settings,
                                        const ScoreOptions& options) {
  const Tally& tally = assessed.tally;
  resolve_score_doubts(assessed, {}, settings);  // Infinite scores cannot be ranked.
  ValueRows rows = value_rows(assessed);
  std::vector<std::int32_t> by_label, truth;
  for (const LabelClass& found : assessed.classes.of_reference())
    by_label.push_back(candidate_of(assessed.classes, found.id, tally.maps[0].bands));
  for (const std::uint32_t unit : rows.units) truth.push_back(by_label[tally.reference.units[unit].label]);

  // Only the rows are needed from here on, and there may be millions.
  rows.units = std::vector<std::uint32_t>();
  assessed.tally = {.maps = std::move(assessed.tally.maps), .values = std::move(assessed.tally.values)};
  assessed.units = {.account = std::move(assessed.units.account), .kind = assessed.units.kind};

  const ScoreRows scored{rows.values, truth};
  const ScoreSums sums = sum_scores(scored);
  ScoreAssessment result = begin_scores(assessed, sums, settings, options);
  const Weights weights = weigh_values(assessed, rows.sample, result.warnings);
  std::optional<WeightedRows> design;
  if (assessed.design) design.emplace(std::move(rows.sample), weights, truth.size(), settings.figures);
  ScoreEstimate estimate =
      estimate_scores(scored, sums, design ? &*design : nullptr, options, settings.figures);
  std::ranges::copy(estimate.warnings, std::back_inserter(result.warnings));
  finish_scores(assessed, std::move(estimate.plain), std::move(estimate.weighted), weights, result);
  return result;
}

}  // namespace mapacc
