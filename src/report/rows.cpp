#include "mapacc/report/rows.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "mapacc/report/comparison.hpp"
#include "model/text.hpp"

namespace mapacc {
namespace {

std::string first_input(const Provenance& provenance) {
  return provenance.inputs.empty() ? "" : provenance.inputs.front().second;
}

/// `start` has the input, the zone and the part. `map` is the same object as `accuracy`, or null.
void add_figure_rows(const FigureRow& start, const std::vector<ClassInfo>& classes, const Accuracy& accuracy,
                     const MapAccuracy* map, std::vector<FigureRow>& rows) {
  const auto add = [&](const ClassInfo& info, std::string_view key, const Figure& figure) -> FigureRow& {
    return rows.emplace_back(
        FigureRow{start.input, start.zone, start.part, info.label, info.name, {}, key, figure});
  };
  for (const auto& field : overall_figures()) add({}, field.key, accuracy.*field.figure);
  for (std::size_t i = 0; i < accuracy.per_class.size(); ++i) {
    for (const auto& field : class_figures()) {
      if (!field.title.empty()) add(classes[i], field.key, accuracy.per_class[i].*field.figure);
    }
    if (map != nullptr && !map->area.empty()) add(classes[i], "area", map->area[i]);
    if (map != nullptr && !map->mapped_area.empty()) add(classes[i], "mapped_area", {map->mapped_area[i]});
    for (std::size_t j = 0; j < accuracy.matrix.classes(); ++j) {
      const double cell = accuracy.matrix(i, j);
      if (cell > 0) add(classes[i], "matrix", {cell}).reference_label = classes[j].label;
    }
  }
}

std::vector<FigureRow> assessment_rows(const Assessment& result, const std::string& input) {
  std::vector<FigureRow> rows;
  const auto add = [&](const std::string& zone, const auto& part) {
    add_figure_rows({input, zone, "sample"}, result.classes, part.sample, nullptr, rows);
    if (part.map) add_figure_rows({input, zone, "map"}, result.classes, *part.map, &*part.map, rows);
  };
  add({}, result);
  for (const ZoneAssessment& zone : result.zones) add(zone.name, zone);
  return rows;
}

}  // namespace

std::vector<FigureRow> figure_rows(const Assessment& result) {
  return assessment_rows(result, first_input(result.provenance));
}

std::vector<FigureRow> figure_rows(const MappedAreas& result) {
  const std::string input = first_input(result.provenance);
  std::vector<FigureRow> rows;
  const auto add = [&](const std::string& zone, const std::vector<ClassArea>& per_class) {
    for (std::size_t i = 0; i < result.classes.size(); ++i) {
      const ClassInfo& info = result.classes[i];
      const auto [pixels, area] = per_class[i];
      rows.push_back(
          {input, zone, "map", info.label, info.name, {}, "pixels", {static_cast<double>(pixels)}});
      rows.push_back({input, zone, "map", info.label, info.name, {}, "mapped_area", {area}});
    }
  };
  add({}, result.per_class);
  for (const ZoneAreas& zone : result.zones) add(zone.name, zone.per_class);
  return rows;
}

std::vector<FigureRow> figure_rows(const MapResult& result) {
  if (result.assessment) return assessment_rows(*result.assessment, result.name);
  return {{.input = result.name, .error = result.error}};
}

std::vector<FigureRow> figure_rows(const MapComparison& result) {
  std::vector<FigureRow> rows;
  for (const ComparedMap& map : result.results)
    std::ranges::move(assessment_rows(map.assessment, map.input), std::back_inserter(rows));
  for (const MapPair& pair : result.pairs) {
    const std::string input = result.results[pair.first].input + " - " + result.results[pair.second].input;
    const auto add = [&](const ClassInfo& info, std::string_view key, const Figure& figure) {
      rows.push_back({input, {}, "difference", info.label, info.name, {}, key, figure});
    };
    add({}, "overall_accuracy", pair.differences.overall_accuracy);
    if (!result.paired) add({}, "kappa", pair.kappa_difference);
    add({}, "p_two_sided", {pair.p});
    add({}, "p_holm", {pair.p_holm});
    for (std::size_t k = 0; k < result.classes.size(); ++k) {
      add(result.classes[k], "users_accuracy", pair.differences.per_class[k].users_accuracy);
      add(result.classes[k], "producers_accuracy", pair.differences.per_class[k].producers_accuracy);
    }
  }
  return rows;
}

std::string csv_text(std::string_view text) {
  if (text.empty()) return {};
  const bool formula =
      (trim(text).find_first_of("=+-@") == 0 || text.find_first_of("\t\r") == 0) && !parse_number(text);
  // Spreadsheets may split at semicolons and tabs too, and a formula could start behind one.
  if (!formula && text.find_first_of(",;\t\"\r\n") == std::string_view::npos) return std::string(text);
  std::string cell = formula ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string csv_lines(std::span<const FigureRow> rows) {
  std::string text;
  const auto out = std::back_inserter(text);
  for (const FigureRow& row : rows) {
    fmt::format_to(out, "{},{},{},{},{},{},{},", csv_text(row.input), csv_text(row.zone), row.part,
                   csv_text(row.class_label), csv_text(row.class_name), csv_text(row.reference_label),
                   row.key);
    for (const double number : {row.figure.value, row.figure.se, row.figure.low, row.figure.high}) {
      if (std::isfinite(number)) fmt::format_to(out, "{}", number);
      text += ',';
    }
    text += csv_text(row.error) + '\n';
  }
  return text;
}

}  // namespace mapacc
