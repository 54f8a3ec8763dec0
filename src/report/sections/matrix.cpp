#include "report/sections/matrix.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "mapacc/model/text.hpp"
#include "report/sections/parts.hpp"

namespace mapacc {
namespace {

constexpr std::size_t kConfusionsShown = 20;

void add_matrix_totals(doc::Table& table, const ErrorMatrix& matrix, doc::NumberFormat format, Axis rows) {
  std::vector<double> across = matrix.map_totals();
  std::vector<double> down = matrix.reference_totals();
  if (rows == Axis::kReference) std::swap(across, down);
  doc::Row last{"Total"};
  for (std::size_t i = 0; i < matrix.classes(); ++i) {
    table.rows[i].cells.emplace_back(number_cell(across[i], format));
    last.cells.emplace_back(number_cell(down[i], format));
  }
  last.cells.emplace_back(number_cell(matrix.total(), format));
  table.columns.push_back({"Total"});
  table.rows.push_back(std::move(last));
  table.ends_with_total = true;
}

/// A row's accuracy follows it, and a column's stands below it. The overall accuracy is where the two meet.
void add_matrix_margins(doc::Table& table, std::span<const Margin> margins, Axis rows) {
  auto across = class_figures()[0], down = class_figures()[1];
  if (rows == Axis::kReference) std::swap(across, down);
  const std::size_t classes = table.class_keys.size();
  for (const auto& [whose, figures] : margins) {
    const std::string title(across.title), suffix = whose.empty() ? "" : ": " + whose;
    table.columns.push_back(margins.size() == 1 ? doc::Column{title + suffix} : doc::Column{whose, title});
    doc::Row last{std::string(down.title) + suffix};
    for (std::size_t i = 0; i < classes; ++i) {
      table.rows[i].cells.emplace_back(
          number_cell((figures->per_class[i].*across.figure).value, doc::kPercent));
      last.cells.emplace_back(number_cell((figures->per_class[i].*down.figure).value, doc::kPercent));
    }
    last.cells.resize(table.columns.size() - 1);
    last.cells.emplace_back(number_cell(figures->overall_accuracy.value, doc::kPercent));
    table.rows.push_back(std::move(last));
  }
  for (doc::Row& row : table.rows) row.cells.resize(table.columns.size());
  table.margins = margins.size();
}

doc::Table matrix_table(const ErrorMatrix& matrix, std::span<const ClassInfo> classes,
                        doc::NumberFormat format, Axis rows) {
  const bool by_map = rows == Axis::kMap;
  doc::Table table{.row_heading = by_map ? "Map" : "Reference", .class_keys = class_keys(classes)};
  for (std::size_t i = 0; i < classes.size(); ++i) {
    table.columns.push_back({classes[i].title(), by_map ? "Reference" : "Map"});
    doc::Row row{classes[i].title()};
    for (std::size_t j = 0; j < classes.size(); ++j) {
      row.cells.emplace_back(number_cell(by_map ? matrix(i, j) : matrix(j, i), format));
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

/// The largest cells off the diagonal, each as its negated amount, row and column. That puts the largest
/// first, and equal ones in the order of the classes.
auto largest_confusions(const ErrorMatrix& matrix, std::size_t most) {
  std::vector<std::tuple<double, std::size_t, std::size_t>> largest;
  for (std::size_t i = 0; i < matrix.classes(); ++i) {
    for (std::size_t j = 0; j < matrix.classes(); ++j) {
      if (i == j || !(matrix(i, j) > 0)) continue;
      const std::tuple entry{-matrix(i, j), i, j};
      largest.insert(std::ranges::lower_bound(largest, entry), entry);
      if (largest.size() > most) largest.pop_back();
    }
  }
  return largest;
}

doc::Table confusions_table(const ErrorMatrix& matrix, std::span<const ClassInfo> classes,
                            doc::NumberFormat format) {
  doc::Table table{.row_heading = "Map", .columns = {{"Reference"}, {"Amount"}}};
  for (const auto& [amount, i, j] : largest_confusions(matrix, kConfusionsShown)) {
    table.rows.push_back({classes[i].title(), {classes[j].title(), number_cell(-amount, format)}});
  }
  return table;
}

}  // namespace

std::vector<std::string> class_keys(std::span<const ClassInfo> classes) {
  const bool coded =
      std::ranges::all_of(classes, [](const ClassInfo& info) { return display_width(info.label) <= 5; });
  std::vector<std::string> keys;
  for (const ClassInfo& info : classes)
    keys.push_back(coded ? info.label : fmt::format("#{}", keys.size() + 1));
  return keys;
}

doc::Section matrix_section(std::string title, const ErrorMatrix& matrix, std::span<const ClassInfo> classes,
                            doc::NumberFormat format, std::span<const Margin> margins,
                            const ReportOptions& options) {
  if (classes.size() <= options.most_matrix_classes) {
    doc::Table table = matrix_table(matrix, classes, format, options.rows);
    if (!margins.empty()) add_matrix_totals(table, matrix, format, options.rows);
    add_matrix_margins(table, margins, options.rows);
    return {std::move(title), {std::move(table)}};
  }
  doc::Table table = confusions_table(matrix, classes, format);
  const std::string note = fmt::format(
      "With {} classes the matrix is too large to read; the result in JSON has all of it. {}", classes.size(),
      table.rows.empty() ? "No class is confused with another." : "The largest confusions:");
  doc::Section section{std::move(title), {doc::Paragraph{note}}};
  if (!table.rows.empty()) section.blocks.emplace_back(std::move(table));
  return section;
}

std::vector<Margin> margins_of_counts(const Accuracy& sample, const std::optional<MapAccuracy>& map) {
  if (!map) return {{"Sample", &sample}};
  const auto same = [](const ClassAccuracy& a, const ClassAccuracy& b) {
    return percent_text(a.users_accuracy.value) == percent_text(b.users_accuracy.value) &&
           percent_text(a.producers_accuracy.value) == percent_text(b.producers_accuracy.value);
  };
  if (std::ranges::equal(sample.per_class, map->per_class, same) &&
      percent_text(sample.overall_accuracy.value) == percent_text(map->overall_accuracy.value))
    return {{"", &*map}};
  return {{"Sample", &sample}, {"Map", &*map}};
}

doc::Section confusions_section(const Assessment& result, doc::NumberFormat count_format) {
  constexpr std::size_t kLargest = 8;
  const Accuracy& accuracy = best_figures(result);
  const double total = accuracy.matrix.total();
  const double wrong = total * (1 - accuracy.overall_accuracy.value);
  doc::Table table{.row_heading = "Mapped as",
                   .columns = {{"But really"},
                               {"In the sample"},
                               {result.map ? "Share of the whole map" : "Share of the sample"},
                               {"Share of all error"}}};
  for (const auto& [amount, i, j] : largest_confusions(accuracy.matrix, kLargest)) {
    table.rows.push_back({result.classes[i].title(),
                          {result.classes[j].title(), number_cell(result.sample.matrix(i, j), count_format),
                           number_cell(-amount / total, {doc::Scale::kShare, 2}),
                           number_cell(-amount / wrong, doc::kPercent)}});
  }
  if (table.rows.empty())
    return {"Largest confusions", {doc::Paragraph{"No class is confused with another."}}};
  return {"Largest confusions", {std::move(table)}};
}

}  // namespace mapacc
