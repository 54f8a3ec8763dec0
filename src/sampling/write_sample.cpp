#include <algorithm>
#include <cmath>

#include <ogrsf_frmts.h>

#include "base/message.hpp"
#include "io/files/gdal.hpp"
#include "io/vector/layer_file.hpp"
#include "mapacc/workflow/sample.hpp"
#include "sampling/frame.hpp"
#include "sampling/sample_units.hpp"
#include "tally/design_columns.hpp"

namespace mapacc {
namespace {

constexpr std::string_view kSampleStyle = R"(<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<qgis version="3.22.0" styleCategories="Symbology|Fields|Forms|AttributeTable">
<renderer-v2 type="RuleRenderer">
<rules key="all">
<rule key="open" symbol="0" label="To label" filter="{4}"/>
<rule key="done" symbol="1" label="Labelled" filter="ELSE"/>
</rules>
<symbols>{0}</symbols>
</renderer-v2>
<fieldConfiguration>
{1}{2}</fieldConfiguration>
<attributetableconfig><columns>
<column type="field" name="plotid" hidden="0" width="-1"/>
{3}</columns></attributetableconfig>
<editable><field name="plotid" editable="0"/></editable>
</qgis>
)";

/// A ring, which leaves the pixel itself in view.
std::string ring_symbol(int number, std::string_view colour) {
  return fmt::format(
      R"(<symbol name="{}" type="marker"><layer class="SimpleMarker"><prop k="name" v="circle"/>)"
      R"(<prop k="size" v="4"/><prop k="color" v="0,0,0,0"/><prop k="outline_width" v="0.6"/>)"
      R"(<prop k="outline_color" v="{}"/></layer></symbol>)",
      number, colour);
}

/// A drop-down of the classes or, without any, a box to type a number in.
std::string reference_widget(const std::vector<ClassInfo>& classes) {
  if (classes.empty()) return R"(<editWidget type="TextEdit"/>)";
  const auto choice = [](const std::string& title, const std::string& value) {
    return fmt::format(R"(<Option type="Map"><Option type="QString" name="{}" value="{}"/></Option>)"
                       "\n",
                       xml_escaped(title), xml_escaped(value));
  };
  // QGIS' own stand-in for NULL, which lets a label be taken back.
  std::string choices = choice("(not labelled)", "{2839923C-8B7D-419E-B84B-CA2FE9B80EC7}");
  for (const ClassInfo& info : classes)
    choices += choice(info.name.empty() ? info.label : info.name, info.label);
  return fmt::format(R"(<editWidget type="ValueMap"><config><Option type="Map"><Option type="List" name="map">
{}</Option></Option></config></editWidget>)",
                     choices);
}

/// Keeps the design out of the interpreter's sight.
std::string sample_style(const SampleUnits& sample) {
  std::string to_label, unlabelled, widgets, columns;
  for (const std::string& name : reference_columns(sample.dates)) {
    to_label += fmt::format("<field name=\"{}\">{}</field>\n", name, reference_widget(sample.classes));
    columns += fmt::format("<column type=\"field\" name=\"{}\" hidden=\"0\" width=\"200\"/>\n", name);
    unlabelled += fmt::format("{}coalesce({}, '') = ''", unlabelled.empty() ? "" : " OR ", name);
  }
  std::vector<std::string_view> hidden(kDesignColumns.begin(), kDesignColumns.end());
  hidden.emplace_back("fid");
  for (const std::string_view name : hidden) {
    widgets += fmt::format(R"(<field name="{}"><editWidget type="Hidden"/></field>)"
                           "\n",
                           name);
    columns += fmt::format(R"(<column type="field" name="{}" hidden="1" width="-1"/>)"
                           "\n",
                           name);
  }
  return fmt::format(kSampleStyle, ring_symbol(0, "255,0,255,255") + ring_symbol(1, "0,200,255,255"),
                     to_label, widgets, columns, unlabelled);
}

/// Longitudes and latitudes as they will be written. Throws unless each leads back to its point.
std::vector<Point> in_degrees(const std::vector<Point>& points, const SampleUnits& sample,
                              const std::string& path) {
  std::vector<Point> degrees = points;
  Transformation(sample.crs, wgs84()).apply(degrees);
  const auto rounded = [](double angle) { return std::round(angle * 1e10) / 1e10; };
  for (Point& point : degrees) point = {rounded(std::remainder(point.x, 360)), rounded(point.y)};
  const std::vector<Point> back = places_on_grid(degrees, wgs84(), sample.crs, sample.grid);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (back[i].finite() && pixel_at(back[i]) == pixel_at(sample.units[i].place)) continue;
    // A grid that is wider than the globe shows some ground twice.
    if (back[i].finite() && sample.crs.in_degrees() && sample.grid.extent().width() > 360) continue;
    fail(
        "{}: this format holds longitude and latitude, and none leads back to the pixel at {}, {} in {}. "
        "Write a .gpkg or a .shp.",
        path, points[i].x, points[i].y, sample.crs.name());
  }
  return degrees;
}

/// Text takes a class's code as well as its name, and keeps an earlier label however it was written.
bool takes_numbers(const SampleUnits& sample) {
  const auto is_plain = [](const EarlierRow& row) {
    return row.references[0].empty() || parse_number(row.references[0]);
  };
  return sample.classes.empty() && (!sample.earlier || std::ranges::all_of(sample.earlier->rows, is_plain));
}

/// The user's own fields come last, and are found by position as a format may shorten their names.
void copy_earlier_row(const EarlierRow& row, OGRFeature& feature) {
  const std::vector<std::string> names = reference_columns(row.references.size());
  for (std::size_t date = 0; date < names.size(); ++date) {
    if (!row.references[date].empty()) feature.SetField(names[date].c_str(), row.references[date].c_str());
  }
  int field = feature.GetFieldCount() - static_cast<int>(row.own.size());
  for (const std::string& text : row.own) {
    if (!text.empty()) feature.SetField(field, text.c_str());
    ++field;
  }
}

std::vector<LayerField> sample_fields(const SampleUnits& sample, std::string_view extension) {
  std::vector<LayerField> fields{{std::string(kUnitColumn), OFTInteger}};
  if (extension == "csv") fields.insert(fields.end(), {{"lon", OFTReal}, {"lat", OFTReal}});
  for (const std::string& name : reference_columns(sample.dates)) {
    // In KML, only text can be left blank.
    fields.push_back({name, takes_numbers(sample) && extension != "kml" ? OFTReal : OFTString});
    for (const ClassInfo& info : sample.classes)
      fields.back().choices.emplace_back(info.label, info.name.empty() ? info.label : info.name);
  }
  for (const std::string_view name : kDesignColumns) fields.push_back({std::string(name)});
  if (sample.earlier) std::ranges::copy(sample.earlier->own_fields, std::back_inserter(fields));
  return fields;
}

}  // namespace

void write_sample(const DrawnSample& sample, OutputFile& file) {
  const GdalScope scope;
  const SampleUnits& drawn = *sample.units;
  const LayerFormat& format = layer_format(file.path());
  std::vector<Point> points;
  for (const SampleUnit& unit : drawn.units) points.push_back(drawn.grid.to_world(unit.place));
  const bool degrees = format.in_degrees && drawn.crs.known();
  if (degrees) points = in_degrees(points, drawn, file.path());

  const std::vector<LayerField> fields = sample_fields(drawn, format.extension);
  const int before_references = format.extension == "csv" ? 3 : 1;
  const auto blank_feature = [&](const SampleUnit& unit, OGRFeatureDefn& definition) {
    auto feature = std::make_unique<OGRFeature>(&definition);
    int field = feature->GetFieldCount() - static_cast<int>(fields.size()) + before_references;
    for (std::size_t date = 0; date < drawn.dates; ++date, ++field) {
      feature->SetFieldNull(field);
      // KML leaves out a null field, and with it the place to type in.
      if (format.extension == "kml") feature->SetField(field, "");
    }
    for (const std::string& text :
         to_texts({drawn.design, drawn.strata[unit.stratum], unit.weight, unit.round}))
      feature->SetField(field++, text.c_str());
    return feature;
  };
  struct Blank {
    double weight = kUndefined;  ///< Undefined once it holds what a user has typed.
    int round = 0;
    std::unique_ptr<OGRFeature> feature;
  };
  std::vector<Blank> latest(
      drawn.strata.size());  // Most units are like the one before them in their stratum.
  const auto feature_of = [&](std::size_t i, OGRFeatureDefn& definition) -> OGRFeature& {
    const SampleUnit& unit = drawn.units[i];
    Blank& own = latest[unit.stratum];
    if (own.weight != unit.weight || own.round != unit.round)
      own = {unit.weight, unit.round, blank_feature(unit, definition)};
    OGRFeature& feature = *own.feature;
    // By position, as GDAL is slow to find a name. KML has two fields before them.
    const int field = feature.GetFieldCount() - static_cast<int>(fields.size());
    feature.SetField(field, unit.id);
    if (format.extension == "csv") {
      feature.SetField(field + 1, points[i].x);
      feature.SetField(field + 2, points[i].y);
    }
    if (format.extension == "kml") feature.SetField("Name", unit.id);
    if (drawn.earlier && i < drawn.earlier->rows.size()) {
      copy_earlier_row(drawn.earlier->rows[i], feature);
      own.weight = kUndefined;
    }
    feature.SetGeometryDirectly(new OGRPoint(points[i].x, points[i].y));
    return feature;
  };
  write_layer({.name = "sample",
               .crs = degrees ? wgs84() : drawn.crs,
               .fields = fields,
               .features = points.size(),
               .feature = feature_of,
               .style = sample_style(drawn)},
              file);
}

}  // namespace mapacc
