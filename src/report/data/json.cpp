#include "mapacc/report/json.hpp"

#include <cmath>
#include <iterator>

#include <fmt/format.h>

#include "mapacc/report/batch.hpp"
#include "mapacc/report/change.hpp"
#include "mapacc/report/comparison.hpp"
#include "mapacc/report/sample_plan.hpp"
#include "mapacc/report/values.hpp"
#include "report/data/walk.hpp"

namespace mapacc {
namespace {

/// Raised when a key is removed or changes its meaning.
constexpr int kJsonSchema = 1;

/// Writes one object with a figure, a record or a matrix row on each line. A tree of the whole result would
/// hold a node for every cell of every matrix, and print a line for each.
class JsonWriter final : public ResultWriter {
 public:
  explicit JsonWriter(const TextSink& sink) : sink_(sink) {}

  void begin(Key key, Shape shape) override {
    start_member(key.tree);
    text_ += shape == Shape::kList ? '[' : '{';
    open_.push_back(shape);
    empty_ = true;
  }

  void end() override {
    const Shape shape = open_.back();
    open_.pop_back();
    if (!empty_ && shape != Shape::kRecord) start_line();
    text_ += shape == Shape::kList ? ']' : '}';
    empty_ = false;
  }

  /// An undefined value is NaN, which is written as null.
  void describe(std::string_view key, const Json& value) override {
    start_member(key);
    text_ += value.dump(-1, ' ', false, Json::error_handler_t::replace);
  }

  void add_number(Key key, const Json& number) override { describe(key.tree, number); }

  void add_figure(Key key, const Figure& figure) override {
    Json json{{"value", figure.value}};
    if (!std::isnan(figure.se)) json["se"] = figure.se;
    if (figure.has_limits()) {
      json["low"] = figure.low;
      json["high"] = figure.high;
    }
    describe(key.tree, json);
  }

  void add_matrix(std::string_view key, const ErrorMatrix& matrix) override {
    begin(key, Shape::kList);
    for (std::size_t i = 0; i < matrix.classes(); ++i) {
      start_member({});
      for (std::size_t j = 0; j < matrix.classes(); ++j) {
        text_ += j == 0 ? '[' : ',';
        const double cell = matrix(i, j);
        if (!std::isfinite(cell)) {
          text_ += "null";
        } else if (cell == 0) {
          text_ += '0';
        } else {
          fmt::format_to(std::back_inserter(text_), "{}", cell);  // Whole counts come out as integers.
        }
      }
      text_ += ']';
    }
    end();
  }

  void finish() {
    end();
    sink_(text_ += '\n');
  }

 private:
  void start_line() { text_.append("\n").append(2 * open_.size(), ' '); }

  void start_member(std::string_view key) {
    pass_on_if_long(text_, sink_);
    const bool own_line = open_.back() != Shape::kRecord;
    if (!empty_) text_ += ',';
    if (own_line) start_line();
    if (!key.empty()) text_.append("\"").append(key).append(own_line ? "\": " : "\":");
    empty_ = false;
  }

  const TextSink& sink_;
  std::string text_ = "{";
  std::vector<Shape> open_{Shape::kObject};
  bool empty_ = true;  ///< The innermost of them has no member yet.
};

std::string json_of(const auto& result) {
  return LongText([&](const TextSink& sink) { write_json(result, sink); })();
}

}  // namespace

template <class Result>
void write_json(const Result& result, const TextSink& sink) {
  JsonWriter out(sink);
  out.describe("schema", kJsonSchema);
  walk(out, result);
  out.finish();
}

template void write_json(const Assessment&, const TextSink&);
template void write_json(const MappedAreas&, const TextSink&);
template void write_json(const MapComparison&, const TextSink&);
template void write_json(const ChangeAssessment&, const TextSink&);
template void write_json(const SamplePlan&, const TextSink&);
template void write_json(const ScoreAssessment&, const TextSink&);
template void write_json(const ContinuousAssessment&, const TextSink&);
template void write_json(const MapResult&, const TextSink&);

std::string to_json(const Assessment& result) {
  return json_of(result);
}

std::string to_json(const MappedAreas& result) {
  return json_of(result);
}

std::string to_json(const MapComparison& result) {
  return json_of(result);
}

std::string to_json(const ChangeAssessment& result) {
  return json_of(result);
}

std::string to_json(const SamplePlan& plan) {
  return json_of(plan);
}

std::string to_json(const ScoreAssessment& result) {
  return json_of(result);
}

std::string to_json(const ContinuousAssessment& result) {
  return json_of(result);
}

std::string to_json(const MapResult& result) {
  return json_of(result);
}

void write_batch_json_piece(const LongText& map_json, bool first, const TextSink& sink) {
  std::string text = first ? "{\n  \"results\": [" : ",";
  bool starts_line = true;
  map_json([&](std::string_view piece) {
    while (!piece.empty()) {
      const std::size_t end = piece.find('\n');
      text.append(starts_line ? "\n    " : "").append(piece.substr(0, end));
      starts_line = end != std::string_view::npos;
      piece.remove_prefix(starts_line ? end + 1 : piece.size());
    }
    pass_on_if_long(text, sink);
  });
  sink(text);
}

std::string batch_json_end(const BatchSummary& summary) {
  return "\n  ]," + json_of(summary).substr(1);  // The first piece has opened the object.
}

}  // namespace mapacc
