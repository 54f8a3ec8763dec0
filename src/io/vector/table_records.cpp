#include <algorithm>
#include <cmath>
#include <memory>

#include <ogrsf_frmts.h>

#include "base/message.hpp"
#include "base/number_text.hpp"
#include "io/crs/crs.hpp"
#include "io/table/table.hpp"
#include "io/table/totals_row.hpp"
#include "io/vector/coordinate_columns.hpp"
#include "io/vector/records.hpp"

namespace mapacc {
namespace {

constexpr std::string_view kGeometryNames = "wkt geometry geom geo thegeom wktgeom";

std::size_t find_records_header(const Table& table, const ReadingRules& rules) {
  std::vector<std::string> expected = coordinate_names();
  expected.insert(expected.end(),
                  {rules.field, rules.map_field, rules.stratum_field, rules.x_field, rules.y_field});
  const std::size_t header = find_header(table, expected);
  const std::vector<std::string> names = table.cells(header);
  const auto is_name = [&](const std::string& name) {
    return !name.empty() && (!is_number(name) || name == rules.field);
  };
  if (std::ranges::none_of(names, is_name)) {
    fail("{}: holds numbers, where the names of the columns should be. Add a header row.",
         table.place(header));
  }
  return header;
}

class TableRecords final : public Records {
 public:
  TableRecords(const Input& input, const ReadingRules& rules, Geometry geometry)
      : Records(input.name, rules),
        table_(read_table(input, {.encoding = rules.encoding, .sheet = rules.layer})),
        header_(input.features != nullptr ? 0 : find_records_header(table_, rules)),
        row_(header_),
        end_(table_.rows()),
        numeric_(table_.columns()) {
    if (ends_in_totals(table_, header_)) --end_;
    if (!crs_ && input.features != nullptr && !input.features->crs.empty())
      crs_ = parse_crs(input.features->crs, path_);
    define_fields(rules.where);
    feature_ = std::make_unique<OGRFeature>(fields_.get());
    compile_where(rules.where);
    if (geometry == Geometry::kNeeded) choose_coordinates(rules);
  }

  const OGRFeature* next() override {
    do {
      if (row_ + 1 >= end_) return nullptr;
    } while (repeats_header(++row_));
    table_.check_width(row_, header_);
    feature_->SetFID(static_cast<GIntBig>(table_.row_number(row_)));
    if (coordinates_) set_point();
    if (geometry_column_) set_geometry();
    return feature_.get();
  }

  bool selected() override {
    if (!meets_condition()) return false;
    if (row_ == header_ + 1) require_no_second_header();
    return true;
  }

  std::string_view text(int field) override {
    const std::string_view cell = table_.cell(row_, field);
    if (cell.ends_with("000")) return label_ = table_.label(row_, field);
    // Among names, "NA" may be one.
    return !cell.empty() && is_missing_number(cell) && is_numeric(field) ? std::string_view() : cell;
  }

  std::optional<double> number(int field) override { return table_.number(row_, field); }
  [[nodiscard]] std::string place() const override { return fmt::format("row {}", table_.row_number(row_)); }

 private:
  bool meets_condition() {
    if (!where_) return true;
    for (const int field : where_->fields()) {
      if (text(field).empty()) {
        feature_->SetFieldNull(field);
      } else if (fields().GetFieldDefn(field)->GetType() == OFTReal) {
        feature_->SetField(field, *number(field));
      } else {
        feature_->SetField(field, std::string(text(field)).c_str());
      }
    }
    return Records::selected();
  }

  /// Units of measure, or more headings, would count as a class that is always mapped right.
  void require_no_second_header() const {
    if (row_ + 3 >= end_ || std::ranges::any_of(table_.cells(row_), is_number)) return;
    int columns = 0;
    for (std::size_t column = 0; column < table_.extent(row_); ++column) {
      const bool over_numbers = is_number(table_.cell(row_ + 1, column)) && holds_numbers(column, row_ + 1);
      if (over_numbers && wanted_[column] && !is_missing_number(table_.cell(row_, column))) ++columns;
    }
    if (columns > 1)
      fail(
          "{}: has text where all other rows have numbers. If it holds units or headings, remove it; if not, "
          "move it down.",
          table_.place(row_));
  }

  /// As it does where files were joined end to end.
  [[nodiscard]] bool repeats_header(std::size_t row) const {
    for (std::size_t column = 0; column < table_.width(header_); ++column) {
      if (table_.cell(row, column) != table_.cell(header_, column)) return false;
    }
    return true;
  }

  /// From that row on.
  [[nodiscard]] bool holds_numbers(std::size_t column, std::size_t row) const {
    while (row < end_ && (is_number(table_.cell(row, column)) ||
                          is_missing_number(table_.cell(row, column)) || repeats_header(row)))
      ++row;
    return row >= end_;
  }

  bool is_numeric(std::size_t column) {
    if (!numeric_[column]) numeric_[column] = holds_numbers(column, header_ + 1);
    return *numeric_[column];
  }

  [[nodiscard]] bool has_values(std::size_t column) const {
    std::size_t row = header_ + 1;
    while (row < end_ && table_.cell(row, column).empty()) ++row;
    return row < end_;
  }

  /// 80% is 0.8, so a comparison with 80 would keep every row or none.
  void require_fraction_for_percent(std::size_t column, const std::string& condition) const {
    const std::string name = fold(table_.cell(header_, column));
    const std::size_t at = name.empty() ? std::string::npos : condition.find(name);
    if (at == std::string::npos) return;
    const std::string_view rest = std::string_view(condition).substr(
        std::min(condition.find_first_not_of("\" <>=!", at + name.size()), condition.size()));
    const double bound = parse_number(rest.substr(0, rest.find_first_of(" )"))).value_or(0);
    bool percent = false;
    for (std::size_t row = header_ + 1; row < end_ && bound > 1; ++row) {
      percent = percent || table_.cell(row, column).ends_with('%');
      if (!repeats_header(row) && table_.number(row, column) >= bound) return;
    }
    if (!percent) return;
    fail("{}: the column {} is in percent, and {}% is read as {}. Compare with that in <<where>>.", path_,
         in_quotes(table_.cell(header_, column)), bound, bound / 100);
  }

  /// Types matter only to --where, and finding one takes a pass over the column.
  void define_fields(const std::string& where) {
    const std::string condition = fold(where);
    auto fields = std::make_unique<OGRFeatureDefn>();
    for (std::size_t column = 0; column < table_.columns(); ++column) {
      std::string name(table_.cell(header_, column));
      if (name.empty()) name = fmt::format("field_{}", column + 1);
      const bool compared = condition.find(fold(name)) != std::string::npos;
      OGRFieldDefn field(name.c_str(),
                         compared && is_numeric(column) && has_values(column) ? OFTReal : OFTString);
      if (field.GetType() == OFTReal) require_fraction_for_percent(column, condition);
      fields->AddFieldDefn(&field);
    }
    set_fields(fields.release());
  }

  [[nodiscard]] bool same_points(CoordinateColumns a, CoordinateColumns b) const {
    const auto same = [&](std::size_t row, int first, int second) {
      return std::abs(table_.number(row, first).value_or(0) - table_.number(row, second).value_or(0)) < 1e-6;
    };
    for (std::size_t row = header_ + 1; row < end_; ++row) {
      if (!repeats_header(row) && !(same(row, a.x, b.x) && same(row, a.y, b.y))) return false;
    }
    return true;
  }

  CoordinateColumns usual_coordinates() {
    const bool geographic = !crs_ || crs_->IsGeographic() != 0;
    auto found = find_coordinates(field_names(), geographic);
    if (found.empty()) found = find_coordinates(field_names(), !geographic);
    if (found.empty() || !std::all_of(found.begin() + 1, found.end(), [&](CoordinateColumns other) {
          return same_points(found[0], other);
        })) {
      fail(
          "{}: has {} coordinate columns, such as lon and lat or x and y. Give <<x-field>> and <<y-field>> "
          "two of: {}.",
          path_, found.empty() ? "no" : "several pairs of", list_fields());
    }
    return found[0];
  }

  /// As QGIS, GeoPandas and Earth Engine write geometry into a table, where it has no coordinate columns.
  bool choose_geometry_column() {
    const std::vector<std::string> names = field_names();
    if (!find_coordinates(names, true).empty() || !find_coordinates(names, false).empty()) return false;
    const auto found = std::ranges::find_if(
        names, [](const std::string& name) { return is_among(squeeze(name), kGeometryNames); });
    if (found == names.end()) return false;
    geometry_column_ = found - names.begin();
    if (!crs_ && *found == ".geo") crs_ = parse_crs("EPSG:4326");
    if (!crs_) throw_unknown_crs(fmt::format("column {} is", in_quotes(*found)));
    return true;
  }

  [[noreturn]] void throw_unknown_crs(const std::string& columns_are) const {
    fail(
        "{}: a table does not say which CRS its {} in. Give it with <<reference-crs>> (EPSG:4326 for "
        "longitude and latitude).",
        path_, columns_are);
  }

  /// Collect Earth names the CRS in every row.
  void read_crs_column() {
    const std::vector<int> columns = find_name("location_srs", field_names());
    std::string_view first;
    for (std::size_t row = header_ + 1; row < end_ && !columns.empty(); ++row) {
      const std::string_view cell = table_.cell(row, columns[0]);
      if (cell == first || is_missing(cell) || repeats_header(row)) continue;
      if (!first.empty()) {
        fail("{}: the CRS is {} here, and {} above. Bring all rows to one.", table_.place(row, columns[0]),
             in_quotes(cell), in_quotes(first));
      }
      first = cell;
      const std::string name = fold(cell);
      const auto code = parse_code(name.starts_with("epsg:") ? name.substr(5) : name);
      try {
        crs_ = parse_crs(fmt::format("EPSG:{}", code.value_or(0)));
      } catch (const Error&) {
        fail("{}: {} is not a known EPSG code. Give the CRS with <<reference-crs>>.",
             table_.place(row, columns[0]), in_quotes(cell));
      }
    }
  }

  void set_geometry() {
    const std::string cell(table_.cell(row_, *geometry_column_));
    OGRGeometry* geometry =
        cell.starts_with('{') ? OGRGeometryFactory::createFromGeoJson(cell.c_str()) : nullptr;
    if (geometry == nullptr && !is_missing_number(cell) &&
        OGRGeometryFactory::createFromWkt(cell.c_str(), nullptr, &geometry) != OGRERR_NONE) {
      fail("{}: {} is neither WKT nor GeoJSON. Export the table again.",
           table_.place(row_, *geometry_column_), in_quotes(cell));
    }
    feature_->SetGeometryDirectly(geometry);
  }

  /// No angle is over a thousand, so "15.038" is in no doubt.
  std::optional<double> coordinate(int field) {
    const std::string_view cell = table_.cell(row_, field);
    const NumberReadings readings =
        in_degrees_ && cell.size() <= 8 ? number_readings(cell) : NumberReadings();
    if (!readings.ambiguous()) return number(field);
    return std::abs(*readings.with_point) < std::abs(*readings.with_comma) ? readings.with_point
                                                                           : readings.with_comma;
  }

  void choose_coordinates(const ReadingRules& rules) {
    if (rules.x_field.empty() != rules.y_field.empty()) {
      throw UsageError("<<x-field>> and <<y-field>> go together. Give both, or neither.");
    }
    if (rules.x_field.empty() && choose_geometry_column()) return;
    Warnings none;
    const CoordinateColumns columns =
        rules.x_field.empty() ? usual_coordinates()
                              : CoordinateColumns{choose_field(rules.x_field, "<<x-field>>", {}, none),
                                                  choose_field(rules.y_field, "<<y-field>>", {}, none)};
    const std::string x = field_names()[columns.x];
    const std::string y = field_names()[columns.y];
    if (columns.x == columns.y || is_latitude_name(x) || is_longitude_name(y)) {
      fail_usage(
          "<<x-field>> is {} and <<y-field>> is {}. Give the longitude or easting as x, and the latitude or "
          "northing as y.",
          in_quotes(x), in_quotes(y));
    }
    if (!crs_ && squeeze(x) == "locationx") read_crs_column();
    if (!crs_ && is_longitude_name(x) && is_latitude_name(y)) crs_ = parse_crs("EPSG:4326");
    if (!crs_) throw_unknown_crs(fmt::format("columns {} and {} are", in_quotes(x), in_quotes(y)));
    in_degrees_ =
        crs_->IsGeographic() != 0 && std::abs(crs_->GetAngularUnits() - std::numbers::pi / 180) < 1e-9;
    coordinates_ = columns;
  }

  void set_point() {
    const auto x = coordinate(coordinates_->x);
    const auto y = coordinate(coordinates_->y);
    if (!x || !y) {
      feature_->SetGeometryDirectly(nullptr);
      return;
    }
    if (in_degrees_ && (std::abs(*y) > 90 || std::abs(*x) > 360)) {
      const bool swapped = std::abs(*x) <= 90 && std::abs(*y) <= 360;
      fail("{}: longitude {} and latitude {} are not on Earth. {}", table_.place(row_), *x, *y,
           swapped ? "The columns may be swapped: correct their names."
                   : "If they are projected, give their CRS with <<reference-crs>>.");
    }
    if (feature_->GetGeometryRef() == nullptr) feature_->SetGeometryDirectly(new OGRPoint(0, 0));
    OGRPoint& point = *feature_->GetGeometryRef()->toPoint();
    point.setX(*x);
    point.setY(*y);
  }

  Table table_;
  std::size_t header_, row_, end_;
  std::vector<std::optional<bool>> numeric_;  ///< By column, once asked for.
  std::optional<CoordinateColumns> coordinates_;
  std::optional<std::size_t> geometry_column_;
  bool in_degrees_ = false;

  std::string label_;
};

}  // namespace

std::unique_ptr<Records> open_table_records(const Input& input, const ReadingRules& rules,
                                            Geometry geometry) {
  return std::make_unique<TableRecords>(input, rules, geometry);
}

}  // namespace mapacc
