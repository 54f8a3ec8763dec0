#include <algorithm>

#include <fmt/format.h>

#include "mapacc/report/batch.hpp"
#include "report/present_charts.hpp"
#include "report/present_parts.hpp"
#include "report/secrets.hpp"

namespace mapacc {
namespace {

std::string batch_status(const BatchLine& line) {
  if (!line.error.empty()) return "failed";
  if (!line.misses.empty()) return "gate missed";
  return line.gated ? "passed" : "";
}

doc::Table batch_table(const BatchSummary& summary, bool any_design) {
  const bool with_status =
      std::ranges::any_of(summary.lines, [](const BatchLine& line) { return !batch_status(line).empty(); });
  doc::Table table{.row_heading = "Map",
                   .columns = {{"Features used"}, {"Accuracy", "Sample"}, {"Kappa", "Sample"}},
                   .limits_title = summary.figure_options ? limits_title(*summary.figure_options) : "Limits"};
  if (any_design)
    table.columns.insert(table.columns.end(), {{"Accuracy", "Whole map"}, {"Kappa", "Whole map"}});
  if (with_status) table.columns.push_back({"Status"});
  for (const BatchLine& line : summary.lines) {
    doc::Row row{without_secrets(line.name),
                 {number_cell(line.error.empty() ? line.used : kUndefined, doc::kCount),
                  doc::Number{line.sample_accuracy, doc::kPercent},
                  doc::Number{line.sample_kappa, doc::kCoefficient}}};
    if (any_design) {
      row.cells.emplace_back(doc::Number{line.map_accuracy, doc::kPercent});
      row.cells.emplace_back(number_cell(line.map_kappa.value, doc::kCoefficient));
    }
    if (with_status) row.cells.emplace_back(batch_status(line));
    table.rows.push_back(std::move(row));
  }
  return table;
}

doc::IntervalChart batch_chart(const BatchSummary& summary, bool any_design) {
  doc::IntervalChart chart{.title = "Overall accuracy of each map",
                           .panels = {{"Overall accuracy"}},
                           .figures_name = any_design ? "Whole map, with its limits" : "Sample",
                           .format = doc::kPercent};
  for (const BatchLine& line : summary.lines) {
    chart.labels.push_back(without_secrets(line.name));
    chart.panels[0].figures.push_back(any_design ? line.map_accuracy : line.sample_accuracy);
  }
  if (!any_design) return chart;
  chart.others_name = "Sample";
  for (const BatchLine& line : summary.lines) chart.panels[0].others.push_back(line.sample_accuracy.value);
  return chart;
}

}  // namespace

doc::Document present(const BatchSummary& summary, const ReportOptions& options) {
  const std::vector<BatchLine>& lines = summary.lines;
  doc::Section failures{"Maps that failed"};
  doc::Section misses{"Gates missed"};
  bool any_design = false;
  bool any_result = false;
  for (const BatchLine& line : lines) {
    any_design = any_design || line.map_accuracy.defined();
    any_result = any_result || line.error.empty();
    if (!line.error.empty())
      failures.blocks.emplace_back(doc::Paragraph{without_secrets(said_of(line.name, line.error))});
    for (const std::string& miss : line.misses)
      misses.blocks.emplace_back(doc::Paragraph{without_secrets(said_of(line.name, miss))});
  }

  doc::Section table{"", {batch_table(summary, any_design)}};
  if (any_result) lead_with(table, batch_chart(summary, any_design));
  if (any_result && !any_design) table.blocks.emplace_back(doc::Paragraph{std::string(kSampleOnlyNote)});
  if (summary.resumed > 0)
    table.blocks.emplace_back(
        doc::Paragraph{fmt::format("Unchanged since an earlier run: {}.", summary.resumed)});
  doc::Document document{fmt::format("Accuracy of {} map{}", lines.size(), lines.size() == 1 ? "" : "s"),
                         {std::move(table)}};
  // On a terminal they are on standard error, like the warnings.
  for (doc::Section* section : {&failures, &misses}) {
    if (options.warnings && !section->blocks.empty()) document.sections.push_back(std::move(*section));
  }
  close_document(document, summary.warnings, summary.provenance, options);
  return document;
}

std::string said_of(const std::string& name, const std::string& message) {
  return message.starts_with(name + ':') ? message : name + ": " + message;
}

}  // namespace mapacc
