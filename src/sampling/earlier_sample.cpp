#include "sampling/earlier_sample.hpp"

#include <climits>

#include "base/message.hpp"
#include "base/number_text.hpp"
#include "classes/transitions.hpp"
#include "io/vector/coordinate_columns.hpp"
#include "load/reference.hpp"
#include "load/sample_file.hpp"
#include "sampling/sample_units.hpp"
#include "tally/design_columns.hpp"

namespace mapacc {
namespace {

/// Those that reading any KML file gives.
constexpr std::string_view kFieldsOfKml =
    "name timestamp begin end altitudemode tessellate extrude visibility draworder icon folder";

/// The fields that the new file does not make itself.
std::vector<int> own_fields_of(Records& records, const SampleFields& sample, std::size_t dates) {
  const std::vector<std::string> names = records.field_names();
  std::set<int> made(sample.design.begin(), sample.design.end());
  for (const std::string& name : reference_columns(dates)) {
    if (const std::optional<int> field = records.find_field(name)) made.insert(*field);
  }
  for (const auto& [x, y] : find_coordinates(names, true)) made.insert({x, y});
  const bool is_kml = is_among(extension_of(records.path()), "kml kmz");
  std::vector<int> own;
  for (int field = 0; field < std::ssize(names); ++field) {
    const std::string name = fold(names[field]);
    if (!made.contains(field) && name != "fid" && !(is_kml && is_among(name, kFieldsOfKml)))
      own.push_back(*records.find_field(names[field]));
  }
  return own;
}

/// By date.
std::vector<int> label_fields_of(Records& records, const SampleFields& sample, const ReadingRules& rules) {
  Warnings unused;
  if (rules.dates > 1) return choose_reference_fields(records, rules, {}, unused);
  if (rules.field.empty() && sample.reference) return {*sample.reference};
  return {records.choose_field(rules.field, "<<field>>", {}, unused)};
}

LayerField copy_of(const OGRFieldDefn& field) {
  const OGRFieldType type = field.GetType();
  const bool is_number = type == OFTInteger || type == OFTInteger64 || type == OFTReal;
  return {field.GetNameRef(), is_number ? type : OFTString};
}

/// Checks the design columns as an assessment does. Every row counts, as none need have a label yet.
Reference read_design(const Features& features, std::span<const TextColumn> columns) {
  Reference reference{.name = features.path};
  for (const std::optional<Exclusion>& excluded : features.excluded)
    reference.units.push_back({.excluded = excluded});
  Warnings unused;
  read_drawn_design(columns, {}, reference, unused);
  if (!reference.drawn) fail("{}: has no points. Give <<extend>> the file that was drawn.", features.path);
  return reference;
}

/// Each date has two columns: the one with its labels, and the one that the sample was given for them.
void take_labels(std::span<const TextColumn> columns, std::size_t feature, EarlierRow& row) {
  std::vector<std::string> labels;
  for (std::size_t c = 0; c < columns.size(); c += 2) {
    labels.push_back(columns[c].text(feature));
    // Labels in another field, as Collect Earth Online's, are copied where that replaces nothing.
    row.references.push_back(columns[columns[c + 1].labels.size() > 0 ? c + 1 : c].text(feature));
  }
  if (std::ranges::none_of(labels, is_missing))
    row.label = labels.size() == 1 ? labels[0] : transition_label(labels[0], labels[1]);
}

void require_every_point(const EarlierSample& sample) {
  std::set<int> ids;
  for (const EarlierRow& row : sample.rows) ids.insert(row.id);
  std::size_t drawn = 0;
  for (const DrawnStratum& stratum : sample.strata) drawn += stratum.units;
  if (ids.size() == drawn) return;
  fail(
      "{}: has {} of the {} points that were drawn, so the others could be drawn again. Restore their rows, "
      "with or without a label.",
      sample.path, ids.size(), drawn);
}

}  // namespace

EarlierSample read_earlier_sample(const Input& input, const ReadingRules& rules, int threads) {
  const std::string& path = input.name;
  const std::unique_ptr<Records> records = open_records(input, rules, Geometry::kNeeded);
  const std::optional<SampleFields> fields = find_sample_fields(*records);
  if (!fields) fail("{}: has no smp_ columns. <<extend>> needs a file that 'mapacc sample' drew.", path);
  const std::vector<int> labelled = label_fields_of(*records, *fields, rules);
  const std::vector<int> own = own_fields_of(*records, *fields, rules.dates);
  FeatureFields wanted{.texts = fields->design};
  for (std::size_t date = 0; date < rules.dates; ++date) {
    const std::optional<int> column = records->find_field(reference_columns(rules.dates)[date]);
    wanted.texts.insert(wanted.texts.end(), {labelled[date], column.value_or(labelled[date])});
  }
  wanted.texts.insert(wanted.texts.end(), own.begin(), own.end());
  const Features features = read_features(*records, wanted, {threads});

  const auto design = std::span(features.texts).first(fields->design.size());
  const auto labels = std::span(features.texts).subspan(design.size(), 2 * rules.dates);
  const Reference reference = read_design(features, design);
  EarlierSample sample{path, features.crs, *reference.drawn, reference.drawn_strata};
  for (const int field : own) sample.own_fields.push_back(copy_of(*records->fields().GetFieldDefn(field)));
  for (std::size_t i = 0; i < features.size(); ++i) {
    if (reference.units[i].stratum == kNoLabel) continue;
    const Code id = parse_code(reference.drawn_ids[i]).value_or(0);
    if (id < 1 || id > INT_MAX - kMaxSampleSize || features.excluded[i] || !is_point(features.shapes[i])) {
      fail(
          "{}: the row with {} {} has lost its number or its point. Restore it from the file that was drawn.",
          path, kUnitColumn, in_quotes(reference.drawn_ids[i]));
    }
    EarlierRow& row = sample.rows.emplace_back(
        EarlierRow{static_cast<int>(id), parse_design_row(design_texts(design, i), path).round,
                   reference.units[i].stratum, *features.shapes[i][0].first});
    take_labels(labels, i, row);
    for (const TextColumn& column : std::span(features.texts).last(own.size()))
      row.own.push_back(column.text(i));
  }
  require_every_point(sample);
  return sample;
}

std::vector<Point> EarlierSample::places_on(const Raster& map) const {
  require_comparable_crs(path, crs, map, "Name it with <<reference-crs>>.");
  std::vector<Point> points;
  for (const EarlierRow& row : rows) points.push_back(row.point);
  std::vector<Point> places = places_on_grid(points, crs, map.crs, map.grid);
  std::set<int> on_map;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (places[i].finite()) on_map.insert(rows[i].id);
  }
  for (const EarlierRow& row : rows) {
    if (on_map.contains(row.id)) continue;
    fail("{}, {} {}: lies outside {}. Restore its coordinates from the file that was drawn.", path,
         kUnitColumn, row.id, map.path());
  }
  return places;
}

}  // namespace mapacc
