#pragma once

#include <cmath>
#include <concepts>
#include <span>
#include <string_view>

#include <nlohmann/json.hpp>

#include "mapacc/model/batch.hpp"
#include "mapacc/model/change.hpp"
#include "mapacc/model/comparison.hpp"
#include "mapacc/model/continuous.hpp"
#include "mapacc/model/sample_plan.hpp"
#include "mapacc/model/scores.hpp"
#include "mapacc/report/long_text.hpp"

namespace mapacc {

using Json = nlohmann::ordered_json;

/// What a value is called in a tree, such as JSON, and in a tidy table, which joins nested keys by dots.
struct Key {
  Key(const std::convertible_to<std::string_view> auto& in_both) : tree(in_both), table(in_both) {}
  Key(std::string_view in_tree, std::string_view in_table) : tree(in_tree), table(in_table) {}

  std::string_view tree;   ///< Empty for an item of a list.
  std::string_view table;  ///< Where empty, a value has no row, and an object or list adds nothing to keys.
};

/// What figures are of. A tree shows that by nesting, and a table in columns.
struct Topic {
  std::string_view input, zone;
  std::string_view part;  ///< A literal, as rows keep the view.
  const ClassInfo* of_class = nullptr;
};

/// A record is an object that is small enough for one line.
enum class Shape { kList, kObject, kRecord };

/// Takes a result piece by piece, so that no format needs a copy of the whole.
class ResultWriter {
 public:
  virtual ~ResultWriter() = default;

  virtual void begin(Key key, Shape shape) = 0;
  virtual void end() = 0;
  virtual void add_figure(Key key, const Figure& figure) = 0;
  /// A figure that never has a standard error, or null where it does not apply.
  virtual void add_number(Key key, const Json& number) = 0;

  // For trees alone.
  virtual void describe(std::string_view /*key*/, const Json& /*value*/) {}
  virtual void add_matrix(std::string_view /*key*/, const ErrorMatrix& /*matrix*/) {}

  // For tables alone. A topic adds to that of the enclosing object, and lasts to the end of its own.
  virtual void set_topic(const Topic& /*topic*/) {}
  virtual void add_cells(std::string_view /*key*/, std::span<const double> /*row*/,
                         std::span<const ClassInfo> /*columns*/) {}
};

// Each gives the members of a result in the order of its JSON, which docs/json.md describes.
void walk(ResultWriter& out, const Assessment& result);
void walk(ResultWriter& out, const MappedAreas& result);
void walk(ResultWriter& out, const MapComparison& result);
void walk(ResultWriter& out, const ChangeAssessment& result);
void walk(ResultWriter& out, const SamplePlan& plan);
void walk(ResultWriter& out, const ScoreAssessment& result);
void walk(ResultWriter& out, const ContinuousAssessment& result);
void walk(ResultWriter& out, const MapResult& result);
void walk(ResultWriter& out, const InterpreterAgreement& agreement);
/// Without the maps, which are written as they come.
void walk(ResultWriter& out, const BatchSummary& summary);

/// Hands the text to the sink and empties it, once there is enough to be worth a write.
inline void pass_on_if_long(std::string& text, const TextSink& sink) {
  constexpr std::size_t kPieceBytes = 1 << 20;
  if (text.size() < kPieceBytes) return;
  sink(text);
  text.clear();
}

inline Json text_or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

inline Json number_or_null(double number) {
  return std::isnan(number) ? Json() : Json(number);
}

}  // namespace mapacc
