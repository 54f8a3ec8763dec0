#include "io/vector/layer_file.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include <ogrsf_frmts.h>

#include "base/message.hpp"
#include "base/words.hpp"
#include "io/files/driver_output.hpp"
#include "io/files/gdal.hpp"
#include "io/vector/packed_index.hpp"

namespace mapacc {
namespace {

constexpr auto kLayerFormats = std::to_array<LayerFormat>({{"gpkg", "GPKG", false},
                                                           {"shp", "ESRI Shapefile", false},
                                                           {"geojson", "GeoJSON", true},
                                                           {"kml", "KML", true},
                                                           {"csv", "CSV", true}});

CPLStringList layer_options(std::string_view extension, bool own_index) {
  CPLStringList options;
  if (own_index) options.SetNameValue("SPATIAL_INDEX", "NO");
  if (extension == "shp") options.SetNameValue("ENCODING", "UTF-8");
  if (extension == "geojson") options.SetNameValue("COORDINATE_PRECISION", "10");
  if (extension == "csv") options.SetNameValue("STRING_QUOTING", "IF_NEEDED");
  return options;
}

class LayerWriter : DriverOutput {
 public:
  explicit LayerWriter(OutputFile& file)
      : DriverOutput(file), path_(file.path()), format_(layer_format(path_)) {
    GDALDriver* driver = GetGDALDriverManager()->GetDriverByName(format_.driver);
    if (driver == nullptr)
      fail("{}: this GDAL has no {} driver. Choose another format.", path_, format_.driver);
    dataset_.reset(driver->Create(name().c_str(), 0, 0, 0, GDT_Unknown, nullptr));
    require(dataset_ != nullptr);
  }

  void write(const LayerContent& content) {
    const bool is_package = format_.extension == "gpkg";
    if (is_package && PackedIndex::gains(content.features)) index_.emplace();
    OGRLayer& layer = create_layer(content, is_package);
    std::unique_ptr<OGRCoordinateTransformation> to_degrees;
    if (format_.in_degrees && !content.crs.same_as(wgs84())) {
      const OGRSpatialReference from = parse_crs(content.crs.wkt());
      const OGRSpatialReference to = parse_crs(wgs84().wkt());
      to_degrees.reset(OGRCreateCoordinateTransformation(&from, &to));
      require(to_degrees != nullptr);
    }
    if (is_package) require(dataset_->StartTransaction() == OGRERR_NONE);
    for (std::size_t i = 0; i < content.features; ++i) {
      OGRFeature& feature = content.feature(i, *layer.GetLayerDefn());
      feature.SetFID(OGRNullFID);
      if (to_degrees && feature.GetGeometryRef() != nullptr)
        require(feature.GetGeometryRef()->transform(to_degrees.get()) == OGRERR_NONE);
      if (format_.extension == "shp") require_short_texts(feature);
      require(layer.CreateFeature(&feature) == OGRERR_NONE);
      if (index_) index_->add(feature);
    }
    if (index_) require(std::move(*index_).write(*dataset_, layer));
    if (is_package) require(dataset_->CommitTransaction() == OGRERR_NONE);
    if (is_package && !content.style.empty()) add_style(layer, content.style);
    require();  // Closing may reset the error state.
    dataset_.reset();
    require();
  }

 private:
  void require_short_texts(const OGRFeature& feature) const {
    constexpr std::size_t kLongest = 254;
    for (int field = 0; field < feature.GetFieldCount(); ++field) {
      if (std::strlen(feature.GetFieldAsString(field)) <= kLongest) continue;
      fail("{}: the field {} needs more than a shapefile's {} bytes. Write a .gpkg.", path_,
           feature.GetFieldDefnRef(field)->GetNameRef(), kLongest);
    }
  }

  OGRLayer& create_layer(const LayerContent& content, bool with_domains) {
    if (format_.in_degrees && !content.crs.known()) {
      fail("{}: this format holds longitude and latitude, and the map has no CRS. Write a .gpkg or a .shp.",
           path_);
    }
    const Crs crs = format_.in_degrees ? wgs84() : content.crs;
    // Drivers may keep a counted reference to it.
    const std::unique_ptr<OGRSpatialReference, void (*)(OGRSpatialReference*)> system(
        crs.known() ? parse_crs(crs.wkt()).Clone() : nullptr,
        [](OGRSpatialReference* own) { own->Release(); });
    CPLErrorReset();
    OGRLayer* layer = dataset_->CreateLayer(content.name.c_str(), system.get(), content.geometry,
                                            layer_options(format_.extension, index_.has_value()).List());
    require(layer != nullptr);
    for (const LayerField& field : content.fields) {
      OGRFieldDefn definition(field.name.c_str(), field.type);
      if (with_domains && !field.choices.empty()) definition.SetDomainName(add_domain(field));
      require(layer->CreateField(&definition) == OGRERR_NONE);
    }
    return *layer;
  }

  std::string add_domain(const LayerField& field) {
    std::vector<OGRCodedValue> values;
    for (const auto& [value, title] : field.choices)
      values.push_back({CPLStrdup(value.c_str()), CPLStrdup(title.c_str())});
    auto domain =
        std::make_unique<OGRCodedFieldDomain>(field.name, "", field.type, OFSTNone, std::move(values));
    std::string reason;
    require(dataset_->AddFieldDomain(std::move(domain), reason));
    return field.name;
  }

  /// In the table that QGIS keeps its own in.
  void add_style(OGRLayer& styled, const std::string& qml) {
    const std::vector<std::pair<const char*, std::string>> texts{
        {"f_table_catalog", ""},
        {"f_table_schema", ""},
        {"f_table_name", styled.GetName()},
        {"f_geometry_column", styled.GetGeometryColumn()},
        {"styleName", styled.GetName()},
        {"styleQML", qml},
        {"styleSLD", ""},
        {"description", ""},
        {"owner", ""},
        {"ui", ""}};
    OGRLayer* styles = dataset_->CreateLayer("layer_styles", nullptr, wkbNone, nullptr);
    require(styles != nullptr);
    const auto add_field = [&](const char* name, OGRFieldType type, OGRFieldSubType subtype) {
      OGRFieldDefn definition(name, type);
      definition.SetSubType(subtype);
      require(styles->CreateField(&definition) == OGRERR_NONE);
    };
    for (const auto& [name, text] : texts) add_field(name, OFTString, OFSTNone);
    add_field("useAsDefault", OFTInteger, OFSTBoolean);
    add_field("update_time", OFTDateTime, OFSTNone);
    OGRFeature style(styles->GetLayerDefn());
    for (const auto& [name, text] : texts) style.SetField(name, text.c_str());
    style.SetField("useAsDefault", 1);
    require(styles->CreateFeature(&style) == OGRERR_NONE);
  }

  std::string path_;
  const LayerFormat& format_;
  GDALDatasetUniquePtr dataset_;
  std::optional<PackedIndex> index_;
};

}  // namespace

const LayerFormat& layer_format(const std::string& path) {
  const auto found = std::ranges::find(kLayerFormats, extension_of(path), &LayerFormat::extension);
  if (found != kLayerFormats.end()) return *found;
  fail_usage(
      "the name '{}' does not tell which format to write. End it in .gpkg, .shp, .geojson, .kml or .csv.",
      path);
}

Crs wgs84() {
  const OGRSpatialReference crs = parse_crs("EPSG:4326");
  return Crs(&crs);
}

void write_layer(const LayerContent& content, OutputFile& file) {
  // GDAL would build a spatial index on a thread of its own, beyond those that the user allows.
  const CPLConfigOptionSetter one_thread("OGR_GPKG_ALLOW_THREADED_RTREE", "NO", true);
  LayerWriter(file).write(content);
}

std::string xml_escaped(const std::string& text) {
  const std::unique_ptr<char, void (*)(void*)> escaped(CPLEscapeString(text.c_str(), -1, CPLES_XML), VSIFree);
  return escaped.get();
}

}  // namespace mapacc
