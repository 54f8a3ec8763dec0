#include <algorithm>
#include <array>

#include <cpl_minixml.h>
#include <ogrsf_frmts.h>

#include "base/message.hpp"
#include "base/words.hpp"
#include "io/files/gdal.hpp"
#include "io/table/dates.hpp"
#include "io/table/table.hpp"
#include "mapacc/model/text.hpp"

namespace mapacc {
namespace {

constexpr std::string_view kSpreadsheetExtensions = "xlsx xlsm xls ods";

/// Drivers report trouble only through the error state, and then give a part of the sheet, or none.
void require_whole(OGRLayer& sheet, const std::string& path) {
  if (CPLGetLastErrorType() < CE_Failure) return;
  fail("{}: the sheet {} cannot be read to its end ({}). Save it again, or as CSV{}.", path,
       in_quotes(sheet.GetName()), gdal_message(),
       is_among(extension_of(path), "xlsx xlsm") ? " if it has over 2,000 columns" : "");
}

bool has_rows(OGRLayer& sheet, const std::string& path) {
  const GIntBig rows = sheet.GetFeatureCount();
  require_whole(sheet, path);
  return rows != 0;
}

/// Whether the workbook counts its days from 1904, as Excel for Mac did. GDAL always counts from 1900.
bool counts_from_1904(const std::string& path) {
  if (!is_among(extension_of(path), "xlsx xlsm")) return false;
  const CPLXMLTreeCloser book(CPLParseXMLFile(fmt::format("/vsizip/{{{}}}/xl/workbook.xml", path).c_str()));
  CPLStripXMLNamespace(book.get(), nullptr, TRUE);
  return book && CPLTestBool(CPLGetXMLValue(book.get(), "=workbook.workbookPr.date1904", "0"));
}

OGRLayer& choose_sheet(GDALDataset& book, const std::string& path, const TableOptions& options) {
  std::vector<OGRLayer*> sheets;
  std::vector<std::string> names;
  for (OGRLayer* sheet : book.GetLayers()) {
    if (options.sheet.empty() && !has_rows(*sheet, path)) continue;
    sheets.push_back(sheet);
    names.emplace_back(sheet->GetName());
  }
  if (sheets.empty()) fail("{}: has no sheet with data. Check that it is complete.", path);
  if (sheets.size() == 1 && options.sheet.empty()) return *sheets[0];
  const auto found = find_name(options.sheet.empty() ? options.usual_sheet : options.sheet, names);
  if (found.size() == 1) return *sheets[found[0]];
  if (!options.sheet.empty())
    fail("{}: has no sheet {}. Give <<layer>> one of: {}.", path, in_quotes(options.sheet), list_some(names));
  fail("{}: has several sheets: {}. {}", path, list_some(names),
       options.usual_sheet.empty()
           ? "Choose one with <<layer>>."
           : fmt::format("Name the one to use \"{}\", or save it alone.", options.usual_sheet));
}

Table read_sheet(const std::string& path, const TableOptions& options) {
  check_file_size(path, kMaxSpreadsheetBytes);
  // Left to guess, the drivers lose the header of a sheet that is all text.
  const std::array<CPLConfigOptionSetter, 6> every_row_as_text{{{"OGR_XLSX_HEADERS", "DISABLE", false},
                                                                {"OGR_XLSX_FIELD_TYPES", "STRING", false},
                                                                {"OGR_ODS_HEADERS", "DISABLE", false},
                                                                {"OGR_ODS_FIELD_TYPES", "STRING", false},
                                                                {"OGR_XLS_HEADERS", "DISABLE", false},
                                                                {"OGR_XLS_FIELD_TYPES", "STRING", false}}};
  const int days_to_add = counts_from_1904(path) ? 1462 : 0;
  const GDALDatasetUniquePtr book = try_open(path, GDAL_OF_VECTOR);
  if (!book) throw_cannot_open(path, "a spreadsheet");
  OGRLayer& sheet = choose_sheet(*book, path, options);

  Table table(path);
  std::size_t row = 0;
  if (extension_of(path) == "dbf") {
    const OGRFeatureDefn& fields = *sheet.GetLayerDefn();
    for (int i = 0; i < fields.GetFieldCount(); ++i) table.add_cell(fields.GetFieldDefn(i)->GetNameRef(), 1);
    table.end_row(++row);
  }
  for (const auto& feature : sheet) {
    row = std::max(row + 1, static_cast<std::size_t>(feature->GetFID()));
    for (int i = 0; i < feature->GetFieldCount(); ++i)
      table.add_cell(iso_spelling(feature->GetFieldAsString(i), days_to_add), row);
    table.end_row(row);
  }
  require_whole(sheet, path);
  return table;
}

Table read_delimited(const std::string& path, const std::string& encoding) {
  std::string text = read_text_file(path, encoding, kMaxTextTableBytes);
  if (!text.starts_with("[[")) return parse_table(text, path);
  // An array as numpy prints it, or as JSON: brackets end the rows, and line ends mean nothing.
  std::ranges::replace_if(text, [](char c) { return c == '[' || c == ',' || c == '\r' || c == '\n'; }, ' ');
  std::ranges::replace(text, ']', '\n');
  return parse_table(text, path, ' ');
}

/// Rows are numbered from 0, as features in memory are.
Table sheet_of(const FeatureTable& features) {
  Table table(features.name);
  for (const FeatureTable::Field& field : features.fields) table.add_cell(field.name, 0);
  table.end_row(0);
  for (std::size_t row = 0, rows = features.size(); row < rows; ++row) {
    for (const FeatureTable::Field& field : features.fields) table.add_cell(field.text(row), row);
    table.end_row(row);
  }
  return table;
}

}  // namespace

bool is_table_file(const std::string& path) {
  const std::string extension = extension_of(path);
  return is_among(extension, "csv tsv txt psv") || is_among(extension, kSpreadsheetExtensions);
}

Table read_table(const Input& input, const TableOptions& options) {
  const std::string& path = input.name;
  if (!input.is_file() && input.features == nullptr) fail("{}: is not one table. Give one here.", path);
  const std::string extension = extension_of(path);
  Table table = input.features != nullptr ? sheet_of(*input.features)
                : extension == "dbf" || is_among(extension, kSpreadsheetExtensions)
                    ? read_sheet(path, options)
                    : read_delimited(path, options.encoding);
  if (table.rows() == 0) fail("{}: is empty. Check that it was saved in full.", path);
  return table;
}

}  // namespace mapacc
