#include "estimate/differences.hpp"

#include "base/message.hpp"
#include "design/discordance.hpp"
#include "design/estimator_sample.hpp"
#include "doubts/doubts.hpp"
#include "estimate/accuracy.hpp"
#include "estimate/apply_design.hpp"
#include "grid/raster/parallel.hpp"
#include "mapacc/stats/compare.hpp"
#include "stats/classes/differences.hpp"
#include "tally/map_tallies.hpp"

namespace mapacc {
namespace {

constexpr std::string_view kCommonGround = "the ground that all the maps cover";

/// Fills in the results and the classes, and gives each map's sample. It stops once for the doubts of all,
/// which may be the cause of any error.
std::vector<Sample> assess_each(SettledTally all, const Settings& settings, const ForEach& for_each,
                                MapComparison& comparison) {
  const MapTallies tallies(std::move(all.tally), all.classes);
  const std::vector<std::uint32_t> kinds = tallies.kinds();
  std::vector<Sample> samples(tallies.size());
  std::vector<Warnings> doubts(tallies.size());
  std::vector<std::exception_ptr> errors(tallies.size());
  comparison.results.resize(tallies.size());
  for_each(tallies.size(), [&](std::size_t map) {
    try {
      const AssessedSample assessed = for_part(kCommonGround, [&] {
        return apply_design({tallies[map], all.design, all.classes.with_only(map)}, settings);
      });
      comparison.results[map] = {assessed.tally.maps[0].name, estimate_accuracy(assessed, settings)};
      const ClassOrder order = assessed.classes.order();  // The same for each.
      samples[map] = class_sample(assessed, order, {.kinds = kinds});
      if (map == 0) comparison.classes = order.infos;
    } catch (const OpenDoubts& open) {
      doubts[map] = open.warnings;
    } catch (const Error&) {
      errors[map] = std::current_exception();
    }
  });
  Warnings of_all;
  for (const Warnings& own : doubts) of_all.insert(of_all.end(), own.begin(), own.end());
  stop_on_doubts(of_all, settings);
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
  return samples;
}

/// Leaves the classes that the reference or any map shows in the sample.
void keep_classes_met(std::span<const Sample> samples, MapComparison& comparison) {
  const std::vector<ClassIndex> met = classes_met(samples);
  const auto keep = [&](auto& by_class) {
    auto all = std::exchange(by_class, {});
    for (const ClassIndex k : met) by_class.push_back(std::move(all[k]));
  };
  keep(comparison.classes);
  for (MapPair& pair : comparison.pairs) keep(pair.differences.per_class);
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

MapComparison estimate_comparison(Tally tally, const Settings& settings, int workers) {
  const Criterion criterion =
      tally.reference.kind == ReferenceKind::kImages ? Criterion::kMeanIou : Criterion::kOverallAccuracy;
  SettledTally all = for_part(kCommonGround, [&] { return settle(std::move(tally), settings); });
  const bool census = all.design == Design::kCensus;
  const auto for_each = [&](std::size_t count, const std::function<void(std::size_t)>& work) {
    run_tasks(count, workers, [&](int, std::size_t i) { work(i); });
  };
  MapComparison result;
  ComparedSample compared{.discordance = count_discordant(all.tally, all.classes)};
  compared.by_map = assess_each(std::move(all), settings, for_each, result);
  result.pairs = compare_pairs(compared, settings.figures, criterion, for_each);
  keep_classes_met(compared.by_map, result);
  judge_pairs(result.pairs, settings.figures.confidence, census);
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
