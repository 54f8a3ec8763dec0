#include <cmath>

#include <fmt/format.h>

#include "report/sections/findings.hpp"
#include "report/sections/parts.hpp"
#include "report/sections/superlative.hpp"

namespace mapacc {
namespace {

std::string reliability_sentence(const ScoreAssessment& result) {
  double promised = 0, kept = 0;
  for (const ReliabilityBin& bin : best_figures(result).reliability) {
    if (!(bin.share > 0)) continue;
    promised += bin.share * bin.mean_score;
    kept += bin.share * bin.observed.value;
  }
  if (!result.probabilities || promised == 0) return {};
  return fmt::format(" The {} averages {}, and comes true {} of the time.",
                     result.classes.size() > 1 ? "best score" : "score", percent_text(promised),
                     percent_text(kept));
}

/// Whether a range's bias is worth telling: large beside the errors, not that of a few units, and beyond
/// chance.
bool is_telling(const RangeErrors& range, const ContinuousFigures& whole) {
  constexpr double kLeastOfRmse = 0.2;
  constexpr double kLeastShare = 0.02;
  const Figure& bias = range.bias;
  if (!(std::abs(bias.value) > kLeastOfRmse * whole.rmse.value)) return false;
  if (bias.has_limits()) return bias.low > 0 || bias.high < 0;
  return range.share >= kLeastShare && !(std::abs(bias.value) <= 2 * bias.se);
}

std::string bias_sentences(const ContinuousFigures& figures, doc::NumberFormat format) {
  const std::vector<RangeErrors>& ranges = figures.by_range;
  std::string text;
  for (const double sign : {-1, 1}) {
    const auto error = [&](std::size_t i) {
      return is_telling(ranges[i], figures) ? sign * ranges[i].bias.value : kUndefined;
    };
    const auto i = position_of_greatest(ranges.size(), error);
    if (!i || error(*i) < 0) continue;
    const RangeErrors& range = ranges[*i];
    const double mean = figures.reference_mean.value;
    const std::string_view values = range.low >= mean               ? "high"
                                    : range.high <= mean || *i == 0 ? "low"
                                                                    : "middling";
    text += fmt::format(" It {} {} values: by {} on average where the reference is {:.14g} to {:.14g}.",
                        sign < 0 ? "underestimates" : "overestimates", values,
                        format_number(error(*i), format), range.low, range.high);
  }
  return text.empty() ? " No range of values shows a clear bias." : text;
}

}  // namespace

std::string finding_of(const ScoreAssessment& result) {
  const ScoreFigures& figures = best_figures(result);
  const auto auc = [&](std::size_t k) { return figures.per_class[k].auc.value; };
  const auto weakest = position_of_least(figures.per_class.size(), auc);
  if (!weakest) return "The reference does not tell how well the scores separate the classes.";
  const bool several = result.classes.size() > 1;
  std::string text =
      fmt::format("{} scores separate {} with {} AUC of {}{}, where 0.5 is chance and 1 is perfect.",
                  result.map ? "The" : "In the sample, the",
                  several ? "the classes" : "class " + result.classes[0].title() + " from the rest",
                  several ? "a mean" : "an", format_number(figures.macro_auc.value, doc::kCoefficient),
                  limits_remark({figures.macro_auc, doc::kCoefficient}, result.figure_options));
  if (result.classes.size() > 2 && auc(*weakest) < 1) {
    text += fmt::format(" Class {} has the lowest, {}.", result.classes[*weakest].title(),
                        format_number(auc(*weakest), doc::kCoefficient));
  }
  return text + reliability_sentence(result);
}

std::string finding_of(const ContinuousAssessment& result) {
  const ContinuousFigures& figures = best_figures(result);
  const doc::NumberFormat format = format_like(result.sample.rmse.value);
  return fmt::format("{} map has a root mean square error of {}{}, where the reference averages {}.{}",
                     result.map ? "The" : "In the sample, the", format_number(figures.rmse.value, format),
                     limits_remark({figures.rmse, format}, result.figure_options),
                     format_number(figures.reference_mean.value, format), bias_sentences(figures, format));
}

}  // namespace mapacc
