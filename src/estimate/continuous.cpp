#include <algorithm>
#include <cmath>

#include "base/message.hpp"
#include "design/estimator_sample.hpp"
#include "doubts/measurements.hpp"
#include "estimate/values.hpp"

namespace mapacc {

ContinuousAssessment begin_continuous(const AssessedSample& assessed, const ResidualTotals& totals,
                                      const Settings& settings, const ContinuousOptions& options) {
  Warnings warnings = resolve_residual_doubts(assessed, totals, settings);
  return {.reference = assessed.units.account,
          .unit = assessed.units.kind,
          .zero_references = totals.zero_references,
          .sample = describe_residuals(totals, totals.moments.weight, options),
          .continuous_options = options,
          .figure_options = settings.figures,
          .warnings = std::move(warnings)};
}

ContinuousAssessment estimate_continuous_accuracy(AssessedSample assessed, const Settings& settings,
                                                  const ContinuousOptions& options) {
  const Tally& tally = assessed.tally;
  ValueRows rows = value_rows(assessed);
  const std::vector<double>& mapped = rows.values[0];
  Measurements measured = tally.reference.measurements;
  measured.settle_percent(mapped, tally.reference.name);
  const auto observed = by_row(mapped.size(), [&](std::size_t i) { return measured.values[rows.units[i]]; });

  ResidualTotals totals(options);
  totals.add(mapped, observed, {});
  ContinuousAssessment result = begin_continuous(assessed, totals, settings, options);
  Scatter scatter;
  scatter.add(0, mapped, observed);
  result.scatter = std::move(scatter).pairs();
  if (!assessed.design) return result;
  const Weights weights = weigh_values(assessed, rows.sample, result.warnings);
  const WeightedRows design(std::move(rows.sample), weights, mapped.size(), settings.figures);
  result.map = {estimate_residuals(mapped, observed, design, options, result.warnings), *assessed.design,
                weights.strata};
  return result;
}

}  // namespace mapacc
