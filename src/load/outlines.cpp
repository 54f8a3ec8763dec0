#include "load/outlines.hpp"

#include "base/message.hpp"
#include "io/vector/records.hpp"
#include "tally/reference_units.hpp"

namespace mapacc {
namespace {

constexpr const char* kCrsRemedy = "Assign it one, as with ogr2ogr -a_srs.";
constexpr std::array<std::string_view, 6> kUsualZoneFields{"zone",        "zone_name", "region",
                                                           "region_name", "district",  "name"};

/// Outlines are few, and are read under a lock that the workers of a batch wait for.
constexpr int kOutlineThreads = 1;

/// The options that choose a layer or a CRS are the reference's alone.
std::unique_ptr<Records> open_outlines(const Input& input, std::string_view option,
                                       const std::string& encoding) {
  try {
    return open_records(input, {.encoding = encoding}, Geometry::kNeeded);
  } catch (const Error& error) {
    if (!error.names_option()) throw;
    fail("{} For {} there is no such option: save its polygons as a file of their own.", error.text(),
         option);
  }
}

bool is_polygon(const Features& features, std::size_t i) {
  return !features.excluded[i] && !is_point(features.shapes[i]);
}

}  // namespace

Outlines read_aoi(const Input& input, const std::string& encoding) {
  Features features = read_features(*open_outlines(input, "<<aoi>>", encoding), {}, {kOutlineThreads});
  std::vector<std::uint16_t> values;
  for (std::size_t i = 0; i < features.size(); ++i) values.push_back(is_polygon(features, i) ? 1 : 0);
  if (std::ranges::count(values, 1) == 0)
    fail("{}: has no polygon. <<aoi>> needs the outline of the area of interest.", input.name);
  return {{std::move(features), kCrsRemedy}, std::move(values)};
}

Outlines read_zones(const Input& input, const std::string& field, const std::string& encoding) {
  const std::unique_ptr<Records> records = open_outlines(input, "<<zones>>", encoding);
  Warnings warnings;
  Features features = read_features(
      *records, {.texts = {records->choose_field(field, "<<zone-field>>", kUsualZoneFields, warnings)}},
      {kOutlineThreads});
  TextColumn names = std::move(features.texts[0]);
  const std::vector<LabelId> zones = settle_zones(names.labels, input.name);
  std::vector<std::uint16_t> values;
  for (std::size_t i = 0; i < features.size(); ++i)
    values.push_back(is_polygon(features, i) && names.values[i] != kNoLabel ? zones[names.values[i]] + 1 : 0);
  const std::size_t unusable = std::ranges::count(values, 0);
  if (unusable == values.size())
    fail("{}: has no polygon with a name. <<zones>> needs outlines; check <<zone-field>>.", input.name);
  if (unusable > 0)
    warn(warnings, "unusable_zones", "{}: {} of its features lack a name or a polygon, and outline no zone.",
         input.name, unusable);
  return {{std::move(features), kCrsRemedy}, std::move(values), std::move(names.labels), std::move(warnings)};
}

}  // namespace mapacc
