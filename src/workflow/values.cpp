#include "estimate/values.hpp"

#include <algorithm>

#include "base/message.hpp"
#include "count/count.hpp"
#include "estimate/apply_design.hpp"
#include "io/files/gdal.hpp"
#include "load/measurements.hpp"
#include "load/score_classes.hpp"
#include "mapacc/model/option_table.hpp"
#include "mapacc/workflow/continuous.hpp"
#include "mapacc/workflow/provenance.hpp"
#include "mapacc/workflow/scores.hpp"
#include "stream/stream.hpp"

namespace mapacc {
namespace {

/// For a raster and its reference or, where there is none, for a table that holds both sides.
LoadedOptions load_for_values(const Input& map, const Input& reference, const Options& options, Task task) {
  if (reference.empty() && is_raster(map))
    fail_usage("REFERENCE is missing. {} is a raster, which needs one.", map.name);
  return OptionLoader().load(options, task, reference.empty() ? Source::kTable : Source::kRaster);
}

NamedValues value_inputs(const char* role, const Input& map, const Input& reference) {
  return reference.empty() ? NamedValues{{"table", map.name}}
                           : NamedValues{{role, map.name}, {"reference", reference.name}};
}

ScoreAssessment scores_of(const Input& scores, const Input& reference, const LoadedOptions& loaded,
                          const ScoreOptions& options, const Execution& execution) {
  const Settings& settings = loaded.settings;
  if (reference.empty())
    return estimate_score_accuracy(apply_design(tally_scores(scores, settings, options, execution), settings),
                                   settings, options);
  const Raster map = open_scores(scores, settings, options);
  const bool census = settings.design.kind == Design::kCensus;
  ReferenceData data = open_reference(reference, loaded, census ? kMostScorePasses : 1,
                                      step_of(execution, 0, 0), Content::kScores);
  const auto is_polygon = [](const ReferenceUnit& unit) {
    return !unit.excluded && unit.kind == ReferenceUnit::Kind::kPolygon;
  };
  if (data.raster || (census && std::ranges::any_of(data.reference.units, is_polygon)))
    return stream_scores(map, data, loaded, options, execution);
  return estimate_score_accuracy(apply_design(count(map, std::move(data), loaded, execution).tally, settings),
                                 settings, options);
}

ContinuousAssessment residuals_of(const Input& values, const Input& reference, const LoadedOptions& loaded,
                                  const ContinuousOptions& options, const Execution& execution) {
  const Settings& settings = loaded.settings;
  if (reference.empty())
    return estimate_continuous_accuracy(
        apply_design(tally_measurements(values, settings, execution), settings), settings, options);
  const Raster map = open_map(values, settings, execution, Content::kValues);
  ReferenceData data = open_reference(reference, loaded, 1, step_of(execution, 0, 0), Content::kValues);
  if (data.raster) return stream_residuals(map, data, loaded, options, execution);
  return estimate_continuous_accuracy(
      apply_design(count(map, std::move(data), loaded, execution).tally, settings), settings, options);
}

}  // namespace

ScoreAssessment assess_scores(const Input& scores, const Input& reference, const Options& options,
                              const ScoreOptions& score_options, const Execution& execution) {
  const GdalScope scope;
  const LoadedOptions loaded = load_for_values(scores, reference, options, Task::kScores);
  check_options(score_options, options);
  ScoreAssessment result = scores_of(scores, reference, loaded, score_options, execution);
  result.provenance =
      provenance_of("scores", value_inputs("scores", scores, reference), options, options_set(score_options));
  return result;
}

ContinuousAssessment assess_continuous(const Input& map, const Input& reference, const Options& options,
                                       const ContinuousOptions& continuous_options,
                                       const Execution& execution) {
  check_options(continuous_options);
  const GdalScope scope;
  const LoadedOptions loaded = load_for_values(map, reference, options, Task::kContinuous);
  ContinuousAssessment result = residuals_of(map, reference, loaded, continuous_options, execution);
  result.provenance = provenance_of("continuous", value_inputs("map", map, reference), options,
                                    options_set(continuous_options));
  return result;
}

}  // namespace mapacc
