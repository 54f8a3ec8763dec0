#include "io/table/legend_file.hpp"

#include <cmath>

#include <gdal_rat.h>

#include "base/message.hpp"
#include "base/number_text.hpp"
#include "base/words.hpp"
#include "io/files/url.hpp"
#include "io/table/legend_formats.hpp"
#include "mapacc/model/error.hpp"

namespace mapacc {
namespace {

/// Past this, an attribute table lists objects or combinations, not classes.
constexpr int kMaxAttributeRows = 65'536;

void overlay(Legend& legend, const Legend& better) {
  for (const auto& [code, entry] : better) {
    if (!entry.name.empty()) legend[code].name = entry.name;
    if (!entry.colour.empty()) legend[code].colour = entry.colour;
  }
}

std::optional<std::string> first_existing(std::initializer_list<std::string> paths) {
  for (const std::string& path : paths) {
    if (VSIStatBufL status; VSIStatL(path.c_str(), &status) == 0) return path;
  }
  return std::nullopt;
}

std::optional<std::string> style_beside(const std::string& path) {
  const std::string stem = extension_of(path).empty() ? path : path.substr(0, path.rfind('.'));
  return first_existing({stem + ".qml", path + ".qml", stem + ".QML"});
}

Legend palette_colours(GDALRasterBand& band) {
  Legend legend;
  const GDALColorTable* palette = band.GetColorTable();
  if (palette == nullptr || palette->GetPaletteInterpretation() != GPI_RGB) return legend;
  for (int code = 0; code < palette->GetColorEntryCount(); ++code) {
    const GDALColorEntry& entry = *palette->GetColorEntry(code);
    legend[code].colour = hex_colour(entry.c1, entry.c2, entry.c3);
  }
  return legend;
}

Legend category_names(GDALRasterBand& band) {
  Legend legend;
  const CSLConstList names = band.GetCategoryNames();
  for (Code code = 0; names != nullptr && names[code] != nullptr; ++code)
    legend[code] = legend_entry(code, names[code], "");
  return legend;
}

const char* heading_of(const GDALRasterAttributeTable& attributes, int column) {
  switch (attributes.GetUsageOfCol(column)) {
    case GFU_MinMax:
      return "value";
    case GFU_Name:
      return "name";
    case GFU_Red:
      return "red";
    case GFU_Green:
      return "green";
    case GFU_Blue:
      return "blue";
    default:
      return attributes.GetNameOfCol(column);
  }
}

/// The column of pixel values. ERDAS and KEA files need none: their rows count the values off.
std::optional<int> column_of_values(const GDALRasterAttributeTable& attributes, bool binned) {
  const auto find = [&](std::string_view headings) -> std::optional<int> {
    for (const std::string& heading : words_of(headings)) {
      for (int column = 0; column < attributes.GetColumnCount(); ++column) {
        if (squeeze(heading_of(attributes, column)) == heading && attributes.GetRowCount() > 0 &&
            is_number(attributes.GetValueAsString(0, column))) {
          return column;
        }
      }
    }
    return std::nullopt;
  };
  if (const auto column = find("value pixelvalue")) return column;
  return binned || find("histogram") ? std::nullopt
                                     : find("code classcode classvalue gridcode dn classid id");
}

Legend attribute_classes(const GDALRasterAttributeTable& attributes, const std::string& path) {
  // Rows that stand for ranges of values name no single code.
  if (attributes.GetRowCount() > kMaxAttributeRows || attributes.GetColOfUsage(GFU_Min) >= 0) return {};
  Table table(path + " (attribute table)");
  double first = 0;
  double step = 1;
  const bool binned = attributes.GetLinearBinning(&first, &step) != 0;
  if (!binned) std::tie(first, step) = std::pair(0.0, 1.0);
  const std::optional<int> values = column_of_values(attributes, binned);
  const bool has_codes = values.has_value();
  for (int column = 0; column < attributes.GetColumnCount(); ++column)
    table.add_cell(column == values ? "value" : heading_of(attributes, column), 0);
  if (!has_codes && (step != 1 || first != std::floor(first))) return {};
  if (!has_codes) table.add_cell("value", 0);
  table.end_row(0);
  for (int row = 0; row < attributes.GetRowCount(); ++row) {
    for (int column = 0; column < attributes.GetColumnCount(); ++column) {
      table.add_cell(attributes.GetValueAsString(row, column), row + 1);
    }
    if (!has_codes) table.add_cell(fmt::format("{}", first + row), row + 1);
    table.end_row(row + 1);
  }
  return legend_from_table(table);
}

}  // namespace

Legend read_legend_file(const Input& input, const std::string& encoding) {
  const std::string& path = input.name;
  const std::string extension = input.is_file() ? extension_of(path) : "";
  Legend legend;
  if (extension == "qml") {
    legend = read_qgis_style(path, std::nullopt);
  } else if (extension == "clr") {
    legend = legend_from_colour_map(parse_table(read_text_file(path, encoding, kMaxStyleBytes), path, ' '));
  } else {
    legend = legend_from_table(read_table(input, {.encoding = encoding, .usual_sheet = "legend"}));
  }
  if (legend.empty()) {
    fail(
        "{}: gives no class code a name or a colour. Give a table with a column of codes and one of names, a "
        "paletted or categorized QGIS style, or a .clr file.",
        path);
  }
  return legend;
}

Legend read_raster_legend(GDALRasterBand& band, const std::string& path) {
  Legend legend;
  overlay(legend, palette_colours(band));
  overlay(legend, category_names(band));
  if (const GDALRasterAttributeTable* attributes = band.GetDefaultRAT()) {
    overlay(legend, attribute_classes(*attributes, path));
  } else if (const auto vat = first_existing({path + ".vat.dbf"}); vat && band.GetBand() == 1) {
    const Table table = read_table(*vat, {});
    if (table.rows() <= kMaxAttributeRows) overlay(legend, legend_from_table(table));
  }
  if (const auto style = style_beside(path)) overlay(legend, read_qgis_style(*style, band.GetBand()));
  return legend;
}

Legend read_layer_legend(const std::string& path, const std::string& stored, const std::string& field) {
  if (!stored.empty()) return categories_of_field(stored, path + " (layer_styles)", field);
  const std::optional<std::string> style = style_beside(gdal_path(path));
  return style ? categories_of_field(read_text_file(*style, "", kMaxStyleBytes), *style, field) : Legend();
}

}  // namespace mapacc
