#include "mapacc/report/rows.hpp"

#include <functional>
#include <iterator>

#include <fmt/format.h>

#include "mapacc/model/text.hpp"
#include "mapacc/report/change.hpp"
#include "mapacc/report/comparison.hpp"
#include "report/data/walk.hpp"

namespace mapacc {
namespace {

using RowSink = std::function<void(const FigureRow&)>;

class RowWriter final : public ResultWriter {
 public:
  explicit RowWriter(RowSink sink) : sink_(std::move(sink)) {}

  void begin(Key key, Shape /*shape*/) override {
    open_.push_back(open_.back());
    if (!key.table.empty()) open_.back().key.append(key.table).append(".");
  }

  void end() override { open_.pop_back(); }

  void set_topic(const Topic& topic) override {
    FigureRow& shared = open_.back();
    if (!topic.input.empty()) shared.input = topic.input;
    if (!topic.zone.empty()) shared.zone = topic.zone;
    if (!topic.part.empty()) shared.part = topic.part;
    if (topic.of_class == nullptr) return;
    shared.class_label = topic.of_class->label;
    shared.class_name = topic.of_class->name;
  }

  void add_figure(Key key, const Figure& figure) override {
    if (!key.table.empty()) add_row(key.table, figure, "");
  }

  void add_number(Key key, const Json& number) override {
    if (!number.is_null()) add_figure(key, {number.get<double>()});
  }

  void add_cells(std::string_view key, std::span<const double> row,
                 std::span<const ClassInfo> columns) override {
    for (std::size_t j = 0; j < row.size(); ++j) {
      if (row[j] > 0) add_row(key, {row[j]}, columns[j].label);
    }
  }

 private:
  void add_row(std::string_view key, const Figure& figure, std::string_view reference_label) {
    row_ = open_.back();
    row_.key += key;
    row_.figure = figure;
    row_.reference_label = reference_label;
    sink_(row_);
  }

  RowSink sink_;
  std::vector<FigureRow> open_{1};  ///< For each open object or list, what its rows start with.
  FigureRow row_;                   ///< Kept for the memory of its strings.
};

void each_row(const auto& result, std::string_view input, const RowSink& sink) {
  RowWriter out(sink);
  out.set_topic({.input = input});
  walk(out, result);
}

void each_row(const auto& result, const RowSink& sink) {
  const NamedValues& inputs = result.provenance.inputs;
  each_row(result, inputs.empty() ? "" : inputs.front().second, sink);
}

void each_row(const MapResult& result, const RowSink& sink) {
  result.assessment ? each_row(result, result.name, sink)
                    : sink({.input = result.name, .error = result.error});
}

void each_row(const MapComparison& result, const RowSink& sink) {
  // The walk has the pairs before the maps.
  for (const bool pairs : {false, true}) {
    each_row(result, "", [&](const FigureRow& row) {
      if ((row.part == "difference") == pairs) sink(row);
    });
  }
}

void each_row(const ChangeAssessment& result, const RowSink& sink) {
  each_row(result, "", sink);
}

std::vector<FigureRow> rows_of(const auto& result) {
  std::vector<FigureRow> rows;
  each_row(result, [&](const FigureRow& row) { rows.push_back(row); });
  return rows;
}

void append_csv_line(const FigureRow& row, std::string& text) {
  const auto out = std::back_inserter(text);
  fmt::format_to(out, "{},{},{},{},{},{},{},", csv_text(row.input), csv_text(row.zone), row.part,
                 csv_text(row.class_label), csv_text(row.class_name), csv_text(row.reference_label), row.key);
  for (const double number : {row.figure.value, row.figure.se, row.figure.low, row.figure.high}) {
    if (std::isfinite(number)) fmt::format_to(out, "{}", number);
    text += ',';
  }
  text += csv_text(row.error) + '\n';
}

}  // namespace

std::vector<FigureRow> figure_rows(const Assessment& result) {
  return rows_of(result);
}

std::vector<FigureRow> figure_rows(const MappedAreas& result) {
  return rows_of(result);
}

std::vector<FigureRow> figure_rows(const SamplePlan& plan) {
  return rows_of(plan);
}

std::vector<FigureRow> figure_rows(const ScoreAssessment& result) {
  return rows_of(result);
}

std::vector<FigureRow> figure_rows(const ContinuousAssessment& result) {
  return rows_of(result);
}

std::vector<FigureRow> figure_rows(const MapResult& result) {
  return rows_of(result);
}

std::vector<FigureRow> figure_rows(const MapComparison& result) {
  return rows_of(result);
}

std::vector<FigureRow> figure_rows(const ChangeAssessment& result) {
  return rows_of(result);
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
  for (const FigureRow& row : rows) append_csv_line(row, text);
  return text;
}

template <class Result>
void write_csv_lines(const Result& result, const TextSink& sink) {
  std::string text;
  each_row(result, [&](const FigureRow& row) {
    append_csv_line(row, text);
    pass_on_if_long(text, sink);
  });
  sink(text);
}

template void write_csv_lines(const Assessment&, const TextSink&);
template void write_csv_lines(const MappedAreas&, const TextSink&);
template void write_csv_lines(const MapComparison&, const TextSink&);
template void write_csv_lines(const ChangeAssessment&, const TextSink&);
template void write_csv_lines(const SamplePlan&, const TextSink&);
template void write_csv_lines(const ScoreAssessment&, const TextSink&);
template void write_csv_lines(const ContinuousAssessment&, const TextSink&);
template void write_csv_lines(const MapResult&, const TextSink&);

}  // namespace mapacc
