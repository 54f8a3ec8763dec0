#include "mapacc/workflow/change.hpp"

#include "base/message.hpp"
#include "count/dates.hpp"
#include "design/period_strata.hpp"
#include "doubts/doubts.hpp"
#include "estimate/accuracy.hpp"
#include "estimate/apply_design.hpp"
#include "estimate/change.hpp"
#include "io/files/gdal.hpp"
#include "load/dates.hpp"
#include "mapacc/workflow/provenance.hpp"
#include "workflow/each_map.hpp"
#include "workflow/results.hpp"

namespace mapacc {
namespace {

ReferenceData open_dated_reference(const InputList& reference, const LoadedOptions& loaded,
                                   const Execution& execution) {
  if (reference.empty()) throw UsageError("change needs <<reference>>, with the true class at each date.");
  if (is_raster(reference[0])) return load_dated_rasters(reference, loaded.settings);
  // On different grids, a date takes one pass and a period three.
  return open_reference(Input::joined(reference), loaded, 4 * loaded.settings.reading.dates, execution);
}

/// Takes a result's dates and periods from their counts to their figures.
class ChangeAssessor {
 public:
  ChangeAssessor(const DateCounter& counter, const Settings& settings, const Options& options,
                 ChangeAssessment& result)
      : counter_(counter),
        settings_(settings),
        options_(options),
        result_(result),
        drawn_on_(result.dates.size()) {}

  /// Any thread may call it, for a period of its own.
  void assess_period(std::size_t position, const Execution& execution) {
    PeriodAssessment& period = result_.periods[position];
    const Period ends{period.from, period.to};
    Tally tally = counter_.period(position, execution);
    const bool drawn_on = is_drawn_on(tally, settings_);
    AssessedSample assessed =
        for_part(result_.name_of(period), [&] { return apply_design(std::move(tally), settings_); });
    period = estimate_period(assessed, settings_);
    period.from = ends[0];
    period.to = ends[1];
    period.change.provenance =
        provenance_of("change", inputs_of(assessed.tally), with_drawn_options(options_, assessed.tally));
    if (!drawn_on) return;
    const auto shared = std::make_shared<const AssessedSample>(std::move(assessed));
    const std::scoped_lock lock(mutex_);
    // Identical maps make several such periods, and the threads must have no say in which is taken.
    for (const std::size_t end : {0, 1}) {
      DrawnOn& known = drawn_on_[ends[end]];
      if (!known.period || position < known.position) known = {shared, position, end};
    }
  }

  /// Likewise, once the periods are done.
  void assess_date(std::size_t position, const Execution& execution) {
    DateAssessment& date = result_.dates[position];
    Tally tally = counter_.date(position, execution);
    const Provenance provenance =
        provenance_of("change", inputs_of(tally), with_drawn_options(options_, tally));
    const DrawnOn& drawn_on = drawn_on_[position];
    const Settings settings =
        drawn_on.period ? adopt_period_design(*drawn_on.period, drawn_on.end, settings_, tally) : settings_;
    date.assessment = estimate_accuracy(
        for_part(date.name, [&] { return apply_design(std::move(tally), settings); }), settings);
    date.assessment.provenance = provenance;
  }

 private:
  /// The period whose maps the sample was drawn on, for one of its two dates.
  struct DrawnOn {
    std::shared_ptr<const AssessedSample> period;
    std::size_t position = 0, end = 0;
  };

  static NamedValues inputs_of(const Tally& tally) {
    return {{"map", tally.maps[0].name}, {"reference", tally.reference.name}};
  }

  const DateCounter& counter_;
  const Settings& settings_;
  const Options& options_;
  ChangeAssessment& result_;
  std::mutex mutex_;
  std::vector<DrawnOn> drawn_on_;  ///< By date.
};

}  // namespace

ChangeAssessment assess_change(const InputList& maps, const InputList& reference, const Options& options,
                               const Execution& execution) {
  const GdalScope scope;
  LoadedOptions loaded = OptionLoader().load(options, Task::kDates);
  const Settings& settings = loaded.settings;
  std::vector<Raster> rasters = open_dated_maps(maps, settings, execution);
  check_dates(settings, loaded.settings.reading.dates = rasters.size());
  const double read = loaded.strata ? 0.1 : 0;
  ReferenceData data = open_dated_reference(reference, loaded, step_of(execution, 0, read));
  if (data.reference.stratum_labels.size() == 0 || options.design == Design::kPostStratified)
    require_shared_strata(settings);

  ChangeAssessment result{.provenance = provenance_of(
                              "change", map_inputs(maps),
                              with_drawn_options(options, {.reference = {.drawn = data.reference.drawn}}))};
  result.provenance.inputs.emplace_back("reference", Input::joined(reference).name);
  const std::vector<std::string> names = date_names(rasters);
  for (const std::string& name : names) result.dates.push_back({name});
  for (const auto [from, to] : periods_of(names.size())) result.periods.push_back({{}, from, to});
  doubt_date_order(names, data.dates, result.warnings);
  stop_on_doubts(result.warnings, settings);

  const DateCounter counter(std::move(rasters), std::move(data), loaded, step_of(execution, read, 0.9));
  ChangeAssessor assessor(counter, settings, options, result);
  const auto for_each = [&](std::size_t parts, auto assess, double from, double to) {
    for_each_map(parts, step_of(execution, from, to), [&](std::size_t i, const Execution& own) {
      (assessor.*assess)(i, own);
      return [] {};
    });
  };
  const double counted = counter.has_counted() ? 0.9 : read;
  const double halfway = (counted + 1) / 2;
  for_each(result.periods.size(), &ChangeAssessor::assess_period, counted, halfway);
  for_each(result.dates.size(), &ChangeAssessor::assess_date, halfway, 1);
  gather_change_warnings(result);
  return result;
}

}  // namespace mapacc
