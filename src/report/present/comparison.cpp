#include "mapacc/report/comparison.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "report/sections/charts.hpp"
#include "report/sections/images.hpp"
#include "report/sections/methods.hpp"
#include "report/sections/parts.hpp"
#include "report/sections/ranking.hpp"
#include "report/sections/variants.hpp"

namespace mapacc {
namespace {

constexpr std::ptrdiff_t kMostPairsInFull = 3;
constexpr doc::NumberFormat kPValue{doc::Scale::kProbability, 4};

std::string pair_title(const MapComparison& result, const MapPair& pair) {
  return fmt::format("{} - {}", compared_name(result, pair.first), compared_name(result, pair.second));
}

/// What all the results share.
const Assessment& any_result(const MapComparison& result) {
  return result.results.front().assessment;
}

bool is_census(const MapComparison& result) {
  return any_result(result).map && any_result(result).map->design == Design::kCensus;
}

bool is_by_iou(const MapComparison& result) {
  return result.pairs.front().criterion == Criterion::kMeanIou;
}

std::string in_points(double difference) {
  return doc::format_number(100 * difference, {doc::Scale::kAmount, 1});
}

std::string p_phrase(const MapComparison& result, const MapPair& pair) {
  constexpr double kLeastShown = 0.001;
  return fmt::format(
      "{}p {}", result.pairs.size() > 1 ? "adjusted " : "",
      pair.p_holm < kLeastShown ? "< 0.001" : "= " + doc::format_number(pair.p_holm, doc::kCoefficient));
}

std::string lead_sentence(const MapComparison& result, const MapPair& pair) {
  const double lead = pair.lead().value;
  const std::string ahead = compared_name(result, lead > 0 ? pair.first : pair.second);
  const std::string behind = compared_name(result, lead > 0 ? pair.second : pair.first);
  if (!result.paired) {
    return fmt::format("{} has a higher kappa than {}, by {}", ahead, behind,
                       doc::format_number(std::abs(lead), doc::kCoefficient));
  }
  return fmt::format("{} {} than {}{}, by {} percentage points", ahead,
                     is_by_iou(result) ? "has a higher mean IoU" : "is more accurate", behind,
                     any_result(result).map ? "" : " on this sample", in_points(std::abs(lead)));
}

std::string undecided_sentence(const MapComparison& result, const MapPair& pair) {
  const Figure& difference = pair.lead();
  const auto shown = [&](double limit) {
    return result.paired ? in_points(limit) : doc::format_number(limit, doc::kCoefficient);
  };
  return fmt::format(
      "The data do not tell whether {} or {} is better ({}). That does not make them equal: the first minus "
      "the second "
      "may be {} to {} {}.",
      compared_name(result, pair.first), compared_name(result, pair.second), p_phrase(result, pair),
      shown(difference.low), shown(difference.high), result.paired ? "percentage points" : "in kappa");
}

std::string method_note(const MapComparison& result, const ReportOptions& options) {
  const DifferenceTest test = result.pairs.front().test;
  std::string note = "Differences are the first minus the second. ";
  if (!result.paired) {
    note += "The Z test takes the matrices for independent samples." +
            hint(options, " If they share their units, compare the maps with --reference instead.");
  } else if (is_census(result)) {
    note += "This is a census, so they are exact.";
  } else if (test == DifferenceTest::kNone) {
    note += "The pixels of a reference raster are not independent units, so there are no limits and no test.";
  } else if (is_by_iou(result)) {
    note += "p is for mean IoU, and follows from its limits, which take each image for one unit.";
  } else {
    note += test == DifferenceTest::kMcNemar
                ? "p is from McNemar's exact test."
                : "p follows from the limits, which allow for weights and polygons.";
  }
  if (test != DifferenceTest::kNone && result.pairs.size() > 1)
    note += fmt::format(" Holm's p allows for testing {} pairs; the limits do not.", result.pairs.size());
  return note;
}

/// The numbers in the first `columns` of a table of differences.
doc::IntervalChart differences_chart(const MapComparison& result, const doc::Table& table,
                                     std::size_t columns) {
  doc::IntervalChart chart = chart_of(table, columns);
  chart.title = "Differences in accuracy";
  chart.figures_name = result.results.size() > 2 ? "First minus second" : pair_title(result, result.pairs[0]);
  chart.landmark = 0;
  return chart;
}

void lead_row_with(const Figure& share, doc::Row& row) {
  row.cells.emplace(row.cells.begin(), doc::Number{share, doc::kPercent});
}

doc::Section compared_maps_section(const MapComparison& result, const Ranking& ranking,
                                   const ReportOptions& options) {
  const bool weighted = any_result(result).map.has_value();
  doc::Table table{.row_heading = result.paired ? "Map" : "Matrix",
                   .limits_title = limits_title(any_result(result).figure_options)};
  table.columns = {{"Overall accuracy", weighted ? "Whole map" : "Sample"},
                   {"Kappa", weighted ? "Whole map" : "Sample"}};
  if (is_by_iou(result)) table.columns.insert(table.columns.begin(), {"Mean IoU", table.columns[0].group});
  for (const std::size_t i : ranking.order()) {
    const Accuracy& figures = best_figures(result.results[i].assessment);
    table.rows.push_back({compared_name(result, i),
                          {doc::Number{figures.overall_accuracy, doc::kPercent},
                           doc::Number{figures.kappa, doc::kCoefficient}}});
    if (is_by_iou(result)) lead_row_with(figures.macro_iou, table.rows.back());
  }
  doc::IntervalChart chart = chart_of(table, 1, result.paired ? 0 : 1);
  const bool ranked = result.results.size() > 2;
  if (ranked) ranking.add_columns(table);
  doc::Section section{!options.full ? "" : ranked ? "Ranking" : "Accuracy", {std::move(table)}};
  lead_with(section, std::move(chart));
  if (!result.paired) return section;
  std::string note = "All figures are for the ground that every map covers.";
  if (const std::string sentence = unaveraged_sentence(any_result(result)); !sentence.empty())
    note += " " + sentence;
  if (!weighted && is_by_iou(result)) {
    note += " Limits and tests treat the images as if drawn at random." +
            hint(options, " If they were, --design random gives each model limits too.");
  } else if (!weighted) {
    note += " They describe the sample, not the maps";
    if (result.pairs.front().test != DifferenceTest::kNone)
      note += ", and limits and tests treat its points or polygons as if drawn at random";
    note += "." + hint(options,
                       " To compare the maps themselves, say how the reference was chosen: --priors (class "
                       "by class) or --design (at random).");
  }
  section.blocks.emplace_back(doc::Paragraph{note});
  return section;
}

/// One of a pair's p-values, or a bound where it is too small to be computed.
doc::Cell p_cell(const MapPair& pair, double p) {
  constexpr double kNearUnderflow = 1e-300;
  // The search for p ends a hair above its floor.
  const bool at_floor = pair.test == DifferenceTest::kLimits && pair.p < 1.000001 * kLeastPFromLimits;
  if (at_floor || p < kNearUnderflow) return "<" + doc::format_number(std::max(p, kNearUnderflow), kPValue);
  return number_cell(p, kPValue);
}

doc::Section pairs_section(const MapComparison& result, const Ranking& ranking,
                           const ReportOptions& options) {
  const bool tested = result.pairs.front().test != DifferenceTest::kNone;
  const bool adjusted = tested && result.pairs.size() > 1;
  doc::Table table{.row_heading = "Pair",
                   .columns = {{"Overall accuracy"}},
                   .limits_title = limits_title(any_result(result).figure_options)};
  if (!result.paired) table.columns.insert(table.columns.end(), {{"Kappa"}, {"Z"}});
  if (is_by_iou(result)) table.columns.insert(table.columns.begin(), {"Mean IoU"});
  if (tested) table.columns.push_back({"p"});
  if (adjusted) table.columns.push_back({"Holm's p"});
  if (adjusted) table.columns.push_back({"Lead"});
  for (const MapPair& pair : ranking.pairs()) {
    doc::Row row{pair_title(result, pair), {doc::Number{pair.differences.overall_accuracy, doc::kPercent}}};
    if (!result.paired) {
      row.cells.emplace_back(doc::Number{pair.kappa_difference, doc::kCoefficient});
      row.cells.emplace_back(number_cell(pair.z, {doc::Scale::kAmount, 2}));
    }
    if (is_by_iou(result)) lead_row_with(pair.differences.macro_iou, row);
    if (tested) row.cells.push_back(p_cell(pair, pair.p));
    if (adjusted) row.cells.push_back(p_cell(pair, pair.p_holm));
    if (adjusted) row.cells.emplace_back(lead_words(pair));
    table.rows.push_back(std::move(row));
  }
  doc::Section section{"Differences", {table, doc::Paragraph{method_note(result, options)}}};
  lead_with(section, differences_chart(result, table, 1));
  return section;
}

doc::Section class_differences_section(const MapComparison& result, const MapPair& pair) {
  doc::Table table{.row_heading = "Class",
                   .columns = {{"User's accuracy"}, {"Producer's accuracy"}},
                   .limits_title = limits_title(any_result(result).figure_options)};
  if (is_by_iou(result)) table.columns.insert(table.columns.begin(), {"IoU"});
  for (std::size_t k = 0; k < result.classes.size(); ++k) {
    const ClassDifference& difference = pair.differences.per_class[k];
    table.rows.push_back({result.classes[k].title(),
                          {doc::Number{difference.users_accuracy, doc::kPercent},
                           doc::Number{difference.producers_accuracy, doc::kPercent}}});
    if (is_by_iou(result)) lead_row_with(difference.iou, table.rows.back());
  }
  doc::Section section{"By class: " + pair_title(result, pair), {table}};
  lead_with(section, differences_chart(result, table, table.columns.size()));
  return section;
}

}  // namespace

std::string verdict_text(const MapComparison& result, const MapPair& pair) {
  const std::string both =
      fmt::format("{} and {}", compared_name(result, pair.first), compared_name(result, pair.second));
  switch (pair.verdict) {
    case Verdict::kFirstBetter:
    case Verdict::kSecondBetter:
      return lead_sentence(result, pair) +
             (is_census(result) ? "." : fmt::format(" ({}).", p_phrase(result, pair)));
    case Verdict::kUndecided:
      return undecided_sentence(result, pair);
    case Verdict::kEqual:
      return fmt::format("{} have the same {}, though their errors may differ.", both,
                         is_by_iou(result) ? "mean IoU" : "overall accuracy");
    case Verdict::kUntested:
      break;
  }
  return fmt::format("The difference between {} cannot be tested, as {}.", both,
                     is_by_iou(result) ? "one has no class to average over"
                     : result.paired   ? "the reference has no independent units"
                                       : "their kappas are undefined or show no variance");
}

doc::Document present(const MapComparison& result, const ReportOptions& options) {
  doc::Document document{
      fmt::format("Comparison of {} {}", result.results.size(), result.paired ? "maps" : "error matrices")};
  const Ranking ranking(result);
  document.finding = result.pairs.size() == 1 ? verdict_text(result, result.pairs[0]) : ranking.summary();
  document.sections = {compared_maps_section(result, ranking, options),
                       pairs_section(result, ranking, options)};
  if (!options.full) document.sections.push_back({"Verdict", {doc::Paragraph{document.finding}}});
  if (result.paired && (options.all || std::ssize(result.pairs) <= kMostPairsInFull)) {
    for (const MapPair& pair : ranking.pairs())
      document.sections.push_back(class_differences_section(result, pair));
  } else if (result.paired && !options.full) {
    document.sections.push_back(
        {"By class", {doc::Paragraph{"--all shows each pair's differences by class."}}});
  }
  std::vector<std::string> names;
  for (std::size_t i = 0; i < result.results.size(); ++i) names.push_back(compared_name(result, i));
  add_variant_sections(result, names, document);
  if (const auto& account = any_result(result).reference)
    document.sections.push_back(reference_section(*account));
  if (options.full && result.paired)
    document.sections.push_back(methods_section(result, method_note(result, options)));
  close_document(document, result.warnings, result.provenance, options);
  return document;
}

}  // namespace mapacc
