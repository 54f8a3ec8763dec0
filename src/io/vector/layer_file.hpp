#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <ogr_feature.h>

#include "io/crs/crs.hpp"
#include "mapacc/workflow/output_file.hpp"

namespace mapacc {

struct LayerField {
  std::string name;  ///< Of at most 10 characters, for shapefiles.
  OGRFieldType type = OFTString;
  /// The values that it may take, each with its title. A GeoPackage keeps them as a coded domain.
  std::vector<std::pair<std::string, std::string>> choices;
};

/// A vector layer to write.
struct LayerContent {
  std::string name;
  Crs crs;
  OGRwkbGeometryType geometry = wkbPoint;
  std::vector<LayerField> fields;
  std::size_t features = 0;
  /// Gives a feature with these fields, of which KML has two of its own first: Name and Description. Its
  /// geometry is in `crs`, and may be changed in the writing. The caller keeps it, and may give it again.
  std::function<OGRFeature&(std::size_t, OGRFeatureDefn&)> feature;
  std::string style;  ///< QML, which a GeoPackage keeps as the default in QGIS.
};

struct LayerFormat {
  std::string_view extension;
  const char* driver;
  bool in_degrees;  ///< It holds longitude and latitude on WGS 84, whatever the layer's CRS.
};

/// By the extension of the path. Throws UsageError for one that is not written.
const LayerFormat& layer_format(const std::string& path);

/// The CRS of the formats that are `in_degrees`.
Crs wgs84();

/// Writes to the file's temporary path. A CSV holds the fields alone, without geometry.
void write_layer(const LayerContent& content, OutputFile& file);

/// Text as it stands in an XML attribute.
std::string xml_escaped(const std::string& text);

}  // namespace mapacc
