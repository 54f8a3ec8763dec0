#include "estimate/differences.hpp"

#include "base/message.hpp"
#include "design/estimator_sample.hpp"
#include "estimate/accuracy.hpp"
#include "grid/raster/parallel.hpp"
#include "mapacc/stats/compare.hpp"
#include "stats/classes/differences.hpp"

namespace mapacc {
namespace {

ComparedSample compared_sample(const AssessedSample& assessed, const ClassOrder& order) {
  ComparedSample compared{class_sample(assessed, order, {.by_outcome = true}), assessed.tally.maps.size()};
  compared.shown.reserve(assessed.units.outcomes.size() * compared.maps);
  for (const Outcome& outcome : assessed.units.outcomes) {
    for (std::size_t map = 0; map < compared.maps; ++map)
      compared.shown.push_back(outcome.excluded ? kOutside : order.position(assessed.mapped(outcome, map)));
  }
  return compared;
}

/// A warning that not all the results share says whose it is.
void gather_warnings(MapComparison& comparison) {
  for (const ComparedMap& map : comparison.results) {
    for (const Warning& warning : map.assessment.warnings) {
      const bool shared = std::ranges::all_of(comparison.results, [&](const ComparedMap& other) {
        return std::ranges::count(other.assessment.warnings, warning) > 0;
      });
      const bool named = warning.message.starts_with(map.input);
      add_once(comparison.warnings,
               shared || named ? warning : Warning{warning.code, map.input + ": " + warning.text});
    }
  }
}

}  // namespace

MapComparison estimate_comparison(const AssessedSample& assessed, const Settings& settings, int workers) {
  MapComparison result;
  const std::size_t maps = assessed.tally.maps.size();
  std::vector<bool> met(assessed.classes.size());
  for (std::size_t map = 0; map < maps; ++map) {
    result.results.push_back({assessed.tally.maps[map].name, estimate_accuracy(assessed, settings, map)});
    for (const Outcome& outcome : assessed.units.outcomes) {
      if (!outcome.excluded) met[outcome.reference] = met[assessed.mapped(outcome, map)] = true;
    }
  }
  const ClassOrder order = assessed.classes.order(met);
  result.classes = order.infos;
  const Criterion criterion = assessed.tally.reference.kind == ReferenceKind::kImages
                                  ? Criterion::kMeanIou
                                  : Criterion::kOverallAccuracy;
  const auto for_each = [&](std::size_t count, const std::function<void(std::size_t)>& work) {
    run_tasks(count, workers, [&](int, std::size_t i) { work(i); });
  };
  result.pairs = compare_pairs(compared_sample(assessed, order), settings.figures, criterion, for_each);
  judge_pairs(result.pairs, settings.figures.confidence, assessed.design == Design::kCensus);
  gather_warnings(result);
  return result;
}

MapComparison estimate_comparison(std::vector<ComparedMap> matrices, const Settings& settings) {
  MapComparison result{std::move(matrices), false};
  for (auto& [input, assessment, variance] : result.results) {
    const ErrorMatrix& counts = assessment.sample.matrix;
    if (!std::ranges::all_of(counts.cells(), [](double count) { return count == std::floor(count); }))
      fail("{}: holds fractions, and a test needs the size of the sample. Give counts of units.", input);
    variance = settings.design.kind == Design::kPriors ? std::pow(assessment.map->kappa.se, 2)
                                                       : kappa_variance(counts);
  }
  for (std::size_t first = 0; first < result.results.size(); ++first) {
    for (std::size_t second = first + 1; second < result.results.size(); ++second) {
      MapPair& pair = result.pairs.emplace_back(
          compare_kappas(result.results[first], result.results[second], settings.figures.confidence));
      pair.first = first;
      pair.second = second;
    }
  }
  judge_pairs(result.pairs, settings.figures.confidence, false);
  gather_warnings(result);
  return result;
}

}  // namespace mapacc
