#include "load/reference.hpp"

#include <numeric>

#include "base/message.hpp"
#include "base/number_text.hpp"
#include "classes/class_scheme.hpp"
#include "grid/raster/parallel.hpp"
#include "load/alternates.hpp"
#include "load/collect_earth.hpp"
#include "load/measurements.hpp"
#include "load/plots.hpp"
#include "load/repeats.hpp"
#include "load/rival_fields.hpp"
#include "load/sample_file.hpp"
#include "load/unit_numbers.hpp"
#include "options/constraints.hpp"
#include "tally/periods.hpp"

namespace mapacc {
namespace {

Raster open_reference_raster(const Input& input, const ReadingRules& rules, Content content) {
  Raster raster = Raster::open({input, rules.reference_band, rules.reference_nodata, "<<reference-band>>",
                                "<<reference-nodata>>", content});
  if (!rules.reference_crs.empty()) raster.crs = Crs(parse_crs(rules.reference_crs));
  return raster;
}

void check_geometry(const Reference& reference, const Settings& settings) {
  const auto is_used_point = [](const ReferenceUnit& unit) {
    return !unit.excluded && unit.kind == ReferenceUnit::Kind::kPoint;
  };
  if (!settings.classes.background.empty() && std::ranges::any_of(reference.units, is_used_point)) {
    fail(
        "{}: has points, which outline nothing, so <<background>> cannot tell where its class lies. Use "
        "polygons alone, or drop the option.",
        reference.name);
  }
  const auto is_used_polygon = [](const ReferenceUnit& unit) {
    return !unit.excluded && unit.kind == ReferenceUnit::Kind::kPolygon;
  };
  if (settings.variants.window > 0 && std::ranges::any_of(reference.units, is_used_polygon))
    fail_usage("<<window>> lies around a point, and {} has polygons. Use points alone.", reference.name);
}

/// By feature.
std::vector<LabelId> class_labels(TextColumn& column, const ReadingRules& rules, Reference& reference) {
  const std::vector<LabelId> ids =
      intern_classes(column.labels, reference.account.field, rules.reference_nodata, reference.labels);
  for (LabelId& value : column.values) value = value == kNoLabel ? kNoLabel : ids[value];
  return std::move(column.values);
}

/// Where the features' texts hold what is the same at every date.
struct UnitColumns {
  RowColumns rows;
  std::optional<std::size_t> alternates, zones, clusters, strata;
  std::size_t of_design = 0;  ///< The last so many.
};

/// Gives the reference a unit for each feature, with these labels.
void make_units(std::span<const LabelId> labels, const UnitColumns& columns, const Settings& settings,
                Features& features, Reference& reference, Warnings& warnings) {
  const ReadingRules& rules = settings.reading;
  const auto& [rows, alternates, zones, clusters, strata, of_design] = columns;
  reference.units.resize(features.size());
  for (std::size_t i = 0; i < features.size(); ++i) {
    ReferenceUnit& unit = reference.units[i];
    unit.label = labels[i];
    if (strata) unit.stratum = features.texts[*strata].values[i];
    if (zones) unit.zone = features.texts[*zones].values[i];
    if (!features.excluded[i] && unit.label == kNoLabel) features.excluded[i] = Exclusion::kUnlabelled;
    unit.excluded = features.excluded[i];
    if (reference.kind == ReferenceKind::kFeatures && !is_point(features.shapes[i]))
      unit.kind = ReferenceUnit::Kind::kPolygon;
    if (!features.copies.empty()) unit.kind = ReferenceUnit::Kind::kBulk;
  }
  if (alternates) take_alternates(features.texts[*alternates], rules, reference);
  check_weights(features, rules.weight_field, reference);
  if (strata) reference.stratum_labels = features.texts[*strata].labels;
  if (zones) {
    reference.zone_labels = features.texts[*zones].labels;
    settle_zones(reference);
    if (reference.zone_labels.size() == 0)
      fail("{}: field {} is empty throughout, so it names no zone. Check <<by>>.", reference.name, rules.by);
  }
  if (of_design > 0)
    read_drawn_design(std::span(features.texts).last(of_design), settings, reference, warnings);
  settle_plots(rows, features, reference, warnings);
  if (clusters) link_clusters(features.texts[*clusters], rules.cluster_field, reference);
}

/// The units to lay on the maps. Each date learns the labels of all, as an option may name any of them.
Reference join_all(std::span<DatedReference> dates, Features& features) {
  std::vector<const Reference*> all;
  Labels labels;
  for (const DatedReference& date : dates) {
    all.push_back(&date.reference);
    for (const std::string& label : date.reference.labels.texts()) labels.intern(label);
  }
  for (DatedReference& date : dates) date.reference.labels_at_other_dates = labels;
  Reference joined = without_dates(all);
  for (std::size_t i = 0; i < features.size(); ++i) features.excluded[i] = joined.units[i].excluded;
  return joined;
}

}  // namespace

ReferenceData load_reference(const Input& input, const Settings& settings, Content content, std::size_t uses,
                             const Execution& execution) {
  const ReadingRules& rules = settings.reading;
  ReferenceData data;
  if (const auto raster = std::ranges::find_if(input.parts, is_raster); raster != input.parts.end())
    fail_usage("{}: is a raster, which cannot be one of several references. Give it alone.", raster->name);
  if (is_raster(input)) {
    check_for_raster(settings, input.name);
    data.raster =
        open_reference_raster(input, rules, content == Content::kValues ? content : Content::kClasses);
    data.reference = {.name = input.name,
                      .kind = ReferenceKind::kRaster,
                      .legend = data.raster->class_legend(),
                      .nodata = data.raster->nodata_code,
                      .unit = data.raster->bands[0].unit,
                      .account = {.is_raster = true}};
    data.raster->warn_if_nodata_replaced(data.warnings);
    return data;
  }
  const std::unique_ptr<Records> records = open_records(input, rules, Geometry::kNeeded);
  auto [features, reference, dates] =
      content == Content::kValues
          ? read_measured_features(*records, Geometry::kNeeded, settings, execution, data.warnings)
          : read_labelled_features(
                *records, choose_reference_fields(*records, rules, usual_class_fields(), data.warnings), {},
                settings, execution, data.warnings);
  check_geometry(reference, settings);
  check_for_features(settings, input.name, known_design(reference, settings));
  if (!settings.classes.background.empty()) reference.labels.intern(kBackgroundLabel);
  std::optional<std::string> crs_remedy;
  if (!rules.crs_of_map)
    crs_remedy =
        "Name it with <<reference-crs>> EPSG:CODE, or <<reference-crs>> map if it is the map's. A shapefile "
        "keeps its CRS in a .prj file.";
  data.shapes = std::make_unique<ShapeLayer>(std::move(features), crs_remedy, uses);
  data.reference = std::move(reference);
  data.dates = std::move(dates);
  data.rival_fields =
      std::async(std::launch::deferred, find_rival_fields, input, data.reference.account.field, rules);
  return data;
}

std::span<const std::string_view> usual_class_fields() {
  static constexpr std::array<std::string_view, 20> kNames{
      "class",     "reference",       "ref",       "ref_class",    "reference_class",
      "ref_label", "reference_label", "GrndTruth", "ground_truth", "groundtruth",
      "truth",     "true_class",      "class_id",  "classid",      "class_code",
      "classcode", "classvalue",      "observed",  "actual",       "y_true"};
  return kNames;
}

int choose_reference_field(Records& records, const ReadingRules& rules,
                           std::span<const std::string_view> usual, Warnings& warnings) {
  if (!rules.shares.empty()) return records.choose_field(rules.shares[0].value, "<<shares>>", {}, warnings);
  const std::optional<SampleFields> sample = find_sample_fields(records);
  if (sample && sample->reference && rules.field.empty()) return *sample->reference;
  try {
    return records.choose_field(rules.field, "<<field>>", usual, warnings);
  } catch (const Error& error) {
    fail("{}{}", error.text(), advice_on_percentages(records));
  }
}

std::vector<int> choose_reference_fields(Records& records, const ReadingRules& rules,
                                         std::span<const std::string_view> usual, Warnings& warnings) {
  if (rules.dates == 1) return {choose_reference_field(records, rules, usual, warnings)};
  std::vector<int> fields;
  for (const std::string& name : rules.fields.empty() ? reference_columns(rules.dates) : rules.fields) {
    if (rules.fields.empty() && !records.find_field(name)) {
      fail_usage("{}: name its field for each of the {} dates with <<fields>>. It has: {}.", records.path(),
                 rules.dates, list_some(records.field_names()));
    }
    const int field = records.choose_field(name, "<<fields>>", {}, warnings);
    if (std::ranges::count(fields, field) > 0)
      fail_usage("<<fields>>: names {} twice, so no change could show. Give each date its own field.", name);
    fields.push_back(field);
  }
  return fields;
}

std::vector<LabelId> intern_classes(const Labels& texts, const std::string& field, const Nodata& nodata,
                                    Labels& labels) {
  const auto is_mark = [&](const std::string& text) {
    // ArcGIS has -1 for a point that is not yet labelled.
    return is_missing(text) || nodata.marks(parse_number(text).value_or(kUndefined)) ||
           (parse_code(text) == -1 && fold(field) == "grndtruth");
  };
  std::vector<LabelId> ids;
  for (const std::string& text : texts.texts())
    ids.push_back(nodata.none() || !is_mark(text) ? labels.intern(text) : kNoLabel);
  return ids;
}

LabelledFeatures read_labelled_features(Records& records, const std::vector<int>& fields, FeatureFields more,
                                        const Settings& settings, const Execution& execution,
                                        Warnings& warnings) {
  const ReadingRules& rules = settings.reading;
  Reference reference{.name = records.path(),
                      .kind = more.geometry ? ReferenceKind::kFeatures : ReferenceKind::kTable};
  const std::size_t asked = more.texts.size();
  const std::optional<SampleFields> sample = find_sample_fields(records);
  UnitColumns columns{.rows = ask_for_rows(records, rules, sample.has_value(), more)};
  const VisitColumns visits = ask_for_visits(records, fields[0], !rules.shares.empty(), more);
  const auto add_named = [&](const std::string& name, std::string_view option) {
    return more.add_text(name.empty() ? std::nullopt
                                      : std::optional(records.choose_field(name, option, {}, warnings)));
  };
  const std::size_t classes = more.texts.size();
  if (rules.shares.empty()) std::ranges::copy(fields, std::back_inserter(more.texts));
  columns.alternates = more.add_text(choose_alternate_field(records, rules, more.texts, warnings));
  columns.zones = add_named(rules.by, "<<by>>");
  columns.clusters = add_named(rules.cluster_field, "<<cluster-field>>");
  columns.strata = add_named(sample ? "" : rules.stratum_field, "<<stratum-field>>");
  if (columns.strata) {
    reference.stratum_legend = records.domain(more.texts[*columns.strata]);
    if (reference.stratum_legend.empty()) reference.stratum_legend = legend_of(settings.design.sizes);
  }
  if (sample) std::ranges::copy(sample->design, std::back_inserter(more.texts));
  columns.of_design = sample ? sample->design.size() : 0;
  ask_for_shares(records, rules.shares, "<<shares>>", more);
  if (settings.design.weighted) ask_for_weights(records, rules.weight_field, more);
  std::vector<DatedReference> dates;
  for (const int field : fields) {
    Reference& own = dates.emplace_back(DatedReference{reference}).reference;
    own.legend = records.domain(field);
    own.account.field = records.field_names()[field];
    for (const Code nodata : rules.reference_nodata.codes) own.legend.erase(nodata);
  }

  more.alike_as_one &= more.numbers.empty() && !sample && !columns.rows.plot && !columns.rows.compared &&
                       !columns.clusters && !columns.alternates;
  Features features = read_features(records, more, execution);
  const auto is_filtered = [](std::optional<Exclusion> reason) { return reason == Exclusion::kFiltered; };
  if (features.size() > 0 && std::ranges::all_of(features.excluded, is_filtered)) {
    fail("{}: <<where>> {} drops all of its {} {}. Check the condition against their values.", reference.name,
         in_quotes(rules.where),
         features.copies.empty() ? features.size()
                                 : std::reduce(features.copies.begin(), features.copies.end()),
         more.geometry ? "features" : "rows");
  }

  const std::vector<double> weights =
      settings.design.weighted ? take_weights(features) : std::vector<double>();
  exclude_unanswered(visits, features);
  const std::vector<std::optional<Exclusion>> unread = features.excluded;
  for (std::size_t date = 0; date < dates.size(); ++date) {
    Reference& own = dates[date].reference;
    features.excluded = unread;
    own.weights = weights;
    own.shares = take_shares(features, rules.shares, own.labels);
    make_units(rules.shares.empty() ? class_labels(features.texts[classes + date], rules, own)
                                    : labels_of_shares(own.shares),
               columns, settings, features, own, dates.size() == 1 ? warnings : dates[date].warnings);
  }
  features.texts.resize(asked);
  reference =
      dates.size() == 1 ? std::move(std::exchange(dates, {})[0].reference) : join_all(dates, features);
  reference.geometry_types = features.geometry_types;
  reference.account.repaired_polygons = count_invalid_polygons(features, worker_count(execution.threads));
  for (DatedReference& date : dates)
    date.reference.account.repaired_polygons = reference.account.repaired_polygons;
  return {std::move(features), std::move(reference), std::move(dates)};
}

}  // namespace mapacc
