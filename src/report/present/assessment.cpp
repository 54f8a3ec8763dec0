#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "report/sections/advice.hpp"
#include "report/sections/charts.hpp"
#include "report/sections/findings.hpp"
#include "report/sections/images.hpp"
#include "report/sections/matrix.hpp"
#include "report/sections/methods.hpp"
#include "report/sections/parts.hpp"
#include "report/sections/variants.hpp"
#include "report/sections/zones.hpp"

namespace mapacc {
namespace {

std::string_view unit_title(UnitKind kind) {
  switch (kind) {
    case UnitKind::kPoints:
      return "points";
    case UnitKind::kPlots:
      return "plots";
    case UnitKind::kPixels:
      return "pixels";
    case UnitKind::kRows:
      return "rows";
    case UnitKind::kMatrixCounts:
      return "as given";
  }
  return {};
}

/// Landis & Koch (1977), whose table is in hundredths.
std::string_view kappa_band(double kappa) {
  const double hundredths = std::round(100 * kappa);
  if (hundredths < 0) return "poor";
  if (hundredths <= 20) return "slight";
  if (hundredths <= 40) return "fair";
  if (hundredths <= 60) return "moderate";
  return hundredths <= 80 ? "substantial" : "almost perfect";
}

template <class Owner>
bool is_shown(const FigureField<Owner>& field, const ReportOptions& options) {
  return !field.title.empty() && (field.leading || options.all);
}

template <class Owner>
doc::Number figure_cell(const FigureField<Owner>& field, const std::type_identity_t<Owner>& owner) {
  return {owner.*field.figure, field.is_share ? doc::kPercent : doc::kCoefficient};
}

doc::Table table_with_limits(const Assessment& result, std::string row_heading) {
  return {.row_heading = std::move(row_heading), .limits_title = limits_title(result.figure_options)};
}

doc::Table overall_table(const Assessment& result, bool with_errors, auto wanted) {
  doc::Table table = table_with_limits(result, "");
  with_errors = with_errors && result.map && !std::isnan(result.map->overall_accuracy.se);
  table.columns.push_back({"Sample"});
  if (result.map) table.columns.push_back({"Whole map"});
  if (with_errors) table.columns.push_back({"Standard error"});
  for (const auto& field : overall_figures()) {
    if (!wanted(field)) continue;
    doc::Row row{std::string(field.title), {figure_cell(field, result.sample)}};
    if (result.map) row.cells.emplace_back(figure_cell(field, *result.map));
    if (with_errors) {
      const auto [figure, format] = figure_cell(field, *result.map);
      row.cells.push_back(
          std::isnan(figure.se) ? doc::Cell() : number_cell(figure.se, {format.scale, format.decimals + 1}));
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

doc::Section answer_section(const Assessment& result, const ReportOptions& options) {
  const auto is_headline = [](const FigureField<Accuracy>& field) {
    return field.figure == &Accuracy::overall_accuracy || field.figure == &Accuracy::kappa;
  };
  doc::Section section;
  // A full report has them in its finding.
  for (const Warning& warning : result.warnings) {
    if (undermines_headline(warning) && !options.full)
      section.blocks.emplace_back(doc::Paragraph{warning_text(warning, options)});
  }
  doc::Table table = overall_table(result, false, is_headline);
  table.headline = true;
  section.blocks.emplace_back(std::move(table));
  if (result.map) {
    const std::string why = options.full ? " " + difference_sentence(result) : "";
    section.blocks.emplace_back(
        doc::Paragraph{std::string(design_sentence(result.map->design, priors_of(result.provenance))) + why});
  } else {
    std::ranges::move(ways_to_map_accuracy(result, options), std::back_inserter(section.blocks));
  }
  return section;
}

doc::NumberFormat count_format(const ErrorMatrix& matrix) {
  const bool whole =
      std::ranges::all_of(matrix.cells(), [](double cell) { return cell == std::trunc(cell); });
  return whole ? doc::kCount : amount_format(matrix.total());
}

doc::Section counts_section(const Assessment& result, const ReportOptions& options) {
  const ErrorMatrix& matrix = result.sample.matrix;
  return matrix_section(fmt::format("Error matrix ({})", unit_title(result.unit)), matrix, result.classes,
                        count_format(matrix), margins_of_counts(result.sample, result.map), options);
}

doc::Section shares_section(const Assessment& result, const ReportOptions& options) {
  const bool equal = priors_of(result.provenance) == PriorsFrom::kEqual;
  return matrix_section(equal ? "Error matrix (with equal priors)" : "Error matrix (share of the whole map)",
                        result.map->matrix, result.classes, {doc::Scale::kShare, 2},
                        std::array{Margin{"", &*result.map}}, options);
}

doc::Section class_section(const Assessment& result, const ReportOptions& options) {
  doc::Table table = table_with_limits(result, "Class");
  for (const ClassInfo& info : result.classes) table.rows.push_back({info.title()});
  const auto add_column = [&](doc::Column column, const FigureField<ClassAccuracy>& field,
                              const Accuracy& accuracy, bool with_limits) {
    table.columns.push_back(std::move(column));
    for (std::size_t i = 0; i < table.rows.size(); ++i) {
      const auto [figure, format] = figure_cell(field, accuracy.per_class[i]);
      table.rows[i].cells.emplace_back(doc::Number{with_limits ? figure : Figure{figure.value}, format});
    }
  };
  for (const auto& field : class_figures()) {
    if (!is_shown(field, options)) continue;
    const std::string title(field.title);
    // F1 and IoU follow from the two accuracies, and so get one column each unless all is asked for.
    if (!options.all && field.figure != &ClassAccuracy::users_accuracy &&
        field.figure != &ClassAccuracy::producers_accuracy) {
      add_column({title, result.map ? "Map" : ""}, field, best_figures(result), false);
      continue;
    }
    add_column(result.map ? doc::Column{"Sample", title} : doc::Column{title}, field, result.sample, true);
    if (result.map) add_column({"Map", title}, field, *result.map, true);
  }
  doc::Section section{
      "Accuracy by class",
      {std::move(table),
       doc::Paragraph{"User's accuracy (precision): how much of what is mapped as the class really is. "
                      "Producer's accuracy (recall): how much of the class on the ground was found."}}};
  if (auto sentences = wide_limit_sentences(result)) section.blocks.emplace_back(*std::move(sentences));
  return section;
}

doc::Section posterior_section(const Assessment& result, const ReportOptions& options) {
  const bool equal = priors_of(result.provenance) == PriorsFrom::kEqual;
  return matrix_section(fmt::format("What each mapped class {}: P(reference given map)",
                                    equal ? "would be with equal priors" : "really is"),
                        result.map->reference_given_map, result.classes, doc::kPercent, {}, options);
}

doc::Section area_section(const Assessment& result) {
  constexpr double kLeastGapTold = 0.001;
  const MapAccuracy& map = *result.map;
  const std::string adjusted = map.design == Design::kCensus ? "Reference"
                               : result.has_map              ? "Error-adjusted"
                                                             : "Estimated";
  double total = 0;
  for (const Figure& area : map.area) total += area.value;
  const doc::NumberFormat format = amount_format(total);

  doc::Table table = table_with_limits(result, "Class");
  if (!map.mapped_area.empty()) table.columns.push_back(area_column("Mapped", map.area_unit));
  if (!map.area.empty()) table.columns.push_back(area_column("Area", map.area_unit, adjusted));
  table.columns.push_back({"Share", adjusted});
  doc::Table margins{.row_heading = "Class", .columns = {area_column("Standard error", map.area_unit)}};
  add_margin_columns(result.figure_options, map.area_unit, margins);
  for (std::size_t i = 0; i < result.classes.size(); ++i) {
    doc::Row row{result.classes[i].title()};
    const Figure& share = map.per_class[i].area_share;
    if (!map.mapped_area.empty()) row.cells.emplace_back(number_cell(map.mapped_area[i], format));
    if (!map.area.empty()) row.cells.emplace_back(doc::Number{map.area[i], format});
    row.cells.emplace_back(doc::Number{map.area.empty() ? share : Figure{share.value}, doc::kPercent});
    table.rows.push_back(std::move(row));
    if (map.area_margin.empty() || std::isnan(map.area[i].se)) continue;
    margins.rows.push_back({result.classes[i].title(), {number_cell(map.area[i].se, format)}});
    add_margin_cells(map.area_margin[i], format, margins.rows.back());
  }
  doc::Section section{map.area_unit.empty() ? "Area" : "Area, in " + area_unit_title(map.area_unit),
                       {std::move(table)}};
  if (const double gap = gap_between_totals(map); gap > kLeastGapTold * total) {
    section.blocks.emplace_back(doc::Paragraph{
        fmt::format("The two kinds of area differ by {} in all, as only the reference tells of some ground "
                    "that is left out, such as "
                    "that of an ignored class. So their differences are not all errors of the map.",
                    area_text(gap, map.area_unit))});
  }
  if (!margins.rows.empty()) section.blocks.emplace_back(std::move(margins));
  if (auto caveat = margin_caveat(result)) section.blocks.emplace_back(*std::move(caveat));
  return section;
}

/// Where units differ in size or weight, their number says too little.
std::optional<doc::Table> units_table(const Assessment& result) {
  const std::vector<ClassUnits>& units = best_figures(result).class_units;
  if (std::ranges::all_of(units, [](const ClassUnits& own) { return own.effective >= 0.8 * own.units; }))
    return std::nullopt;
  doc::Table table{.row_heading = "Class", .columns = {{"Units"}, {"Worth, as equal units"}}};
  for (std::size_t i = 0; i < units.size(); ++i)
    table.rows.push_back({result.classes[i].title(),
                          {number_cell(units[i].units, doc::kCount),
                           number_cell(std::round(units[i].effective), doc::kCount)}});
  return table;
}

doc::Section agreement_section(const Assessment& result, const ReportOptions& options) {
  const auto wanted = [&](const FigureField<Accuracy>& field) { return is_shown(field, options); };
  const Figure& kappa = best_figures(result).kappa;
  const std::string_view whose = result.map ? "map" : "sample";
  doc::Section section{"Agreement", {overall_table(result, options.all, wanted)}};
  if (kappa.defined() && !options.all) return section;
  std::string note =
      kappa.defined()
          ? fmt::format(
                "On the scale of Landis & Koch, which is a convention and not a measure, the {}'s kappa is "
                "\"{}\".",
                whose, kappa_band(kappa.value))
          : fmt::format("The {}'s kappa is undefined, as chance alone gives full agreement.", whose);
  if (options.all) note += fmt::format(" F-beta has beta = {}.", result.figure_options.beta);
  section.blocks.emplace_back(doc::Paragraph{note});
  return section;
}

doc::Section strata_section(const MapAccuracy& map) {
  const bool priors = map.design == Design::kPriors;
  doc::Table table{.row_heading = priors ? "Class" : "Stratum",
                   .columns = {{priors ? "Prior" : "Weight"}, {"Units"}}};
  for (const StratumSummary& stratum : map.strata) {
    table.rows.push_back(
        {stratum.name,
         {number_cell(stratum.weight, doc::kPercent), number_cell(stratum.units, doc::kCount)}});
  }
  return {!priors ? "Strata" : map.priors_estimated ? "Estimated priors" : "Priors", {std::move(table)}};
}

void add_accuracy_sections(const Assessment& result, const ReportOptions& options,
                           std::vector<doc::Section>& sections) {
  sections.push_back(counts_section(result, options));
  if (result.map && (options.all || options.full)) sections.push_back(shares_section(result, options));
  sections.push_back(class_section(result, options));
  lead_with(sections.back(), accuracy_chart(result));
  if (result.map && (result.map->design == Design::kPriors || options.all))
    sections.push_back(posterior_section(result, options));
}

}  // namespace

doc::Document present(const Assessment& result, const ReportOptions& options) {
  doc::Document document{(result.has_map ? "Accuracy of " : "Areas from ") + subject_of(result.provenance)};
  document.finding = finding_of(result);
  auto& sections = document.sections;
  const auto& map = result.map;
  const bool priors = map && map->design == Design::kPriors;
  const bool masks = !result.images.empty();
  if (result.has_map)
    sections.push_back(masks ? mean_iou_section(result, options) : answer_section(result, options));
  if (std::string sentence = unaveraged_sentence(result); !sentence.empty())
    sections.back().blocks.emplace_back(doc::Paragraph{std::move(sentence)});
  if (!result.gates.empty()) sections.push_back(gates_section(result.gates));
  if (masks) {
    sections.push_back(iou_by_class_section(result));
    add_worst_images(result, options, document);
  }
  for (const VariantAssessment& other : result.variants) sections.push_back(variant_section(result, other));
  if (result.has_map) add_accuracy_sections(result, options, sections);
  if (map && (!priors || map->priors_estimated) && (!masks || options.all)) {
    sections.push_back(area_section(result));
    lead_with(sections.back(), area_chart(result));
  } else if (priors && !masks) {
    sections.push_back(no_areas_section(result, options));
  }
  if (options.full && result.has_map)
    sections.push_back(confusions_section(result, count_format(result.sample.matrix)));
  if (options.picture != nullptr) sections.push_back(picture_section(*options.picture));
  if (priors || (map && (options.all || options.full) && has_strata(map->design)))
    sections.push_back(strata_section(*map));
  if (result.has_map) sections.push_back(agreement_section(result, options));
  add_zone_sections(result, options, document);
  if (result.reference) {
    sections.push_back(reference_section(*result.reference));
    if (auto units = units_table(result)) sections.back().blocks.emplace_back(*std::move(units));
  }
  if (options.full) sections.push_back(methods_section(result));
  close_document(document, result.warnings, result.provenance, options);
  return document;
}

}  // namespace mapacc
