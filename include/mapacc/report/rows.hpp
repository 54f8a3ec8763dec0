#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mapacc/model/batch.hpp"
#include "mapacc/model/continuous.hpp"
#include "mapacc/model/sample_plan.hpp"
#include "mapacc/model/scores.hpp"
#include "mapacc/report/long_text.hpp"

namespace mapacc {

/// One figure of a result, as a row of a tidy table. Text is raw.
struct FigureRow {
  std::string input, zone;
  std::string_view part;  ///< "sample", "map", "difference", "change" or "plan".
  std::string class_label, class_name;
  std::string reference_label;  ///< The column, for a cell of a matrix.
  std::string key;              ///< As in JSON, with dots between nested keys.
  Figure figure;
  std::string error;
};

/// Every figure, and the cells of the matrices that are not 0. A map that failed has one row, with its error.
std::vector<FigureRow> figure_rows(const Assessment& result);
std::vector<FigureRow> figure_rows(const MappedAreas& result);
std::vector<FigureRow> figure_rows(const MapResult& result);
std::vector<FigureRow> figure_rows(const SamplePlan& plan);
/// Without curves, the matrices of thresholds, and the scatter.
std::vector<FigureRow> figure_rows(const ScoreAssessment& result);
std::vector<FigureRow> figure_rows(const ContinuousAssessment& result);

inline constexpr std::string_view kCsvHeader =
    "input,zone,part,class,class_name,reference_class,figure,value,se,low,high,error\n";

/// The lines below kCsvHeader.
std::string csv_lines(std::span<const FigureRow> rows);

/// The same in pieces, for any result that has figure_rows().
template <class Result>
void write_csv_lines(const Result& result, const TextSink& sink);

/// A cell of text, quoted as needed, and after an apostrophe where a spreadsheet would take it for a formula.
std::string csv_text(std::string_view text);

}  // namespace mapacc
