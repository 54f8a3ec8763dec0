#include "report/sections/ranking.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include <fmt/format.h>

#include "mapacc/model/text.hpp"
#include "mapacc/report/secrets.hpp"
#include "report/sections/parts.hpp"
#include "report/sections/superlative.hpp"

namespace mapacc {
namespace {

struct RankedFigure {
  std::string_view words;
  doc::Number number;
};

RankedFigure ranked_figure(const MapComparison& result, std::size_t index) {
  const Accuracy& figures = best_figures(result.results[index].assessment);
  if (!result.paired) return {"a kappa", {figures.kappa, doc::kCoefficient}};
  if (result.pairs.front().criterion == Criterion::kMeanIou)
    return {"a mean IoU", {figures.macro_iou, doc::kPercent}};
  return {"an overall accuracy", {figures.overall_accuracy, doc::kPercent}};
}

bool is_real(const MapPair& pair) {
  return pair.verdict == Verdict::kFirstBetter || pair.verdict == Verdict::kSecondBetter;
}

MapPair reversed(MapPair pair) {
  const auto negate = [](auto&... figures) { ((figures = negated(figures)), ...); };
  std::swap(pair.first, pair.second);
  std::swap(pair.only_first_right, pair.only_second_right);
  negate(pair.differences.overall_accuracy, pair.differences.macro_iou, pair.kappa_difference);
  for (ClassDifference& own : pair.differences.per_class)
    negate(own.users_accuracy, own.producers_accuracy, own.iou);
  pair.z = -pair.z;
  if (is_real(pair))
    pair.verdict = pair.verdict == Verdict::kFirstBetter ? Verdict::kSecondBetter : Verdict::kFirstBetter;
  return pair;
}

}  // namespace

std::string compared_name(const MapComparison& result, std::size_t index) {
  const std::string& path = result.results[index].input;
  const bool ambiguous = std::ranges::any_of(result.results, [&](const ComparedMap& other) {
    return other.input != path && shown_file_name(other.input) == shown_file_name(path);
  });
  return ambiguous ? without_secrets(path) : shown_file_name(path);
}

std::string lead_words(const MapPair& pair) {
  constexpr std::array kWords{"real", "real", "unproven", "none", "untested"};
  return are_tied(pair.lead().value, 0) ? "none" : kWords[static_cast<std::size_t>(pair.verdict)];
}

Ranking::Ranking(const MapComparison& result) : result_(result), order_(result.results.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  if (order_.size() > 2) {
    std::ranges::sort(order_, {}, [&](std::size_t index) {
      const Figure figure = ranked_figure(result, index).number.figure;
      return std::tuple(!figure.defined(), figure.defined() ? -figure.value : 0, index);
    });
  }
  const auto rank = [&](std::size_t index) { return std::ranges::find(order_, index); };
  for (const MapPair& pair : result.pairs)
    pairs_.push_back(rank(pair.first) < rank(pair.second) ? pair : reversed(pair));
  std::ranges::sort(pairs_, {},
                    [&](const MapPair& pair) { return std::pair(rank(pair.first), rank(pair.second)); });
}

const MapPair& Ranking::pair_of(std::size_t rank, std::size_t lower_rank) const {
  return *std::ranges::find_if(pairs_, [&](const MapPair& pair) {
    return pair.first == order_[rank] && pair.second == order_[lower_rank];
  });
}

/// "3, 5 to 8".
std::string Ranking::ranks_behind(std::size_t rank) const {
  const auto behind = [&](std::size_t other) {
    return other > rank && other < order_.size() && pair_of(rank, other).verdict == Verdict::kFirstBetter;
  };
  std::string text;
  for (std::size_t other = rank + 1; other < order_.size(); ++other) {
    if (!behind(other) || (behind(other - 1) && behind(other + 1))) continue;
    text += fmt::format("{}{}", behind(other - 1) ? " to " : text.empty() ? "" : ", ", other + 1);
  }
  return text;
}

void Ranking::add_columns(doc::Table& table) const {
  table.columns.insert(table.columns.begin(), {"Rank"});
  table.columns.insert(table.columns.end(), {{"Lead over the next"}, {"Really ahead of ranks"}});
  for (std::size_t rank = 0; rank < order_.size(); ++rank) {
    std::vector<doc::Cell>& cells = table.rows[rank].cells;
    cells.emplace(cells.begin(), count_cell(rank + 1));
    cells.emplace_back(rank + 1 < order_.size() ? lead_words(pair_of(rank, rank + 1)) : "");
    cells.emplace_back(ranks_behind(rank));
  }
}

std::string Ranking::summary() const {
  const auto [words, number] = ranked_figure(result_, order_[0]);
  const bool of_maps = result_.results[0].assessment.map.has_value();
  const auto value = [&](std::size_t index) { return ranked_figure(result_, index).number.figure.value; };
  std::string text =
      fmt::format("{} ranks first{}, with {} of {}.",
                  with_ties(compared_name(result_, order_[0]), order_[0], order_.size(), value),
                  of_maps ? "" : " on this sample", words, format_number(number.figure.value, number.format));
  const auto tell = [&](Verdict verdict, fmt::format_string<std::string> sentence) {
    std::vector<std::string> names;
    for (std::size_t rank = 1; rank < order_.size(); ++rank) {
      if (pair_of(0, rank).verdict == verdict) names.push_back(compared_name(result_, order_[rank]));
    }
    if (!names.empty())
      text += fmt::format(
          sentence, names.size() + 1 == order_.size() ? std::string("all the others") : list_some(names, 5));
  };
  tell(Verdict::kEqual, " It is level with {}.");
  tell(Verdict::kFirstBetter, " Its lead over {} is real.");
  tell(Verdict::kUndecided,
       " The data do not tell whether it is better than {}. That does not make them equal: the limits of the "
       "differences show how large those may be.");
  tell(Verdict::kUntested, " Its lead over {} cannot be tested.");
  if (result_.paired && !of_maps)
    text += " The whole maps may rank otherwise, as it was not stated how the sample was chosen.";
  return text;
}

}  // namespace mapacc
