#include "mapacc/report/values.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "report/sections/charts.hpp"
#include "report/sections/findings.hpp"
#include "report/sections/methods.hpp"
#include "report/sections/parts.hpp"
#include "report/sections/value_fields.hpp"

namespace mapacc {
namespace {

/// A table of one figure to a row, for the sample and, where there is a design, the map.
doc::Table sample_and_map_table(const auto& result) {
  doc::Table table{.columns = {{"Sample"}}, .limits_title = limits_title(result.figure_options)};
  if (result.map) table.columns.push_back({"Whole map"});
  return table;
}

/// `of` gives the figure, from the sample's figures or the map's.
void add_figure_row(doc::Table& table, const auto& result, std::string title, doc::NumberFormat format,
                    auto of) {
  table.rows.push_back({std::move(title), {doc::Number{of(result.sample), format}}});
  if (result.map) table.rows.back().cells.emplace_back(doc::Number{of(*result.map), format});
}

std::string whose_title(std::string_view title, bool of_map) {
  return fmt::format("{} ({})", title, of_map ? "whole map" : "sample");
}

/// Tells why one of the table's figures lacks the limits that it would usually have.
std::string_view withheld_note(const doc::Table& table) {
  for (const doc::Row& row : table.rows) {
    const Figure& figure = std::get<doc::Number>(row.cells.back()).figure;
    if (!std::isnan(figure.se) && !figure.has_limits())
      return " Limits that the sample cannot support are left out; a warning says why.";
  }
  return {};
}

/// In a fuller report, the first two figures stand out above the table too.
doc::Section answer_of(doc::Table table, std::string note, const ReportOptions& options) {
  constexpr std::ptrdiff_t kHeadlines = 2;
  note += withheld_note(table);
  if (!options.full || options.all || std::ssize(table.rows) < kHeadlines)
    return {"", {std::move(table), doc::Paragraph{std::move(note)}}};
  doc::Table headlines = table;
  headlines.headline = true;
  headlines.rows.resize(kHeadlines);
  return {"", {std::move(headlines), doc::Paragraph{std::move(note)}, std::move(table)}};
}

doc::Section score_answer(const ScoreAssessment& result, const ReportOptions& options) {
  doc::Table table = sample_and_map_table(result);
  for (const auto& field : kScoreFields) {
    if (!(result.sample.*field.figure).defined() || !(field.leading || options.all)) continue;
    const std::string_view title = result.classes.size() == 1 && field.leading
                                       ? field.title.substr(0, field.title.find(','))
                                       : field.title;
    add_figure_row(table, result, std::string(title), field.is_share ? doc::kPercent : doc::kCoefficient,
                   [&](const ScoreFigures& figures) { return figures.*field.figure; });
  }
  for (const auto& [k, figure] : result.sample.hits_at) {
    if (static_cast<std::size_t>(k) >= result.classes.size() && figure.value == 1 && !options.all) break;
    add_figure_row(table, result, fmt::format("Hits@{}", k), doc::kPercent,
                   [top = k](const ScoreFigures& figures) { return figures.hits_at.at(top); });
  }
  std::string note(result.map ? std::string(design_sentence(result.map->design, priors_of(result.provenance)))
                              : sample_only_note(options));
  return answer_of(std::move(table), std::move(note), options);
}

doc::Section class_scores_section(const ScoreAssessment& result, const ReportOptions& options) {
  doc::Table table{.row_heading = "Class", .limits_title = limits_title(result.figure_options)};
  for (const ClassInfo& info : result.classes) table.rows.push_back({info.title()});
  double bound = 0;
  const auto add_column = [&](doc::Column column, Figure ClassScores::* figure, const ScoreFigures& figures) {
    table.columns.push_back(std::move(column));
    for (std::size_t c = 0; c < table.rows.size(); ++c) {
      table.rows[c].cells.emplace_back(doc::Number{figures.per_class[c].*figure, doc::kCoefficient});
      bound = std::max(bound, figures.per_class[c].auc_error_bound);
    }
  };
  for (const auto& field : kClassScoreFields) {
    if (!field.leading && !(options.all && result.probabilities)) continue;
    const std::string title(field.title);
    add_column(result.map ? doc::Column{"Sample", title} : doc::Column{title}, field.figure, result.sample);
    if (result.map) add_column({"Map", title}, field.figure, *result.map);
  }
  doc::Section section{"Each class against the rest", {std::move(table)}};
  if (bound > 0)
    section.blocks.emplace_back(
        doc::Paragraph{fmt::format("Scores were binned, which moves no AUC by more than {:.1e}.", bound)});
  return section;
}

doc::Row threshold_row(std::string label, const Threshold& threshold, bool shares,
                       const ReportOptions& options) {
  doc::Row row{std::move(label), {number_cell(threshold.score, {doc::Scale::kScore})}};
  for (const auto& field : kThresholdFields) {
    const Figure& figure = threshold.*field.figure;
    if (field.leading || options.all)
      row.cells.emplace_back(doc::Number{options.all ? figure : Figure{figure.value}, doc::kPercent});
  }
  for (const double cell : threshold.matrix.cells())
    row.cells.emplace_back(number_cell(cell, shares ? doc::kPercent : doc::kCount));
  return row;
}

doc::Section thresholds_section(const ScoreAssessment& result, const ReportOptions& options) {
  doc::Table table{.row_heading = "Class, rule",
                   .columns = {{"Score"}},
                   .limits_title = limits_title(result.figure_options)};
  for (const auto& field : kThresholdFields) {
    if (field.leading || options.all) table.columns.push_back({std::string(field.title)});
  }
  for (const char* cell : {"TP", "FP", "FN", "TN"}) table.columns.push_back({cell});
  const bool with_f = options.all || result.figure_options.beta != 1;
  for (std::size_t c = 0; c < result.classes.size(); ++c) {
    for (const ThresholdRule& rule : kThresholdRules) {
      const std::optional<Threshold>& threshold = best_figures(result).per_class[c].*rule.threshold;
      if (!threshold || (rule.threshold == &ClassScores::best_f_beta && !with_f)) continue;
      table.rows.push_back(threshold_row(fmt::format("{}, {}", result.classes[c].title(), rule.title),
                                         *threshold, result.map.has_value(), options));
    }
  }
  const std::string note = fmt::format(
      "The class is called from that score up. Optimal: the best sum of sensitivity and specificity "
      "(Youden). Strict: a specificity of at least {:g}%, if any score gives it. Lenient: a sensitivity of "
      "at least {:g}%. TP, FP, FN and TN are the true and false positives and negatives.",
      100 * result.score_options.specificity, 100 * result.score_options.sensitivity);
  return {whose_title("Thresholds", result.map.has_value()), {std::move(table), doc::Paragraph{note}}};
}

doc::Section reliability_section(const ScoreAssessment& result) {
  doc::Table table{.row_heading = result.classes.size() > 1 ? "Best score" : "Score",
                   .columns = {{"Share"}, {"Mean score"}, {"Came true"}},
                   .limits_title = limits_title(result.figure_options)};
  for (const ReliabilityBin& bin : best_figures(result).reliability) {
    if (bin.share == 0) continue;
    table.rows.push_back({fmt::format("{:.1f} to {:.1f}", bin.low, bin.high),
                          {number_cell(bin.share, doc::kPercent), number_cell(bin.mean_score, doc::kPercent),
                           doc::Number{bin.observed, doc::kPercent}}});
  }
  return {whose_title("Reliability", result.map.has_value()), {reliability_plot(result), std::move(table)}};
}

doc::Section error_answer(const ContinuousAssessment& result, const ReportOptions& options) {
  using F = ContinuousFigures;
  doc::Table table = sample_and_map_table(result);
  for (const auto& field : kErrorFields) {
    if (!(field.leading || options.all) ||
        (field.figure == &F::adjusted_r2 && !result.continuous_options.predictors))
      continue;
    const bool pure = field.figure == &F::r2 || field.figure == &F::adjusted_r2 ||
                      field.figure == &F::correlation || field.figure == &F::slope;
    const bool own_unit = field.figure == &F::mse || field.figure == &F::mape;
    add_figure_row(
        table, result, std::string(field.title),
        pure ? doc::kCoefficient : format_like((result.sample.*(own_unit ? field.figure : &F::rmse)).value),
        [&](const F& figures) { return figures.*field.figure; });
  }
  std::string note(result.map ? design_sentence(result.map->design, PriorsFrom::kNowhere)
                              : "These figures describe the sample, not the map.");
  if (!result.map)
    note += hint(options, " For the map's errors, say how the reference was chosen, with --design.");
  if (result.zero_references > 0) {
    note +=
        fmt::format(" MAPE leaves out the references that are 0: {}.", count_text(result.zero_references));
  }
  return answer_of(std::move(table), note, options);
}

doc::Section ranges_section(const ContinuousAssessment& result) {
  doc::Table table{.row_heading = "Reference",
                   .columns = {{"Share"}},
                   .limits_title = limits_title(result.figure_options)};
  for (const auto& field : kRangeFields) table.columns.push_back({std::string(field.title)});
  for (const RangeErrors& range : best_figures(result).by_range) {
    doc::Row row{fmt::format("{:.14g} to {:.14g}", range.low, range.high),
                 {number_cell(range.share, doc::kPercent)}};
    for (const auto& field : kRangeFields)
      row.cells.emplace_back(doc::Number{range.*field.figure, format_like(result.sample.rmse.value)});
    table.rows.push_back(std::move(row));
  }
  doc::Section section{whose_title("Errors by the reference's value", result.map.has_value()), {table}};
  doc::IntervalChart chart = chart_of(table, 1, 1);
  chart.landmark = 0;
  lead_with(section, std::move(chart));
  return section;
}

}  // namespace

doc::Document present(const ScoreAssessment& result, const ReportOptions& options) {
  doc::Document document{
      "Scores of " + subject_of(result.provenance), {score_answer(result, options)}, finding_of(result)};
  document.sections.push_back(roc_section(result));
  if (result.classes.size() > 1) document.sections.push_back(class_scores_section(result, options));
  if (result.classes.size() <= options.most_matrix_classes || options.all)
    document.sections.push_back(thresholds_section(result, options));
  if (result.probabilities) document.sections.push_back(reliability_section(result));
  document.sections.push_back(reference_section(result.reference));
  if (options.full) document.sections.push_back(methods_section(result));
  close_document(document, result.warnings, result.provenance, options);
  return document;
}

doc::Document present(const ContinuousAssessment& result, const ReportOptions& options) {
  doc::Document document{"Errors of " + subject_of(result.provenance),
                         {error_answer(result, options), scatter_section(result), ranges_section(result),
                          reference_section(result.reference, true)},
                         finding_of(result)};
  if (options.full) document.sections.push_back(methods_section(result));
  close_document(document, result.warnings, result.provenance, options);
  return document;
}

}  // namespace mapacc
