#include "mapacc/report/batch.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "mapacc/report/secrets.hpp"
#include "report/sections/advice.hpp"
#include "report/sections/charts.hpp"
#include "report/sections/findings.hpp"
#include "report/sections/parts.hpp"
#include "report/sections/variants.hpp"
#include "report/sections/zones.hpp"

namespace mapacc {
namespace {

std::string batch_status(const BatchLine& line) {
  if (!line.error.empty()) return "failed";
  if (!line.misses.empty()) return "gate missed";
  return line.gated ? "passed" : "";
}

/// `first` are the columns up to that of the count, and `whole` heads the estimates.
doc::Table headline_table(const BatchSummary& summary, std::vector<doc::Column> first,
                          const std::string& whole, bool any_design) {
  doc::Table table{.row_heading = "Map",
                   .columns = std::move(first),
                   .limits_title = summary.figure_options ? limits_title(*summary.figure_options) : "Limits"};
  table.columns.insert(table.columns.end(), {{"Accuracy", "Sample"}, {"Kappa", "Sample"}});
  if (any_design) table.columns.insert(table.columns.end(), {{"Accuracy", whole}, {"Kappa", whole}});
  return table;
}

void add_headline(const Headline& figures, bool any_design, doc::Row& row) {
  row.cells.emplace_back(number_cell(figures.count, doc::kCount));
  row.cells.emplace_back(doc::Number{figures.sample_accuracy, doc::kPercent});
  row.cells.emplace_back(doc::Number{figures.sample_kappa, doc::kCoefficient});
  if (!any_design) return;
  row.cells.emplace_back(doc::Number{figures.map_accuracy, doc::kPercent});
  row.cells.emplace_back(number_cell(figures.map_kappa.value, doc::kCoefficient));
}

doc::Table batch_table(const BatchSummary& summary, bool any_design) {
  const bool with_status =
      std::ranges::any_of(summary.lines, [](const BatchLine& line) { return !batch_status(line).empty(); });
  doc::Table table = headline_table(summary, {{"Features used"}}, "Whole map", any_design);
  if (with_status) table.columns.push_back({"Status"});
  for (const BatchLine& line : summary.lines) {
    doc::Row row{without_secrets(line.name)};
    add_headline(line.figures, any_design, row);
    if (with_status) row.cells.emplace_back(batch_status(line));
    table.rows.push_back(std::move(row));
  }
  return table;
}

void add_batch_zones(const BatchSummary& summary, bool any_design, doc::Document& document) {
  doc::Table table = headline_table(summary, {{"Zone"}, {"Counted"}}, "Whole zone", any_design);
  bool by_priors = false;
  for (const BatchLine& line : summary.lines) {
    for (const ZoneLine& zone : line.zones) {
      table.rows.push_back({without_secrets(line.name), {zone.name}});
      add_headline(zone.figures, any_design, table.rows.back());
      by_priors = by_priors || line.by_priors;
    }
  }
  if (table.rows.empty()) return;
  document.sections.push_back({"Accuracy by zone", {std::move(table)}});
  if (by_priors) document.sections.back().blocks.emplace_back(doc::Paragraph{std::string(kZonePriorsNote)});
}

doc::IntervalChart batch_chart(const BatchSummary& summary, bool any_design) {
  doc::IntervalChart chart{.title = "Overall accuracy of each map",
                           .panels = {{"Overall accuracy"}},
                           .figures_name = any_design ? "Whole map, with its limits" : "Sample",
                           .others_name = any_design ? "Sample" : "",
                           .format = doc::kPercent};
  for (const BatchLine& line : summary.lines) {
    chart.labels.push_back(without_secrets(line.name));
    chart.panels[0].figures.push_back(any_design ? line.figures.map_accuracy : line.figures.sample_accuracy);
    if (any_design) chart.panels[0].others.push_back(line.figures.sample_accuracy.value);
  }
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
    any_design = any_design || line.figures.map_accuracy.defined();
    any_result = any_result || line.error.empty();
    if (!line.error.empty())
      failures.blocks.emplace_back(doc::Paragraph{
          without_secrets(said_of(line.name, options.full ? without_advice(line.error) : line.error))});
    for (const std::string& miss : line.misses)
      misses.blocks.emplace_back(doc::Paragraph{without_secrets(said_of(line.name, miss))});
  }

  doc::Section table{"", {batch_table(summary, any_design)}};
  if (any_result) lead_with(table, batch_chart(summary, any_design));
  if (any_result && !any_design) table.blocks.emplace_back(doc::Paragraph{sample_only_note(options)});
  if (summary.resumed > 0)
    table.blocks.emplace_back(
        doc::Paragraph{fmt::format("Unchanged since an earlier run: {}.", summary.resumed)});
  doc::Document document{fmt::format("Accuracy of {} map{}", lines.size(), lines.size() == 1 ? "" : "s"),
                         {std::move(table)},
                         finding_of(summary)};
  add_variant_sections(summary, document);
  add_batch_zones(summary, any_design, document);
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
