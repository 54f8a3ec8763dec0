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

/// Whether a bias over this `share` of the units is worth telling: large beside the errors, and beyond
/// chance. One that needs no limits must at least not be that of a few units.
bool is_telling(const Figure& bias, double share, const ContinuousAssessment& result) {
  constexpr double kLeastOfRmse = 0.2;
  constexpr double kLeastShare = 0.02;
  if (!(std::abs(bias.value) > kLeastOfRmse * best_figures(result).rmse.value)) return false;
  if (bias.has_limits()) return bias.low > 0 || bias.high < 0;
  return share >= kLeastShare && (!result.map || result.map->design == Design::kCensus);
}

std::string bias_sentences(const ContinuousAssessment& result, doc::NumberFormat format) {
  const ContinuousFigures& figures = best_figures(result);
  const std::vector<RangeErrors>& ranges = figures.by_range;
  const std::string_view subject = result.map ? "It" : "In the sample, it";
  const auto size_of = [&](const Figure& bias) {
    return with_limits_text({magnitude_of(bias), format}, result.figure_options);
  };
  std::string text;
  const double common = is_telling(figures.bias, 1, result) ? figures.bias.value : 0;
  if (common != 0)
    text = fmt::format(" {} is too {} by {} on average.", subject, common > 0 ? "high" : "low",
                       size_of(figures.bias));
  for (const double sign : {-1, 1}) {
    const auto error = [&](std::size_t i) {
      // A range is not singled out for the bias that all have.
      const Figure& bias = ranges[i].bias;
      const Figure own{bias.value - common, bias.se, bias.low - common, bias.high - common};
      const bool told = sign * own.value > 0 && is_telling(own, ranges[i].share, result) &&
                        is_telling(bias, ranges[i].share, result);
      return told ? sign * bias.value : kUndefined;
    };
    const auto i = position_of_greatest(ranges.size(), error);
    if (!i || error(*i) < 0) continue;
    const RangeErrors& range = ranges[*i];
    const double mean = figures.reference_mean.value;
    const std::string_view values = range.low >= mean               ? "high"
                                    : range.high <= mean || *i == 0 ? "low"
                                                                    : "middling";
    text += fmt::format(" {} {} {} values: by {} on average where the reference is {:.14g} to {:.14g}.",
                        subject, sign < 0 ? "underestimates" : "overestimates", values, size_of(range.bias),
                        range.low, range.high);
  }
  return text.empty() ? " No range of values shows a bias that is both large and beyond doubt." : text;
}

}  // namespace

std::string finding_of(const ScoreAssessment& result) {
  const ScoreFigures& figures = best_figures(result);
  const auto auc = [&](std::size_t k) { return figures.per_class[k].auc.value; };
  const auto weakest = position_of_least(figures.per_class.size(), auc);
  if (!weakest) return "The reference does not tell how well the scores separate the classes.";
  const bool several = result.classes.size() > 1;
  std::string text =
      fmt::format("{} scores separate {} with {} AUC of {}, where 0.5 is chance and 1 is perfect.",
                  result.map ? "The" : "In the sample, the",
                  several ? "the classes" : "class " + result.classes[0].title() + " from the rest",
                  several ? "a mean" : "an",
                  with_limits_text({figures.macro_auc, doc::kCoefficient}, result.figure_options));
  if (result.classes.size() > 2 && auc(*weakest) < 1) {
    text += fmt::format(" Class {} has the lowest, {}.",
                        with_ties(result.classes[*weakest].title(), *weakest, figures.per_class.size(), auc),
                        format_number(auc(*weakest), doc::kCoefficient));
  }
  return text + reliability_sentence(result);
}

std::string finding_of(const ContinuousAssessment& result) {
  const ContinuousFigures& figures = best_figures(result);
  const doc::NumberFormat format = format_like(result.sample.rmse.value);
  return fmt::format("{} map has a root mean square error of {}, where the reference averages {}.{}",
                     result.map ? "The" : "In the sample, the",
                     with_limits_text({figures.rmse, format}, result.figure_options),
                     format_number(figures.reference_mean.value, format), bias_sentences(result, format));
}

}  // namespace mapacc
