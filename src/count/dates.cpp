#include "count/dates.hpp"

#include <numeric>

#include "grid/raster/parallel.hpp"
#include "io/crs/ground_area.hpp"
#include "tally/class_table.hpp"
#include "tally/periods.hpp"

namespace mapacc {
namespace {

/// Tells apart the histories of the units that have other classes at this date.
void split_histories(const Tally& date, const Settings& settings, std::vector<std::uint32_t>& histories) {
  const ClassTable classes(date, settings.classes);
  std::map<std::pair<std::uint32_t, ClassId>, std::uint32_t> numbers;
  for (std::size_t i = 0; i < histories.size(); ++i) {
    const LabelId label = date.reference.units[i].label;
    const ClassId id = label == kNoLabel ? kOutside : classes.of_reference()[label].id;
    histories[i] = numbers.try_emplace({histories[i], id}, numbers.size()).first->second;
  }
}

/// One recoding serves the references of all dates, so a code must mean the same in each.
void require_same_reference_codes(const Reference& a, const Reference& b, const ClassScheme& scheme,
                                  Warnings& warnings) {
  const auto alike = [&](Code first, Code second) {
    return scheme.recode(Axis::kReference, first) == scheme.recode(Axis::kReference, second);
  };
  const auto name = [](const Reference& own) {
    return own.account.field.empty() ? own.name : "field " + own.account.field;
  };
  report_clashes(legend_clashes(a.legend, b.legend, alike), name(a), name(b),
                 "Give the references of all dates the same codes.", "Each code is taken for one class.",
                 warnings);
}

/// Where a table of so many dates has these: their maps, and then their reference rasters or else any strata.
Layers layers_of(std::span<const std::size_t> dates, std::size_t of_all, bool rasters, bool strata) {
  Layers layers(dates.begin(), dates.end());
  for (std::size_t i = 0; rasters && i < dates.size(); ++i) layers.push_back(of_all + dates[i]);
  if (strata) layers.push_back(of_all);
  return layers;
}

}  // namespace

std::vector<Period> periods_of(std::size_t dates) {
  std::vector<Period> periods;
  for (std::size_t date = 1; date < dates; ++date) periods.push_back({date - 1, date});
  if (dates > 2) periods.push_back({0, dates - 1});
  return periods;
}

DateCounter::DateCounter(std::vector<Raster> maps, ReferenceData data, const LoadedOptions& options,
                         const Execution& execution)
    : maps_(std::move(maps)), data_(std::move(data)), options_(options), periods_(periods_of(maps_.size())) {
  start_dates();
  const auto on_first_grid = [&](const Raster& raster) { return raster.shares_grid(maps_[0]); };
  if (std::ranges::all_of(maps_, on_first_grid) && std::ranges::all_of(data_.dates, [&](const auto& date) {
        return !date.raster || on_first_grid(*date.raster);
      }))
    count_all(execution);
}

/// Names that one map has hold for all, and each date's votes are settled by them.
void DateCounter::start_dates() {
  const Settings& settings = options_.settings;
  start_ = start_tally(maps_, settings, data_.reference, data_.warnings);
  const ClassScheme scheme = scheme_for(start_, settings.classes);
  std::vector<std::uint32_t> histories(data_.reference.units.size());
  for (std::size_t date = 0; date < maps_.size(); ++date) {
    maps_[date].legend = complete_legend(std::move(maps_[date].legend), start_.map_legend);
    DatedReference& own = data_.dates[date];
    Tally tally = start_tally({&maps_[date], 1}, settings, std::move(own.reference), std::move(own.warnings));
    split_histories(tally, settings, histories);
    own.reference = std::move(tally.reference);
    own.warnings = std::move(tally.warnings);
    for (const DatedReference& earlier : std::span(data_.dates).first(date))
      require_same_reference_codes(earlier.reference, own.reference, scheme, start_.warnings);
  }
  start_.reference.histories = data_.reference.histories = histories;
}

std::vector<Raster> DateCounter::reference_rasters(std::span<const std::size_t> dates) const {
  std::vector<Raster> rasters;
  for (const std::size_t date : dates) rasters.push_back(*data_.dates[date].raster);
  return rasters;
}

void DateCounter::count_all(const Execution& execution) {
  const Settings& settings = options_.settings;
  const Counting job(maps_, settings, options_.regions);
  const int workers = worker_count(execution.threads);
  if (has_rasters()) {
    std::vector<std::size_t> all(maps_.size());
    std::iota(all.begin(), all.end(), 0);
    pass_.emplace(ShapePass{job.plan(Reach::kEverywhere, reference_rasters(all)),
                            ground_areas(maps_[0].grid, maps_[0].crs)});
    job.lay_regions(pass_->plan, workers, start_);
  } else {
    pass_.emplace(plan_shape_pass(job, *data_.shapes, prepare_features(job, data_, workers, start_),
                                  needed_reach(data_.reference, settings), workers, data_.strata.get(),
                                  start_));
  }
  std::vector<Layers> selections;
  for (const Period& period : periods_)
    selections.push_back(layers_of(period, maps_.size(), has_rasters(), pass_->by_stratum));
  tables_ = cross_tabulate_each(pass_->plan, selections, pass_->weights, pass_->census, execution);
  for (const Warning& doubt : tables_[0].findings.doubts) add_once(start_.warnings, doubt);
  pass_->plan.reference.reset();
}

Tally DateCounter::count(std::size_t period, const Layers& ends, Reference reference,
                         const Execution& execution) const {
  Counted counted{start_};
  Tally& tally = counted.tally;
  tally.maps.clear();
  std::vector<std::size_t> dates;
  std::vector<Raster> maps;
  for (const std::size_t end : ends) {
    maps.push_back(maps_[dates.emplace_back(periods_[period][end])]);
    tally.maps.push_back(start_.maps[dates.back()]);
  }
  const Counting job(maps, options_.settings, options_.regions);
  const auto table = [&] {
    return select_layers(tables_[period], layers_of(ends, 2, has_rasters(), pass_->by_stratum));
  };
  if (has_rasters()) {
    reference.zone_labels = tally.reference.zone_labels;
    tally.reference = std::move(reference);
    has_counted() ? take_raster_counts(job, table(), pass_->weights, tally)
                  : count_against_rasters(job, reference_rasters(dates), execution, counted);
    return std::move(tally);
  }
  if (has_counted()) {
    take_shape_counts(job, table(), *pass_, worker_count(execution.threads), tally);
    if (job.settings.variants.window > 0 && dates.size() == 1)
      count_windows(job, data_, execution.threads, tally);
    tally.whereabouts = data_.shapes->whereabouts(maps[0], !tally.counts.empty());
  } else {
    count_under_features(job, data_, execution, counted);
  }
  set_dated_reference(std::move(reference), tally);
  return std::move(tally);
}

Tally DateCounter::date(std::size_t date, const Execution& execution) const {
  const DatedReference& own = data_.dates[date];
  Tally tally =
      date == 0 ? count(0, {0}, own.reference, execution) : count(date - 1, {1}, own.reference, execution);
  for (const Warning& warning : own.warnings) add_once(tally.warnings, warning);
  return tally;
}

Tally DateCounter::period(std::size_t period, const Execution& execution) const {
  const auto [from, to] = periods_[period];
  return as_transitions(
      count(period, {0, 1}, join_dates(data_.dates[from].reference, data_.dates[to].reference), execution));
}

}  // namespace mapacc
