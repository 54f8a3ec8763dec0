#include "load/tables.hpp"

#include "base/message.hpp"
#include "base/words.hpp"
#include "io/table/matrix_file.hpp"
#include "load/reference.hpp"
#include "load/rival_fields.hpp"
#include "load/sample_file.hpp"
#include "load/unit_numbers.hpp"
#include "pass/value_reader.hpp"
#include "tally/class_table.hpp"
#include "tally/votes.hpp"

namespace mapacc {
namespace {

constexpr std::array<std::string_view, 12> kUsualMapFields{
    "map",  "map_class",  "map_label",       "mapped",    "classified", "classification",
    "pred", "prediction", "predicted_class", "predicted", "y_pred",     "RASTERVALU"};

/// Gives each unit a pixel for each of its `copies`, or else one, with the map's label that `label_of(unit)`
/// gives.
template <class LabelOf>
void count_rows(Tally& tally, const LabelOf& label_of, std::span<const std::uint32_t> copies = {}) {
  tally.counts.reserve(tally.reference.units.size());
  tally.count_ends.reserve(tally.reference.units.size());
  tally.add_state(MapState());
  for (LabelId label = 0; label < std::ssize(tally.maps[0].labels); ++label) tally.add_state({{label}});
  for (std::size_t unit = 0; unit < tally.reference.units.size(); ++unit) {
    tally.counts.push_back({static_cast<std::uint32_t>(label_of(unit) + 1),
                            Claim::kOwn,
                            {copies.empty() ? 1.0 : copies[unit], 0}});
    tally.count_ends.push_back(tally.counts.size());
  }
}

/// Whether the table has no map, and yet a design that gives areas without one.
bool lacks_map(Records& records, const Settings& settings) {
  const auto is_usual = [](const std::string& name) {
    return std::ranges::count(kUsualMapFields, squeeze(name), squeeze) > 0;
  };
  if (!settings.reading.map_field.empty() || !settings.reading.map_shares.empty() ||
      settings.variants.alternates || std::ranges::any_of(records.field_names(), is_usual))
    return false;
  const DesignRules& design = settings.design;
  if (!settings.classes.recode_map.empty() || design.kind == Design::kPriors ||
      design.kind == Design::kCensus)
    return false;
  if (has_strata(design.kind) && !design.by_field && !find_sample_fields(records)) return false;
  return design.kind || find_sample_fields(records);
}

void stand_in_for_map(const Features& features, const Settings& settings, Tally& tally) {
  const Reference& reference = tally.reference;
  tally.maps[0].labels = reference.labels;
  tally.map_legend = overlay_legend(reference.legend, tally.map_legend);
  settle_votes(settings, tally);
  tally.map_shares = reference.shares;
  count_rows(tally, [&](std::size_t unit) { return reference.units[unit].label; }, features.copies);
  warn(tally.warnings, "areas_only",
       "{} has no field that is named like a map's class, so only areas are estimated; <<map-field>> names "
       "one.",
       reference.name);
}

void count_map_field(const Records& records, int field, const Features& features, const Settings& settings,
                     Tally& tally) {
  const TextColumn& column = features.texts[0];
  const std::string& name = records.path();
  tally.map_legend = overlay_legend(records.domain(field), settings.classes.legend);
  scheme_for(tally, settings.classes)
      .require_legends_agree(tally.map_legend, tally.reference.legend, name, name, tally.warnings);
  const std::vector<LabelId> labels =
      intern_classes(column.labels, {}, settings.reading.map_nodata, tally.maps[0].labels);
  if (tally.maps[0].labels.size() == 0)
    fail("{}: no row has a map class in field {}. Check <<map-field>>.", name, records.field_names()[field]);
  count_rows(
      tally,
      [&](std::size_t unit) {
        return column.values[unit] == kNoLabel ? kNoLabel : labels[column.values[unit]];
      },
      features.copies);
}

}  // namespace

Tally tally_matrix(const Input& input, const Settings& settings) {
  Tally tally{.maps = {{input.name}},
              .map_legend = settings.classes.legend,
              .reference = {input.name, ReferenceKind::kMatrix}};
  const MatrixFile file = read_matrix_file(input, settings.reading, settings.classes, tally.warnings);
  std::vector<std::uint32_t> rows;
  for (const std::string& label : file.map_labels)
    rows.push_back(tally.add_state({{tally.maps[0].labels.intern(label)}}));
  const std::size_t columns = file.reference_labels.size();
  for (std::size_t column = 0; column < columns; ++column) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const double count = file.counts[row * columns + column];
      if (count > 0) tally.counts.push_back({rows[row], Claim::kOwn, {count, 0}});
    }
    tally.end_unit({.label = tally.reference.labels.intern(file.reference_labels[column]),
                    .kind = ReferenceUnit::Kind::kBulk});
  }
  return tally;
}

Tally tally_labels(const Input& table, const Settings& settings, const Execution& execution) {
  const ReadingRules& rules = settings.reading;
  const std::unique_ptr<Records> records = open_records(table, rules, Geometry::kNotNeeded);
  Tally tally{.maps = {{table.name}},
              .map_legend = settings.classes.legend,
              .has_map = !lacks_map(*records, settings)};
  Warnings later;
  const int field = choose_reference_field(*records, rules, usual_class_fields(), later);
  FeatureFields more{.geometry = false, .alike_as_one = true};
  ask_for_shares(*records, rules.map_shares, "<<map-shares>>", more);
  if (tally.has_map && rules.map_shares.empty())
    more.texts = {choose_map_field(*records, field, rules, kUsualMapFields, tally.warnings)};
  auto [features, reference, dates] =
      read_labelled_features(*records, {field}, more, settings, execution, later);
  tally.warnings.insert(tally.warnings.end(), later.begin(), later.end());
  tally.reference = std::move(reference);

  if (!tally.has_map) {
    stand_in_for_map(features, settings, tally);
  } else if (more.texts.empty()) {
    tally.map_shares = take_shares(features, rules.map_shares, tally.maps[0].labels);
    count_rows(tally,
               [labels = labels_of_shares(tally.map_shares)](std::size_t unit) { return labels[unit]; });
  } else {
    count_map_field(*records, more.texts[0], features, settings, tally);
    if (!may_copy_the_map(tally, settings)) return tally;
    tally.reference.rival_fields = find_rival_fields(table, tally.reference.account.field, rules);
    std::erase(tally.reference.rival_fields, records->field_names()[more.texts[0]]);
  }
  return tally;
}

int choose_map_field(Records& records, int field, const ReadingRules& rules,
                     std::span<const std::string_view> usual, Warnings& warnings) {
  const int map_field = records.choose_field(rules.map_field, "<<map-field>>", usual, warnings);
  if (map_field != field) return map_field;
  fail_usage(
      "<<map-field>> and <<field>> both come to field {}. Name the map's side with one, and the reference's "
      "with the other.",
      records.field_names()[field]);
}

void count_value_rows(std::vector<std::vector<double>> columns, Tally& tally) {
  std::vector<std::uint16_t> best(tally.reference.units.size());
  std::vector<double> highest;
  if (tally.maps[0].labels.size() > 1) find_best(columns, best, highest);
  tally.maps[0].bands = columns.size();
  count_rows(tally, [&](std::size_t unit) -> LabelId {
    if (std::ranges::any_of(columns, [&](const auto& values) { return std::isnan(values[unit]); }))
      return kNoLabel;
    tally.values.entries.push_back({static_cast<std::uint32_t>(unit), Claim::kOwn, 0, 0, 1, best[unit],
                                    static_cast<std::uint32_t>(unit)});
    return best[unit];
  });
  for (std::vector<double>& column : columns) tally.values.columns.emplace_back(std::move(column));
}

}  // namespace mapacc
