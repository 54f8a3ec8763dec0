#include "mapacc/report/sample_plan.hpp"

#include <fmt/format.h>

#include "mapacc/model/text.hpp"
#include "report/sections/charts.hpp"
#include "report/sections/findings.hpp"
#include "report/sections/parts.hpp"

namespace mapacc {
namespace {

std::string plan_summary(const SamplePlan& plan) {
  if (plan.design == SampleDesign::kStratified) {
    return fmt::format("A stratified random sample of {} points, with {} allocation.", count_text(plan.size),
                       plan.allocation == "given" ? "the given" : plan.allocation);
  }
  if (plan.design == SampleDesign::kRandom)
    return fmt::format("A simple random sample of {} points.", count_text(plan.size));
  return fmt::format("A systematic sample of {}{} points, on a lattice with a random start.",
                     plan.seed ? "" : "about ", count_text(plan.size));
}

std::string round_note(const SamplePlan& plan) {
  if (plan.earlier_size == 0) return {};
  return fmt::format(" This round adds {} to the {} that were drawn before.",
                     count_text(plan.size - plan.earlier_size), count_text(plan.earlier_size));
}

std::string minimum_note(const SamplePlan& plan, const ReportOptions& options) {
  std::vector<std::string> raised;
  std::uint64_t minimum = 0;
  for (const StratumPlan& stratum : plan.strata) {
    if (!stratum.raised) continue;
    raised.push_back(stratum.name);
    minimum = std::max(minimum, stratum.units);
  }
  if (raised.empty()) return {};
  return fmt::format(" The minimum of {} points{} overrides that in these strata: {}.", count_text(minimum),
                     hint(options, " (--min-per-stratum)"), list_some(raised, 4));
}

double planned_area(const SamplePlan& plan) {
  double area = 0;
  for (const StratumPlan& stratum : plan.strata) area += stratum.area;
  return area;
}

doc::IntervalChart allocation_chart(const SamplePlan& plan) {
  doc::IntervalChart chart{.title = "The share of each stratum in the points and in the area",
                           .panels = {{}},
                           .figures_name = "Share of the points",
                           .others_name = "Share of the area",
                           .format = doc::kPercent,
                           .bars = true};
  for (const StratumPlan& stratum : plan.strata) {
    chart.labels.push_back(stratum.name);
    chart.panels[0].figures.push_back({static_cast<double>(stratum.units) / static_cast<double>(plan.size)});
    chart.panels[0].others.push_back(stratum.area / planned_area(plan));
  }
  return chart;
}

doc::Section units_section(const SamplePlan& plan, doc::NumberFormat area_format,
                           const ReportOptions& options) {
  const double area = planned_area(plan);
  doc::Table table{.row_heading = "Stratum",
                   .columns = {{"Area (" + area_unit_title(plan.area_unit) + ")"}, {"Share"}, {"Points"}},
                   .ends_with_total = true};
  const bool later = plan.earlier_size > 0;
  if (later) table.columns.push_back({"New"});
  const auto add_row = [&](std::string label, double part, std::uint64_t units, std::uint64_t earlier) {
    table.rows.push_back(
        {std::move(label),
         {number_cell(part, area_format), number_cell(part / area, doc::kPercent), count_cell(units)}});
    if (later) table.rows.back().cells.push_back(count_cell(units - earlier));
  };
  for (const StratumPlan& stratum : plan.strata) {
    add_row(stratum.name + (stratum.whole() ? " (taken whole)" : ""), stratum.area, stratum.units,
            stratum.earlier_units);
  }
  add_row("Total", area, plan.size, plan.earlier_size);
  doc::Section section{"",
                       {doc::Paragraph{plan_summary(plan) + minimum_note(plan, options) + round_note(plan)}}};
  if (plan.design != SampleDesign::kStratified) return section;
  if (plan.strata.size() <= kMostChartRows) section.blocks.emplace_back(allocation_chart(plan));
  section.blocks.emplace_back(std::move(table));
  return section;
}

std::string precision_note(const SamplePlan& plan, const ReportOptions& options) {
  constexpr doc::NumberFormat kFine{doc::Scale::kShare, 2};
  const Figure& overall = plan.overall_accuracy;
  std::string note =
      fmt::format("Overall accuracy: {}, with a standard error of {}.",
                  format_number(overall.value, doc::kPercent), format_number(overall.se, kFine));
  if (plan.target_se) {
    note += fmt::format(" The size is for a target of {}{}.", format_number(*plan.target_se, kFine),
                        overall.se > 1.01 * *plan.target_se && !plan.allocation.empty()
                            ? ", which takes optimal allocation without a minimum"
                            : "");
  }
  note += " 95% limits lie about two standard errors to each side, and further for a rare class.";
  if (plan.earlier_size > 0) {
    note +=
        " These figures follow the labels so far. The points also allow for errors that those have not met, "
        "so a target may be passed by far.";
  }
  if (plan.accuracy_assumed)
    note += " The user's accuracies are assumed" + hint(options, ": give your own with --expected-accuracy") +
            ".";
  return note;
}

doc::Section precision_section(const SamplePlan& plan, doc::NumberFormat area_format,
                               const ReportOptions& options) {
  const std::string area = "Area (" + area_unit_title(plan.area_unit) + ")";
  doc::Table table{.row_heading = "Class",
                   .columns = {{"Points"},
                               {"Expected", "User's accuracy"},
                               {"SE", "User's accuracy"},
                               {"SE", "Producer's"},
                               {"Mapped", area},
                               {"SE", area}}};
  for (std::size_t k = 0; k < plan.classes.size(); ++k) {
    const ClassPlan& entry = plan.per_class[k];
    table.rows.push_back(
        {plan.classes[k].title(),
         {number_cell(entry.units, doc::kCount), number_cell(entry.users_accuracy.value, doc::kPercent),
          number_cell(entry.users_accuracy.se, doc::kPercent),
          number_cell(entry.producers_accuracy.se, doc::kPercent),
          number_cell(entry.mapped_area, area_format), number_cell(entry.area.se, area_format)}});
  }
  return {"Precision to expect", {std::move(table), doc::Paragraph{precision_note(plan, options)}}};
}

}  // namespace

doc::Document present(const SamplePlan& plan, const ReportOptions& options) {
  const doc::NumberFormat area_format = mapped_area_format(plan.area_unit, planned_area(plan));
  const bool continuous = plan.classes.empty();
  const bool dated = !named_value(plan.provenance.inputs, "map_2").empty();
  const std::string_view command = continuous ? "continuous" : dated ? "change" : "assess";
  const std::string next =
      plan.seed ? fmt::format("Drawn with {}seed {}. Fill in the {} in the order of 'plotid'{}.",
                              hint(options, "--"), *plan.seed,
                              dated ? "fields 'reference1' and 'reference2'" : "field 'reference'",
                              hint(options, fmt::format(", and give the file to 'mapacc {}'", command)))
                : "Nothing was drawn." + hint(options, " To draw the points, add -o points.gpkg.");
  doc::Document document{"Sample of " + subject_of(plan.provenance),
                         {units_section(plan, area_format, options)},
                         finding_of(plan)};
  if (continuous) {
    document.sections[0].blocks.emplace_back(doc::Paragraph{
        "The map is continuous: any pixel with a value can be drawn, and its reference is a number."});
  } else {
    document.sections.push_back(precision_section(plan, area_format, options));
  }
  document.sections.push_back({"Next", {doc::Paragraph{next}}});
  close_document(document, plan.warnings, plan.provenance, options);
  return document;
}

}  // namespace mapacc
