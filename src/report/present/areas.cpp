#include "report/sections/charts.hpp"
#include "report/sections/findings.hpp"
#include "report/sections/parts.hpp"
#include "report/sections/zones.hpp"

namespace mapacc {

doc::Document present(const MappedAreas& result, const ReportOptions& options) {
  ClassArea total;
  for (const ClassArea& entry : result.per_class) {
    total.pixels += entry.pixels;
    total.area += entry.area;
  }
  doc::Table table{.row_heading = "Class",
                   .columns = {{"Pixels"}, {"Area (" + area_unit_title(result.area_unit) + ")"}, {"Share"}},
                   .ends_with_total = true};
  const auto add_row = [&](std::string label, const ClassArea& entry) {
    table.rows.push_back(
        {std::move(label),
         {count_cell(entry.pixels), number_cell(entry.area, mapped_area_format(result.area_unit, total.area)),
          number_cell(entry.area / total.area, doc::kPercent)}});
  };
  for (std::size_t i = 0; i < result.classes.size(); ++i)
    add_row(result.classes[i].title(), result.per_class[i]);
  add_row("Total", total);

  std::string note = result.on_ellipsoid ? "Each pixel counts with its area on the ellipsoid. " : "";
  const bool dated = !named_value(result.provenance.inputs, "map_2").empty();
  note += dated
              ? "These areas include the errors of both maps" +
                    hint(options, "; 'mapacc change' corrects for them")
              : "These areas include the map's errors" + hint(options, "; 'mapacc assess' corrects for them");
  doc::Document document{"Mapped areas of " + subject_of(result.provenance),
                         {{"", {std::move(table), doc::Paragraph{note + "."}}}},
                         finding_of(result)};
  lead_with(document.sections.front(), area_chart(result));
  add_zone_sections(result, document);
  close_document(document, result.warnings, result.provenance, options);
  return document;
}

}  // namespace mapacc
