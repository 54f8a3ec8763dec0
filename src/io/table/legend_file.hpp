#pragma once

#include <string>

#include <gdal_priv.h>

#include "mapacc/model/input.hpp"

namespace mapacc {

/// Reads a legend from a table, a QGIS style (.qml) or a colour map (.clr).
Legend read_legend_file(const Input& input, const std::string& encoding);

/// The names and colours that come with a raster: category names, attribute table, palette, and a .qml beside
/// it. A name that only repeats its code is no name.
Legend read_raster_legend(GDALRasterBand& band, const std::string& path);

/// The names and colours of a field's codes, from the style that is `stored` in a vector file or else from a
/// .qml beside it.
Legend read_layer_legend(const std::string& path, const std::string& stored, const std::string& field);

}  // namespace mapacc
