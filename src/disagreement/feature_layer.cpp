#include <algorithm>
#include <memory>
#include <set>

#include <ogrsf_frmts.h>

#include "base/message.hpp"
#include "base/palette.hpp"
#include "disagreement/layers.hpp"
#include "disagreement/verdicts.hpp"
#include "io/vector/features.hpp"
#include "io/vector/layer_file.hpp"
#include "io/vector/records.hpp"
#include "mapacc/model/names.hpp"
#include "tally/design_columns.hpp"

namespace mapacc {
namespace {

struct Status {
  const char* name;
  std::string_view title, colour, marker;
  double marker_size;  ///< In millimetres.
};

constexpr std::array kStatuses{Status{"correct", "Correct", kRightColour, "circle", 1.8},
                               Status{"partly_correct", "Partly correct", "#f0e442", "triangle", 3},
                               Status{"wrong", "Wrong", kWrongColour, "diamond", 3.6},
                               Status{"excluded", "Excluded", "#999999", "square", 1.8}};

const Status& status_of(const FeatureVerdict& verdict) {
  return kStatuses[verdict.excluded ? 3 : verdict.score == 1 ? 0 : verdict.score > 0 ? 1 : 2];
}

/// A rim of black and white sets it off from a map of any colour, and shows small polygons at any scale.
std::string status_symbol(std::size_t position, bool points) {
  const Status& status = kStatuses[position];
  const auto layer = [&](bool is_rim, std::string_view fill, std::string_view outline, double width) {
    return fmt::format(R"(<layer class="{}" locked="{:d}"><Option type="Map">
<Option type="QString" name="color" value="{}"/><Option type="QString" name="outline_color" value="{},255"/>
<Option type="QString" name="outline_width" value="{}"/><Option type="QString" name="joinstyle" value="round"/>
<Option type="QString" name="name" value="{}"/><Option type="QString" name="size" value="{}"/>
</Option></layer>)",
                       points ? "SimpleMarker" : "SimpleFill", is_rim, fill, outline, width, status.marker,
                       status.marker_size);
  };
  const auto [red, green, blue] = channels_of(status.colour);
  const std::string colour = fmt::format("{},{},{}", red, green, blue);
  return fmt::format("<symbol name=\"{}\" type=\"{}\">{}{}{}</symbol>\n", position,
                     points ? "marker" : "fill", layer(true, "0,0,0,0", "0,0,0", 1.5),
                     layer(true, "0,0,0,0", "255,255,255", 1),
                     layer(false, colour + (points ? ",255" : ",220"), colour, 0.3));
}

std::string status_style(bool points) {
  std::string categories;
  std::string symbols;
  for (std::size_t i = 0; i < kStatuses.size(); ++i) {
    if (points && kStatuses[i].marker == "triangle") continue;  // A point is right or wrong.
    categories += fmt::format("<category value=\"{}\" label=\"{}\" symbol=\"{}\" render=\"true\"/>\n",
                              kStatuses[i].name, kStatuses[i].title, i);
    symbols += status_symbol(i, points);
  }
  return fmt::format(R"(<!DOCTYPE qgis>
<qgis version="3.22.0" styleCategories="Symbology">
<renderer-v2 type="categorizedSymbol" attr="status">
<categories>
{}</categories>
<symbols>
{}</symbols>
</renderer-v2>
</qgis>
)",
                     categories, symbols);
}

/// The field by which users know the features: a sample's own, or else the first of the usual ones.
std::optional<int> find_id_field(Records& records) {
  constexpr auto kUsual =
      std::to_array<std::string_view>({kUnitColumn, "plplotid", "pointid", "sampleid", "siteid", "id"});
  for (const std::string_view usual : kUsual) {
    std::vector<std::string> names;
    for (const std::string& name : records.field_names()) {
      if (squeeze(name) == usual) names.push_back(name);
    }
    if (names.size() == 1) return records.find_field(names[0]);
  }
  return std::nullopt;
}

/// Without the parts of a URL that may hold a password or a key.
std::string plain_path(std::string_view path) {
  path = path.substr(0, path.find('?'));
  return std::string(path.find("://") == std::string_view::npos ? path : path.substr(path.rfind('/') + 1));
}

/// Gives the reference's features as they were counted: each point of a MultiPoint is one.
class FeatureWalker {
 public:
  FeatureWalker(const Input& reference, const ReadingRules& rules)
      : records_(open_records(reference, rules, Geometry::kNeeded)),
        id_field_(find_id_field(*records_)),
        file_field_(records_->file_field()) {}

  /// False at the end.
  bool next() {
    if (++point_ < points_.size()) return true;
    record_ = records_->next();
    point_ = 0;
    points_ = record_ != nullptr ? points_counted_apart(record_->GetGeometryRef()) : std::vector<Point>();
    return record_ != nullptr;
  }

  [[nodiscard]] GIntBig id() const { return record_->GetFID(); }
  [[nodiscard]] Crs crs() const { return Crs(records_->crs()); }

  /// Both are empty where the reference has no field of ids.
  [[nodiscard]] std::string own_id_name() const {
    return id_field_ ? records_->fields().GetFieldDefn(*id_field_)->GetNameRef() : "";
  }
  std::string own_id() { return id_field_ ? std::string(records_->text(*id_field_)) : ""; }

  /// Empty where the reference is one file.
  std::string file() { return file_field_ ? plain_path(records_->text(*file_field_)) : ""; }

  /// For the caller to own; null where it has none.
  OGRGeometry* take_geometry() {
    if (!points_.empty()) return new OGRPoint(points_[point_].x, points_[point_].y);
    const OGRGeometry* own = record_->GetGeometryRef();
    return own == nullptr || own->IsEmpty() != 0 ? nullptr : records_->take_geometry();
  }

 private:
  std::unique_ptr<Records> records_;
  std::optional<int> id_field_, file_field_;
  const OGRFeature* record_ = nullptr;
  std::vector<Point> points_;
  std::size_t point_ = 0;
};

/// The one type that all geometries have, or can have without loss; wkbUnknown where there is none.
OGRwkbGeometryType common_type(const std::set<std::uint32_t>& types) {
  std::set<OGRwkbGeometryType> collections;
  for (const std::uint32_t number : types) {
    const auto type = static_cast<OGRwkbGeometryType>(number);
    if (types.size() == 1) return type;
    collections.insert(OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0 ? type
                                                                             : OGR_GT_GetCollection(type));
  }
  return collections.size() == 1 ? *collections.begin() : wkbUnknown;
}

/// Ids are numbers, as a join expects, unless that would change one, such as 007.
OGRFieldType own_id_type(const Input& reference, const ReadingRules& rules) {
  const std::unique_ptr<Records> records = open_records(reference, rules, Geometry::kNotNeeded);
  const int field = *find_id_field(*records);
  const OGRFieldType stored = records->fields().GetFieldDefn(field)->GetType();
  while (stored != OFTInteger && stored != OFTInteger64 && records->next() != nullptr) {
    const std::string_view id = records->text(field);
    if (!id.empty() && std::to_string(parse_code(id).value_or(0)) != id) return OFTString;
  }
  return OFTInteger64;
}

/// The fields of a verdict, in their order. They are set by position, as GDAL is slow to find a name.
enum VerdictField {
  kRefClass,
  kRefName,
  kMapClass,
  kMapName,
  kPixelCount,
  kShareCorrect,
  kStatusName,
  kReason
};

void set_verdict(OGRFeature& feature, int first, const FeatureVerdict& verdict) {
  const auto set_class = [&](VerdictField label, VerdictField name, const ClassInfo* info) {
    if (info != nullptr) feature.SetField(first + label, info->label.c_str());
    if (info != nullptr && !info->name.empty()) feature.SetField(first + name, info->name.c_str());
  };
  set_class(kRefClass, kRefName, verdict.reference);
  set_class(kMapClass, kMapName, verdict.map);
  feature.SetField(first + kStatusName, status_of(verdict).name);
  if (verdict.excluded)
    return feature.SetField(first + kReason, std::string(name_of(*verdict.excluded)).c_str());
  feature.SetField(first + kPixelCount, static_cast<GIntBig>(verdict.pixels));
  feature.SetField(first + kShareCorrect, verdict.share_correct);
}

}  // namespace

std::string write_error_features(const AssessedSample& assessed, const Raster& map, const Input& reference,
                                 const ReadingRules& rules, OutputFile& file, const Execution& execution) {
  const Tally& tally = assessed.tally;
  const auto count = [&](ReferenceUnit::Kind kind) {
    return static_cast<std::size_t>(std::ranges::count(tally.reference.units, kind, &ReferenceUnit::kind));
  };
  FeatureWalker walker(reference, rules);
  LayerContent content{.name = "errors",
                       .crs = rules.crs_of_map ? map.crs : walker.crs(),
                       .geometry = common_type(tally.reference.geometry_types),
                       .fields = {{"source_id", OFTInteger64},
                                  {"ref_class"},
                                  {"ref_name"},
                                  {"map_class"},
                                  {"map_name"},
                                  {"pixels", OFTInteger64},
                                  {"correct", OFTReal},
                                  {"status"},
                                  {"reason"}},
                       .features = tally.reference.units.size() - count(ReferenceUnit::Kind::kBackground)};
  const bool has_own_id = !walker.own_id_name().empty();
  if (has_own_id)
    content.fields.insert(content.fields.begin() + 1, {walker.own_id_name(), own_id_type(reference, rules)});
  if (!reference.parts.empty()) content.fields.push_back({"file"});
  if (content.geometry == wkbUnknown && extension_of(file.path()) == "shp") {
    fail("{}: a shapefile holds one kind of geometry, and {} has several. Write a .gpkg.", file.path(),
         tally.reference.name);
  }
  const bool points = content.geometry == wkbUnknown
                          ? 2 * count(ReferenceUnit::Kind::kPoint) > content.features
                          : count(ReferenceUnit::Kind::kPoint) > 0;
  content.style = status_style(points);
  std::optional<OGRFeature> latest;
  content.feature = [&](std::size_t i, OGRFeatureDefn& definition) -> OGRFeature& {
    OGRFeature& feature = latest.emplace(&definition);
    if (!walker.next()) fail("{}: changed while it was read. Run again.", tally.reference.name);
    int field = feature.GetFieldCount() - static_cast<int>(content.fields.size());  // KML has two before.
    feature.SetField(field++, walker.id());
    if (const std::string id = walker.own_id(); !id.empty()) feature.SetField(field, id.c_str());
    if (has_own_id) ++field;
    set_verdict(feature, field, verdict_on(assessed, i));
    if (const std::string path = walker.file(); !path.empty()) feature.SetField("file", path.c_str());
    if (OGRGeometry* geometry = walker.take_geometry()) {
      const bool fits = content.geometry == wkbUnknown || content.geometry == geometry->getGeometryType();
      feature.SetGeometryDirectly(fits ? geometry
                                       : OGRGeometry::FromHandle(OGR_G_ForceTo(
                                             OGRGeometry::ToHandle(geometry), content.geometry, nullptr)));
    }
    const double done = static_cast<double>(i) / static_cast<double>(content.features);
    if (i % 16384 == 0 && execution.progress && !execution.progress(done)) throw Cancelled();
    return feature;
  };
  write_layer(content, file);
  return content.style;
}

}  // namespace mapacc
