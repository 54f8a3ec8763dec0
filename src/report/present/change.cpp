#include "mapacc/report/change.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "mapacc/report/secrets.hpp"
#include "report/sections/charts.hpp"
#include "report/sections/dates.hpp"
#include "report/sections/findings.hpp"
#include "report/sections/matrix.hpp"
#include "report/sections/methods.hpp"
#include "report/sections/parts.hpp"

namespace mapacc {
namespace {

std::string trend_words(Trend trend) {
  constexpr std::array kWords{"grew", "shrank", "cannot tell", "unchanged", "untested"};
  return kWords[static_cast<std::size_t>(trend)];
}

/// The sections of one period.
class PeriodView {
 public:
  PeriodView(const ChangeAssessment& result, const PeriodAssessment& period)
      : period_(period),
        change_(period.change),
        name_(without_secrets(result.name_of(period))),
        suffix_(result.periods.size() > 1 ? ", " + name_ : "") {
    if (!has_areas()) return;
    unit_ = area_unit_title(change_.map->area_unit);
    format_ = amount_format(change_.map->area[kNoChange].value + change_.map->area[kChange].value);
  }

  [[nodiscard]] bool has_areas() const { return change_.map && !change_.map->area.empty(); }
  [[nodiscard]] doc::NumberFormat format() const { return format_; }

  [[nodiscard]] doc::Section net_change() const {
    doc::Table table = new_table("Class", {column("Mapped"), column("Adjusted"), {"Verdict"}});
    for (std::size_t k = 0; k < period_.classes.size(); ++k)
      table.rows.push_back({period_.classes[k].title(), net_cells(period_.per_class[k])});
    doc::IntervalChart chart = chart_of(table, 1, 1);
    chart.title = "Net change of each class";
    chart.figures_name = "Error-adjusted";
    chart.others_name = "Mapped";
    chart.panels[0].title.clear();
    chart.landmark = 0;
    for (const ClassChange& change : period_.per_class) {
      if (!std::isnan(change.mapped_net_change)) chart.panels[0].others.push_back(change.mapped_net_change);
    }
    doc::Section section{title("Net change"), {std::move(table)}};
    lead_with(section, std::move(chart));
    if (std::ranges::count(period_.per_class, Trend::kUndecided, &ClassChange::trend) > 0) {
      section.blocks.emplace_back(
          doc::Paragraph{"Where the limits hold 0, the sample cannot tell whether the class grew or shrank. "
                         "It may well have."});
    }
    return section;
  }

  [[nodiscard]] doc::Section real_change(const ReportOptions& options) const {
    const ClassAccuracy& figures = best_figures(change_).per_class[kChange];
    doc::Table table = new_table("", {{change_.map ? "Whole map" : "Sample"}});
    const auto add = [&](std::string label, const Figure& figure, doc::NumberFormat format) {
      table.rows.push_back({std::move(label), {doc::Number{figure, format}}});
    };
    add("Mapped change that is real", figures.users_accuracy, doc::kPercent);
    if (change_.map) add("... with both classes right", period_.transition_accuracy, doc::kPercent);
    add("Real change that is mapped", figures.producers_accuracy, doc::kPercent);
    if (has_areas()) {
      add("Mapped change (" + unit_ + ")", {mapped_change()}, format_);
      add("Error-adjusted change (" + unit_ + ")", change_.map->area[kChange], format_);
    }
    doc::Section section{"How much of the change is real" + suffix_, {std::move(table)}};
    if (!change_.map) {
      section.blocks.emplace_back(doc::Paragraph{
          "These figures describe the sample, not the maps, and do not tell which classes grew." +
          hint(options,
               " For that, say how the reference was chosen with --design, or draw a sample "
               "from both maps with 'mapacc sample'.")});
    }
    return section;
  }

  /// The same in brief, for each of these periods.
  [[nodiscard]] doc::Section summary_of(const ChangeAssessment& result) const {
    doc::Table table =
        new_table("Period", {{"Used"}, {change_.map ? "Real" : "Real in the sample", "Mapped change"}});
    if (has_areas())
      table.columns.insert(table.columns.end(),
                           {column("Area", "Mapped change"), column("Area", "Adjusted change")});
    for (const PeriodAssessment& period : result.periods) {
      const PeriodView view(result, period);
      const Assessment& own = period.change;
      doc::Row& row = table.rows.emplace_back(doc::Row{view.name_, {count_cell(own.reference->used)}});
      // Rasters may be a census of some periods only.
      if (has_areas() && !view.has_areas()) {
        row.cells.resize(table.columns.size(), area(kUndefined));
        continue;
      }
      const Accuracy& figures = change_.map ? best_figures(own) : own.sample;
      row.cells.emplace_back(doc::Number{figures.per_class[kChange].users_accuracy, doc::kPercent});
      if (has_areas())
        row.cells.insert(row.cells.end(), {area(view.mapped_change()), area(own.map->area[kChange])});
    }
    return {has_areas() ? "Each period (" + unit_ + ")" : "Each period", {std::move(table)}};
  }

  [[nodiscard]] doc::Section gain_and_loss() const {
    doc::Table table = new_table("Class", {column("Mapped", "Gain"), column("Adjusted", "Gain"),
                                           column("Mapped", "Loss"), column("Adjusted", "Loss")});
    for (std::size_t k = 0; k < period_.classes.size(); ++k) {
      const ClassChange& c = period_.per_class[k];
      table.rows.push_back({period_.classes[k].title(),
                            {area(c.mapped_gain), area(c.gain), area(c.mapped_loss), area(c.loss)}});
    }
    return {title("Gain and loss"), {std::move(table)}};
  }

  [[nodiscard]] doc::Section by_zone() const {
    doc::Table table = new_table("Zone", {{"Class"}, column("Mapped"), column("Adjusted"), {"Verdict"}});
    for (std::size_t zone = 0; zone < period_.zones.size(); ++zone) {
      for (std::size_t k = 0; k < period_.classes.size(); ++k) {
        doc::Row& row =
            table.rows.emplace_back(doc::Row{change_.zones[zone].name, {period_.classes[k].title()}});
        std::ranges::move(net_cells(period_.zones[zone].per_class[k]), std::back_inserter(row.cells));
      }
    }
    return {title("Net change by zone"), {std::move(table)}};
  }

  [[nodiscard]] doc::Section matrix(bool mapped) const {
    doc::Table table{.row_heading = "From", .class_keys = class_keys(period_.classes)};
    for (const ClassInfo& info : period_.classes) {
      table.columns.push_back({info.title(), "To (" + column("").unit + ")"});
      table.rows.push_back({info.title(), std::vector<doc::Cell>(period_.classes.size(), area(0))});
    }
    for (const TransitionArea& cell : period_.transitions)
      table.rows[cell.from].cells[cell.to] = area(mapped ? cell.mapped_area : cell.area.value);
    return {title(mapped ? "Mapped transitions" : "Error-adjusted transitions"), {std::move(table)}};
  }

  /// The changes, from the largest on.
  [[nodiscard]] doc::Section transitions(bool all) const {
    constexpr std::size_t kMostShown = 20;
    std::vector<TransitionArea> changes = period_.transitions;
    std::erase_if(changes, [](const TransitionArea& cell) { return cell.from == cell.to; });
    std::ranges::sort(changes, {}, [](const TransitionArea& cell) {
      return std::tuple(-cell.area.value, -std::fmax(cell.mapped_area, 0), cell.from, cell.to);
    });
    const bool cut = !all && changes.size() > kMostShown;
    if (cut) changes.resize(kMostShown);
    doc::Table table = new_table("Transition", {column("Mapped"), column("Adjusted")});
    for (const TransitionArea& cell : changes) {
      table.rows.push_back({describe_transition(period_.classes[cell.from], period_.classes[cell.to]).title(),
                            {area(cell.mapped_area), area(cell.area)}});
    }
    doc::Section section{title(cut ? "Largest changes" : "Changes"), {std::move(table)}};
    if (period_.other_transition.has_limits()) {
      section.blocks.emplace_back(
          doc::Paragraph{fmt::format("A transition that no unit shows may still cover up to {} ({}).",
                                     format_number(period_.other_transition.high, format_), unit_)});
    }
    return section;
  }

  /// All that follows the answer.
  void add_details(const ReportOptions& options, std::vector<doc::Section>& sections) const {
    if (has_areas()) {
      sections.push_back(gain_and_loss());
      if (!period_.zones.empty()) sections.push_back(by_zone());
      if (period_.classes.size() <= options.most_matrix_classes) {
        if (!std::isnan(mapped_change())) sections.push_back(matrix(true));
        sections.push_back(matrix(false));
      }
      sections.push_back(transitions(options.all));
    }
    sections.push_back(matrix_section("Change against no change in the sample" + suffix_,
                                      change_.sample.matrix, change_.classes, doc::kCount,
                                      margins_of_counts(change_.sample, change_.map), options));
    sections.push_back(reference_section(*change_.reference));
    sections.back().title += suffix_;
  }

 private:
  [[nodiscard]] std::string title(std::string_view what) const {
    return fmt::format("{} ({}){}", what, unit_, suffix_);
  }
  [[nodiscard]] doc::Column column(std::string heading, std::string group = {}) const {
    return area_column(std::move(heading), change_.map->area_unit, std::move(group));
  }
  [[nodiscard]] doc::Number area(const Figure& figure) const { return {figure, format_}; }
  [[nodiscard]] doc::Number area(double value) const { return number_cell(value, format_); }
  [[nodiscard]] double mapped_change() const {
    return change_.map->mapped_area.empty() ? kUndefined : change_.map->mapped_area[kChange];
  }
  [[nodiscard]] doc::Table new_table(std::string heading, std::vector<doc::Column> columns) const {
    return {.row_heading = std::move(heading),
            .columns = std::move(columns),
            .limits_title = limits_title(change_.figure_options)};
  }
  [[nodiscard]] std::vector<doc::Cell> net_cells(const ClassChange& change) const {
    return {area(change.mapped_net_change), area(change.net_change), trend_words(change.trend)};
  }

  const PeriodAssessment& period_;
  const Assessment& change_;
  std::string name_, suffix_, unit_;
  doc::NumberFormat format_;
};

void add_answer(const PeriodView& period, const ReportOptions& options, std::vector<doc::Section>& sections) {
  if (period.has_areas()) sections.push_back(period.net_change());
  sections.push_back(period.real_change(options));
}

/// Its own report, but for what the whole says once.
void add_date(const DateAssessment& date, ReportOptions options, std::vector<doc::Section>& sections) {
  options.warnings = options.all = false;
  for (doc::Section& section : present(date.assessment, options).sections) {
    if (section.title == kMethodsTitle) break;
    section.title = without_secrets(date.name) + (section.title.empty() ? "" : ": ") + section.title;
    sections.push_back(std::move(section));
  }
}

}  // namespace

doc::Document present(const ChangeAssessment& result, const ReportOptions& options) {
  doc::Document document{"Change from " + without_secrets(result.name_of(result.periods.back()))};
  document.finding = finding_of(result);
  std::vector<doc::Section>& sections = document.sections;
  const PeriodView whole(result, result.periods.back());
  add_answer(whole, options, sections);
  if (result.periods.size() > 1) sections.push_back(whole.summary_of(result));
  if (whole.has_areas()) sections.push_back(areas_over_time_section(result, whole.format()));
  sections.push_back(dates_section(result));
  if (!options.all && !options.full)
    sections.back().blocks.emplace_back(doc::Paragraph{"--all shows each date and each period in full."});
  for (const auto& [name, date] : result.dates) {
    if (date.gates.empty() || options.all) continue;
    sections.push_back(gates_section(date.gates));
    sections.back().title += ", " + without_secrets(name);
  }
  whole.add_details(options, sections);
  for (std::size_t i = 0; options.all && i + 1 < result.periods.size(); ++i) {
    const PeriodView period(result, result.periods[i]);
    add_answer(period, options, sections);
    period.add_details(options, sections);
  }
  for (std::size_t i = 0; options.all && i < result.dates.size(); ++i)
    add_date(result.dates[i], options, sections);
  if (options.full) sections.push_back(methods_section(result));
  close_document(document, result.warnings, result.provenance, options);
  return document;
}

std::vector<std::string> missed_gates(const ChangeAssessment& result) {
  std::vector<std::string> sentences;
  for (const auto& [name, date] : result.dates) {
    for (const std::string& miss : missed_gates(date))
      sentences.push_back(without_secrets(name) + ": " + miss);
  }
  return sentences;
}

}  // namespace mapacc
