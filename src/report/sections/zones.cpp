#include "report/sections/zones.hpp"

#include <cmath>

#include <fmt/format.h>

#include "report/sections/matrix.hpp"
#include "report/sections/parts.hpp"

namespace mapacc {
namespace {

constexpr std::string_view kNoZoneTitle = "(in no zone)";

doc::Section zone_summary(const Assessment& result) {
  const std::string whose = result.map ? "Map" : "Sample";
  doc::Table table{.row_heading = "Zone",
                   .columns = {{"Counted"}, {"Overall accuracy", whose}, {"Kappa", whose}},
                   .ends_with_total = true,
                   .limits_title = limits_title(result.figure_options)};
  const auto add_row = [&](std::string label, const auto& part) {
    table.rows.push_back({std::move(label),
                          {number_cell(part.sample.matrix.total(), doc::kCount),
                           doc::Number{best_figures(part).overall_accuracy, doc::kPercent},
                           doc::Number{best_figures(part).kappa, doc::kCoefficient}}});
  };
  for (const ZoneAssessment& zone : result.zones) add_row(zone.name, zone);
  if (result.unzoned > 0)
    table.rows.push_back({std::string(kNoZoneTitle), {number_cell(result.unzoned, doc::kCount), "", ""}});
  add_row("Whole", result);

  doc::Section section{"Accuracy by zone", {std::move(table)}};
  if (result.map && result.map->design == Design::kPriors)
    section.blocks.emplace_back(doc::Paragraph{std::string(kZonePriorsNote)});
  return section;
}

/// Leaves out the classes of which a zone has nothing, as there may be many zones.
doc::Section zone_class_section(const Assessment& result) {
  const bool areas = result.map && !result.map->area.empty();
  const bool mapped = areas && !result.zones[0].map->mapped_area.empty();
  double total = 0;
  for (std::size_t k = 0; areas && k < result.classes.size(); ++k) total += result.map->area[k].value;
  const doc::NumberFormat format = amount_format(total);

  const std::string unit = areas ? result.map->area_unit : "";
  const doc::Table blank{.row_heading = "Zone: class", .limits_title = limits_title(result.figure_options)};
  doc::Table table = blank, margins = blank;
  if (result.has_map) table.columns = {{"User's"}, {"Producer's"}};
  if (mapped) table.columns.push_back(area_column("Mapped area", unit));
  if (areas)
    table.columns.push_back(area_column(result.map->design == Design::kCensus ? "Reference area"
                                        : result.has_map                      ? "Adjusted area"
                                                                              : "Area",
                                        unit));
  margins.columns = {area_column("Area", unit), area_column("Standard error", unit)};
  add_margin_columns(result.figure_options, unit, margins);
  for (const ZoneAssessment& zone : result.zones) {
    for (std::size_t k = 0; k < result.classes.size(); ++k) {
      const bool met =
          zone.sample.per_class[k].iou.defined() || zone.sample.per_class[k].area_share.value > 0;
      if (!met && !(mapped && zone.map->mapped_area[k] > 0)) continue;
      const ClassAccuracy& figures = best_figures(zone).per_class[k];
      doc::Row& row =
          table.rows.emplace_back(doc::Row{fmt::format("{}: {}", zone.name, result.classes[k].title())});
      if (result.has_map)
        row.cells = {doc::Number{figures.users_accuracy, doc::kPercent},
                     doc::Number{figures.producers_accuracy, doc::kPercent}};
      if (mapped) row.cells.emplace_back(number_cell(zone.map->mapped_area[k], format));
      if (areas) row.cells.emplace_back(doc::Number{zone.map->area[k], format});
      if (!areas || zone.map->area_margin.empty() || std::isnan(zone.map->area[k].se)) continue;
      margins.rows.push_back(
          {row.label,
           {number_cell(zone.map->area[k].value, format), number_cell(zone.map->area[k].se, format)}});
      add_margin_cells(zone.map->area_margin[k], format, margins.rows.back());
    }
  }
  std::string title = !result.has_map ? "By zone and class"
                      : result.map    ? "The map by zone and class"
                                      : "The sample by zone and class";
  if (areas) title += ", with areas in " + area_unit_title(result.map->area_unit);
  doc::Section section{std::move(title), {std::move(table)}};
  if (!margins.rows.empty()) section.blocks.emplace_back(std::move(margins));
  return section;
}

}  // namespace

void add_zone_sections(const Assessment& result, const ReportOptions& options, doc::Document& document) {
  if (result.zones.empty()) return;
  if (result.has_map) document.sections.push_back(zone_summary(result));
  document.sections.push_back(zone_class_section(result));
  for (const ZoneAssessment& zone : result.zones) {
    if (!options.all || zone.sample.matrix.total() == 0) continue;
    document.sections.push_back(matrix_section("Error matrix of zone " + zone.name, zone.sample.matrix,
                                               result.classes, doc::kCount,
                                               margins_of_counts(zone.sample, zone.map), options));
  }
}

void add_zone_sections(const MappedAreas& result, doc::Document& document) {
  if (result.zones.empty()) return;
  double total = 0;
  doc::Table table{.row_heading = "Zone", .ends_with_total = true};
  for (const ClassInfo& info : result.classes)
    table.columns.push_back(area_column(info.title(), result.area_unit));
  table.columns.push_back(area_column("Total", result.area_unit));
  for (const ClassArea& entry : result.per_class) total += entry.area;
  const doc::NumberFormat format = mapped_area_format(result.area_unit, total);

  const auto add_row = [&](std::string label, const std::vector<ClassArea>& per_class) {
    doc::Row row{std::move(label)};
    double sum = 0;
    for (const ClassArea& entry : per_class) {
      row.cells.emplace_back(number_cell(entry.area, format));
      sum += entry.area;
    }
    row.cells.emplace_back(number_cell(sum, format));
    table.rows.push_back(std::move(row));
  };
  for (const ZoneAreas& zone : result.zones) add_row(zone.name, zone.per_class);
  if (result.unzoned.pixels > 0) {
    doc::Row row{std::string(kNoZoneTitle), std::vector<doc::Cell>(result.classes.size())};
    row.cells.emplace_back(number_cell(result.unzoned.area, format));
    table.rows.push_back(std::move(row));
  }
  add_row("Whole", result.per_class);
  document.sections.push_back({"Area by zone, in " + area_unit_title(result.area_unit), {std::move(table)}});
}

}  // namespace mapacc
