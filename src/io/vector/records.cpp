#include "io/vector/records.hpp"

#include <fmt/ranges.h>

#include "base/message.hpp"
#include "base/number_text.hpp"
#include "io/crs/crs.hpp"
#include "io/table/dates.hpp"
#include "io/table/table.hpp"

namespace mapacc {

Records::Records(std::string path, const ReadingRules& rules) : path_(std::move(path)) {
  if (rules.crs_of_map) crs_.emplace().SetLocalCS("the map's coordinates");
  if (!rules.reference_crs.empty()) crs_ = parse_crs(rules.reference_crs);
}

void Records::set_fields(OGRFeatureDefn* fields) {
  fields->Reference();
  fields_.reset(fields);
  wanted_.assign(fields->GetFieldCount(), false);
}

void Records::compile_where(const std::string& where) {
  if (trim(where).empty()) return;
  if (const std::string& problem = where_.emplace(*fields_, where).problem(); !problem.empty()) {
    fail_usage(
        "<<where>>: {} cannot be applied to {} ({}). Write a condition such as \"year >= 2020 AND source = "
        "'field'\" on its fields: {}.",
        in_quotes(where), path_, problem, list_fields());
  }
  for (const int field : where_->fields()) wanted_[field] = true;
}

std::vector<std::string> Records::field_names() const {
  std::vector<std::string> names(fields_->GetFieldCount());
  for (int i = 0; i < fields_->GetFieldCount(); ++i) names[i] = fields_->GetFieldDefn(i)->GetNameRef();
  return names;
}

std::string Records::list_fields() {
  constexpr std::size_t kFieldsShown = 30;
  std::vector<std::string> names = field_names();
  std::vector<std::vector<std::string>> examples(std::min(names.size(), kFieldsShown));
  wanted_.assign(names.size(), true);
  try {
    for (int record = 0; record < 100 && next() != nullptr; ++record) {
      for (std::size_t field = 0; field < examples.size(); ++field) {
        const std::string_view value = text(static_cast<int>(field));
        const std::string shown = parse_number(value) ? std::string(value) : in_quotes(value);
        if (!value.empty() && examples[field].size() < 3 && std::ranges::count(examples[field], shown) == 0) {
          examples[field].push_back(shown);
        }
      }
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // The examples so far will do for the error at hand.
  }
  for (std::size_t field = 0; field < examples.size(); ++field) {
    if (!examples[field].empty()) names[field] += fmt::format(" ({})", fmt::join(examples[field], ", "));
  }
  return list_some(names, kFieldsShown);
}

std::optional<int> Records::find_field(std::string_view name) {
  const std::vector<int> found = find_name(name, field_names());
  if (found.empty()) return std::nullopt;
  if (found.size() > 1)
    fail("{}: {} fields are called {}. Rename all but one.", path_, found.size(), in_quotes(name));
  wanted_[found[0]] = true;
  return found[0];
}

std::optional<int> Records::find_usual_field(std::string_view names) {
  const std::vector<std::string> own = field_names();
  for (const std::string& usual : words_of(names)) {
    if (const auto found = std::ranges::find(own, usual, squeeze); found != own.end())
      return find_field(*found);
  }
  return std::nullopt;
}

std::optional<int> Records::file_field() {
  return std::ranges::count(field_names(), kFileField) > 0 ? find_field(kFileField) : std::nullopt;
}

int Records::choose_field(const std::string& name, std::string_view option,
                          std::span<const std::string_view> usual, Warnings& warnings) {
  const std::vector<std::string> names = field_names();
  if (names.empty())
    fail("{}: has no fields, and {} needs one. Add it; a shapefile needs its .dbf beside it.", path_, option);
  const auto checked = [&](int field) {
    require_throughout(field, option);
    return field;
  };
  if (!name.empty()) {
    if (const auto field = find_field(name)) return checked(*field);
    fail("{}: has no field {}.{} Give {} one of: {}.", path_, in_quotes(name), suggestion(name, names),
         option, list_fields());
  }
  std::vector<std::string> found;
  for (const std::string& candidate : names) {
    if (std::ranges::count(usual, squeeze(candidate), squeeze) > 0) found.push_back(candidate);
  }
  if (found.size() != 1) {
    const std::string problem = found.empty()
                                    ? "no field has a usual name"
                                    : fmt::format("several fields could be meant ({})", list_some(found));
    fail("{}: {}. Give {} one of: {}.", path_, problem, option, list_fields());
  }
  warn(warnings, "field_chosen", "Using the field {} of {}; {} chooses another.", in_quotes(found[0]), path_,
       option);
  return checked(*find_field(found[0]));
}

std::string_view Records::text(int field) {
  if (is_null(field)) return {};
  const OGRFieldDefn& definition = *fields().GetFieldDefn(field);
  const OGRField& value = *feature_->GetRawFieldRef(field);
  switch (definition.GetType()) {
    case OFTInteger:
      return print(value.Integer);
    case OFTInteger64:
      return print(value.Integer64);
    case OFTReal:
      if (std::isnan(value.Real)) return {};
      return definition.GetSubType() == OFSTFloat32 ? print(static_cast<float>(value.Real))
                                                    : print(value.Real);
    case OFTDate:
    case OFTDateTime:
      printed_.clear();
      printed_.append(iso_spelling(feature_->GetFieldAsString(field)));
      return {printed_.data(), printed_.size()};
    default:
      return checked_text(field);
  }
}

std::optional<double> Records::number(int field) {
  if (is_null(field)) return std::nullopt;
  const OGRFieldType type = fields().GetFieldDefn(field)->GetType();
  if (type == OFTInteger || type == OFTInteger64 || type == OFTReal) {
    if (const double value = feature_->GetFieldAsDouble(field); std::isfinite(value)) return value;
  }
  const std::string_view value = text(field);
  if (is_missing_number(value)) return std::nullopt;
  const NumberReadings readings = number_readings(value);
  // Programs store numbers in text fields with a decimal point, so only "1,234" is in doubt.
  if (!readings.any() || (readings.ambiguous() && value.find(',') != std::string_view::npos)) {
    fail("{}, {}: {} in the field {} is not a plain number. Write it like 1234.5.", path_, place(),
         in_quotes(value), in_quotes(field_names()[field]));
  }
  return readings.either();
}

bool Records::is_null(int field) const {
  if (!wanted_[field])
    throw std::logic_error("a field is read that choose_field() or find_field() did not give");
  return feature_->IsFieldSetAndNotNull(field) == 0;
}

std::string_view Records::checked_text(int field) const {
  const char* value = feature_->GetFieldAsString(field);
  if (CPLIsUTF8(value, -1) == 0) {
    fail(
        "{}, {}: the text in the field {} is not UTF-8, and the file does not say what it is. Name its "
        "encoding with <<encoding>> (CP1252, say).",
        path_, place(), in_quotes(field_names()[field]));
  }
  return trim(value);
}

std::unique_ptr<Records> open_records(const Input& input, const ReadingRules& rules, Geometry geometry) {
  if (input.raster != nullptr) fail("{}: is a raster. Give features or a table here.", input.name);
  if (!input.parts.empty()) return open_joined_records(input, rules, geometry);
  if (input.is_file() && !is_table_file(input.name)) return open_vector_records(input.name, rules, geometry);
  // Coordinates in the columns of a table are found by the same rules, wherever it is.
  if (input.is_file() || (geometry == Geometry::kNeeded && !input.features->has_geometry()))
    return open_table_records(input, rules, geometry);
  return open_memory_records(*input.features, rules, geometry);
}

}  // namespace mapacc
