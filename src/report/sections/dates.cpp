#include "report/sections/dates.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "mapacc/report/secrets.hpp"
#include "report/sections/charts.hpp"
#include "report/sections/parts.hpp"

namespace mapacc {
namespace {

/// Those of any date, as they first appear.
std::vector<ClassInfo> classes_of_dates(const ChangeAssessment& result) {
  std::vector<ClassInfo> classes;
  for (const DateAssessment& date : result.dates) {
    for (const ClassInfo& info : date.assessment.classes) {
      if (std::ranges::count(classes, info.label, &ClassInfo::label) == 0) classes.push_back(info);
    }
  }
  return classes;
}

struct DatedArea {
  double mapped = kUndefined;
  Figure adjusted;
};

/// Undefined at a date at which neither side shows the class.
DatedArea area_at(const Assessment& date, const ClassInfo& info) {
  const std::size_t k = std::ranges::find(date.classes, info.label, &ClassInfo::label) - date.classes.begin();
  if (!date.map || k >= date.map->area.size()) return {};
  return {date.map->mapped_area.empty() ? kUndefined : date.map->mapped_area[k], date.map->area[k]};
}

/// The years in the dates' names or, failing those, their numbers.
std::pair<std::string, std::vector<int>> times_of(const ChangeAssessment& result) {
  std::vector<std::string> names;
  for (const DateAssessment& date : result.dates) names.push_back(date.name);
  if (std::vector<int> years = years_in(names); !years.empty()) return {"Year", std::move(years)};
  std::vector<int> numbers(names.size());
  std::iota(numbers.begin(), numbers.end(), 1);
  return {"Date, in the order given", std::move(numbers)};
}

doc::Plot area_plot(const ChangeAssessment& result, const ClassInfo& info, const doc::Table& table,
                    const std::string& unit, doc::NumberFormat format) {
  using Style = doc::Plot::Style;
  const auto [title, times] = times_of(result);
  const auto [first, last] = std::ranges::minmax(times);
  doc::Plot::Series mapped{"Mapped", Style::kLineWithDots, {}, true};
  doc::Plot::Series adjusted{"Error-adjusted", Style::kLineWithDots};
  doc::Plot::Axis areas{"Area (" + unit + ")", format, kUndefined, kUndefined};
  for (std::size_t date = 0; date < times.size(); ++date) {
    const DatedArea area = area_at(result.dates[date].assessment, info);
    mapped.points.push_back({static_cast<double>(times[date]), {area.mapped}});
    adjusted.points.push_back({static_cast<double>(times[date]), area.adjusted});
    if (area.adjusted.has_limits()) adjusted.name = "Error-adjusted, with " + table.limits_title;
    for (const double value : {area.mapped, area.adjusted.value, area.adjusted.low, area.adjusted.high}) {
      areas.low = std::fmin(areas.low, value);
      areas.high = std::fmax(areas.high, value);
    }
  }
  const doc::Plot::Axis dates{title, doc::kCount, static_cast<double>(first), static_cast<double>(last),
                              true};
  doc::Plot plot{info.title(), "", dates, areas};
  plot.series = {std::move(mapped), std::move(adjusted)};
  return plot;
}

}  // namespace

doc::Section areas_over_time_section(const ChangeAssessment& result, doc::NumberFormat format) {
  const Assessment& change = result.periods.back().change;
  const std::string unit = area_unit_title(change.map->area_unit);
  const std::vector<ClassInfo> classes = classes_of_dates(result);
  doc::Table table{.row_heading = "Class",
                   .columns = {{"Date"},
                               area_column("Mapped", change.map->area_unit),
                               area_column("Adjusted", change.map->area_unit)},
                   .limits_title = limits_title(change.figure_options)};
  doc::Section section{fmt::format("Area at each date ({})", unit)};
  for (const ClassInfo& info : classes) {
    if (classes.size() <= kMostChartRows)
      section.blocks.emplace_back(area_plot(result, info, table, unit, format));
    for (const DateAssessment& date : result.dates) {
      const DatedArea area = area_at(date.assessment, info);
      table.rows.push_back({info.title(),
                            {without_secrets(date.name), number_cell(area.mapped, format),
                             doc::Number{area.adjusted, format}}});
    }
  }
  section.blocks.emplace_back(std::move(table));
  if (change.map->area[kChange].has_limits()) {
    section.blocks.emplace_back(doc::Paragraph{
        "The dates share their units, so whether their limits overlap says little. Go by the net change."});
  }
  return section;
}

doc::Section dates_section(const ChangeAssessment& result) {
  const Assessment& any = result.dates.front().assessment;
  const bool whole =
      std::ranges::all_of(result.dates, [](const auto& date) { return date.assessment.map.has_value(); });
  const std::string group = whole ? "Whole map" : "Sample";
  doc::Table table{.row_heading = "Date",
                   .columns = {{"Used", "Reference"},
                               {"Left out", "Reference"},
                               {"Overall accuracy", group},
                               {"Kappa", group}},
                   .limits_title = limits_title(any.figure_options)};
  for (const auto& [name, date] : result.dates) {
    const Accuracy& figures = whole ? *date.map : date.sample;
    table.rows.push_back(
        {without_secrets(name),
         {count_cell(date.reference->used), count_cell(date.reference->features - date.reference->used),
          doc::Number{figures.overall_accuracy, doc::kPercent},
          doc::Number{figures.kappa, doc::kCoefficient}}});
  }
  return {"Accuracy at each date", {std::move(table)}};
}

}  // namespace mapacc
