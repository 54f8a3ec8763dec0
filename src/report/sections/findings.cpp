#include "report/sections/findings.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include <fmt/format.h>

#include "mapacc/model/text.hpp"
#include "mapacc/report/secrets.hpp"
#include "report/sections/parts.hpp"
#include "report/sections/superlative.hpp"

namespace mapacc {
namespace {

std::string limits_remark(const doc::Number& number, const FigureOptions& options) {
  return number.figure.has_limits() ? fmt::format(" ({}: {})", limits_title(options), format_limits(number))
                                    : "";
}

std::string share_with_limits(const Figure& share, const FigureOptions& options) {
  return with_limits_text({share, doc::kPercent}, options);
}

std::string bound_words(const Assessment& result) {
  return std::ranges::count(result.warnings, "upper_bound", &Warning::code) > 0 ? "at most " : "";
}

/// "runs from 70% for a to 90% for b", or "is 70% for a". Empty where no value is defined.
std::string span_words(std::size_t count, const auto& value_at, const auto& text_at, const auto& name_at) {
  const auto low = position_of_least(count, value_at), high = position_of_greatest(count, value_at);
  if (!low || !high) return {};
  const auto end = [&](std::size_t i) {
    return fmt::format("{} for {}", text_at(i), with_ties(name_at(i), i, count, value_at));
  };
  return are_tied(value_at(*low), value_at(*high)) ? "is " + end(*low)
                                                   : fmt::format("runs from {} to {}", end(*low), end(*high));
}

std::string accuracy_sentence(const Assessment& result) {
  const Figure& overall = best_figures(result).overall_accuracy;
  if (!overall.defined()) return "The reference does not tell the map's accuracy.";
  const std::string share = bound_words(result) + percent_text(overall.value);
  const std::string limits = limits_remark({overall, doc::kPercent}, result.figure_options);
  if (!result.map) {
    return fmt::format(
        "The map agrees with {} of the reference sample. That need not be its accuracy on the ground, as it "
        "was not stated how the sample was chosen.",
        share);
  }
  if (priors_of(result.provenance) == PriorsFrom::kEqual)
    return fmt::format("If all classes were equally common, the map would be right {} of the time{}.", share,
                       limits);
  return fmt::format("The map is right on {} of the ground that was assessed{}.", share, limits);
}

std::string weakness_sentence(const Assessment& result) {
  const std::vector<ClassAccuracy>& classes = best_figures(result).per_class;
  const auto worse = [&](std::size_t k) {
    return std::fmin(classes[k].users_accuracy.value, classes[k].producers_accuracy.value);
  };
  const std::optional<std::size_t> k = position_of_least(classes.size(), worse);
  if (!k || are_tied(worse(*k), 1) || classes.size() < 2) return {};
  const bool missed = worse(*k) == classes[*k].producers_accuracy.value;
  const Figure& figure = missed ? classes[*k].producers_accuracy : classes[*k].users_accuracy;
  return fmt::format(" {} does worst with class {}: {} of {}.", result.map ? "The map" : "In the sample, it",
                     with_ties(result.classes[*k].title(), *k, classes.size(), worse),
                     bound_words(result) + share_with_limits(figure, result.figure_options),
                     missed ? "that class is found" : "what is mapped as that class really is");
}

/// Names the class whose mapped area lies furthest above its limits, and the one furthest below.
std::string area_bias_sentence(const Assessment& result) {
  constexpr double kLeastOfArea = 0.01;
  constexpr double kLeastOfGap = 10;
  if (!result.map || result.map->area.empty() || result.map->mapped_area.empty()) return {};
  const MapAccuracy& map = *result.map;
  // Ground that only one of the two areas counts is no error of the map's.
  const double gap = gap_between_totals(map);
  std::string text;
  for (const double sign : {1, -1}) {
    const auto excess = [&](std::size_t k) {
      const Figure& area = map.area[k];
      const double limit = map.design == Design::kCensus ? area.value : sign > 0 ? area.high : area.low;
      const double amount = sign * (map.mapped_area[k] - area.value);
      const bool large = amount > std::max(kLeastOfArea * area.value, kLeastOfGap * gap);
      return large && sign * (map.mapped_area[k] - limit) > gap ? amount : kUndefined;
    };
    const std::optional<std::size_t> k = position_of_greatest(map.area.size(), excess);
    if (!k) continue;
    text += fmt::format("{} {} the area of class {} by {}{}", text.empty() ? " It" : ", and",
                        sign > 0 ? "overestimates" : "underestimates", result.classes[*k].title(),
                        map.design == Design::kCensus ? "" : "about ", area_text(excess(*k), map.area_unit));
  }
  return text.empty() ? text : text + '.';
}

std::string zones_sentence(const Assessment& result) {
  const auto figure = [&](std::size_t zone) { return best_figures(result.zones[zone]).overall_accuracy; };
  const std::string span = span_words(
      result.zones.size(), [&](std::size_t zone) { return figure(zone).value; },
      [&](std::size_t zone) { return share_with_limits(figure(zone), result.figure_options); },
      [&](std::size_t zone) { return result.zones[zone].name; });
  return span.empty() ? span : " By zone, the figure " + span + '.';
}

std::string masks_sentences(const Assessment& result) {
  const Accuracy& figures = best_figures(result);
  std::string text = fmt::format("Over {} image{}, mean IoU is {}.", count_text(result.images.size()),
                                 result.images.size() == 1 ? "" : "s",
                                 share_with_limits(figures.macro_iou, result.figure_options));
  const auto iou = [&](std::size_t k) {
    return figures.per_class[k].averaged ? figures.per_class[k].iou.value : kUndefined;
  };
  if (const auto k = position_of_least(figures.per_class.size(), iou); k && iou(*k) < 1) {
    const auto image_iou = [&](std::size_t i) { return result.images[i].macro_iou; };
    text += fmt::format(
        " The weakest class is {}, with an IoU of {}, and the worst image is {}.",
        with_ties(result.classes[*k].title(), *k, figures.per_class.size(), iou),
        share_with_limits(figures.per_class[*k].iou, result.figure_options),
        with_ties(without_secrets(result.images.front().name), 0, result.images.size(), image_iou));
  }
  return text;
}

std::string estimated_areas_sentence(const Assessment& result) {
  const std::vector<ClassAccuracy>& classes = best_figures(result).per_class;
  const auto share = [&](std::size_t k) { return classes[k].area_share.value; };
  const auto k = position_of_greatest(classes.size(), share);
  if (!k) return {};
  return fmt::format("The commonest class is {}, with {} of the {}. There is no map to assess.",
                     with_ties(result.classes[*k].title(), *k, classes.size(), share),
                     share_with_limits(classes[*k].area_share, result.figure_options),
                     result.map ? "ground" : "sample");
}

std::string gates_sentence(const Assessment& result) {
  if (result.gates.empty()) return {};
  const auto missed = std::ranges::count(result.gates, false, &GateVerdict::met);
  return missed == 0 ? " Every gate is met."
                     : fmt::format(" Gates missed: {} of {}.", missed, result.gates.size());
}

}  // namespace

std::string with_limits_text(const doc::Number& number, const FigureOptions& options) {
  return format_number(number.figure.value, number.format) + limits_remark(number, options);
}

Figure magnitude_of(const Figure& difference) {
  return difference.value > 0 ? difference : negated(difference);
}

std::string area_text(double area, std::string_view unit) {
  const bool named = unit != "given" && unit != "weights";
  return fmt::format(fmt::runtime(named ? "{} {}" : "{} (in {})"),
                     format_number(area, unit == "pixel" ? doc::kCount : format_like(area)),
                     area_unit_title(unit));
}

double gap_between_totals(const MapAccuracy& map) {
  if (map.area.empty() || map.mapped_area.empty()) return 0;
  double gap = std::accumulate(map.mapped_area.begin(), map.mapped_area.end(), 0.0);
  for (const Figure& area : map.area) gap -= area.value;
  return std::abs(gap);
}

std::string_view priors_caveat(const Provenance& provenance) {
  switch (priors_of(provenance)) {
    case PriorsFrom::kEqual:
      return " All this supposes that the classes are equally common, which on the ground they need not be.";
    case PriorsFrom::kPairs:
      return " All this rests on the true class shares that were given.";
    case PriorsFrom::kMap:
      return " All this rests on true class shares that were estimated from the map.";
    case PriorsFrom::kNowhere:
      break;
  }
  return {};
}

std::string finding_of(const Assessment& result) {
  if (!result.has_map) return estimated_areas_sentence(result);
  if (!result.images.empty()) return masks_sentences(result) + gates_sentence(result);
  return accuracy_sentence(result) + zones_sentence(result) + weakness_sentence(result) +
         area_bias_sentence(result) + gates_sentence(result);
}

std::string finding_of(const MappedAreas& result) {
  double total = 0;
  for (const ClassArea& entry : result.per_class) total += entry.area;
  const auto area = [&](std::size_t k) { return result.per_class[k].area; };
  const auto k = position_of_greatest(result.per_class.size(), area);
  if (!k) return "The map shows no class.";
  return fmt::format(
      "The classes that were counted cover {}. The largest is {}, with {} of that. These are areas as "
      "mapped, not "
      "corrected for errors.",
      area_text(total, result.area_unit),
      with_ties(result.classes[*k].title(), *k, result.per_class.size(), area),
      percent_text(result.per_class[*k].area / total));
}

std::string finding_of(const BatchSummary& summary) {
  const std::vector<BatchLine>& lines = summary.lines;
  const auto of_map = [](const BatchLine& line) { return line.figures.map_accuracy.defined(); };
  const bool whole = std::ranges::any_of(lines, of_map);
  const auto accuracy = [&](std::size_t i) {
    return (whole ? lines[i].figures.map_accuracy : lines[i].figures.sample_accuracy).value;
  };
  const std::string span = span_words(
      lines.size(), accuracy, [&](std::size_t i) { return percent_text(accuracy(i)); },
      [&](std::size_t i) { return without_secrets(lines[i].name); });
  std::string text =
      span.empty() ? "No map could be assessed."
      : whole      ? "The accuracy of the whole map " + span + '.'
                   : "Agreement with the reference sample, which need not be a map's accuracy, " + span + '.';
  const auto tell = [&](std::string_view what, auto holds) {
    if (const auto count = std::ranges::count_if(lines, holds); count > 0)
      text += fmt::format(" Maps {}: {} of {}.", what, count, lines.size());
  };
  tell("that failed", [](const BatchLine& line) { return !line.error.empty(); });
  tell("that missed a gate", [](const BatchLine& line) { return !line.misses.empty(); });
  tell("with figures for the sample only",
       [&](const BatchLine& line) { return whole && line.error.empty() && !of_map(line); });
  if (priors_of(summary.provenance) == PriorsFrom::kNowhere)
    tell("whose figures rest on priors of their own", [](const BatchLine& line) { return line.by_priors; });
  return text;
}

std::string finding_of(const SamplePlan& plan) {
  const std::string points = count_text(plan.size) + " points";
  if (plan.classes.empty())
    return fmt::format("The sample has {}. How precise it is will show once they are measured.", points);
  std::string text = fmt::format(
      "If the map is as accurate as expected, {} will tell its overall accuracy to within about {} "
      "percentage points (two standard errors).",
      points, doc::format_number(200 * plan.overall_accuracy.se, {doc::Scale::kAmount, 1}));
  const auto doubt = [&](std::size_t k) {
    const Figure& area = plan.per_class[k].area;
    return area.value > 0 ? 2 * area.se / area.value : kUndefined;
  };
  if (const auto k = position_of_greatest(plan.per_class.size(), doubt); k && doubt(*k) > 0) {
    text += fmt::format(" The least certain area will be that of class {}, to within about {} of itself.",
                        plan.classes[*k].title(), doc::format_number(doubt(*k), {doc::Scale::kShare, 0}));
  }
  return text;
}

std::string finding_of(const ChangeAssessment& result) {
  constexpr std::size_t kMostTold = 3;
  const PeriodAssessment& period = result.periods.back();
  const Assessment& change = period.change;
  std::vector<std::size_t> changed;
  std::vector<std::string> undecided;
  for (std::size_t k = 0; k < period.per_class.size(); ++k) {
    const Trend trend = period.per_class[k].trend;
    if (trend == Trend::kGrew || trend == Trend::kShrank) changed.push_back(k);
    if (trend == Trend::kUndecided) undecided.push_back(period.classes[k].title());
  }
  std::ranges::sort(changed, {}, [&](std::size_t k) {
    return std::pair(-std::abs(period.per_class[k].net_change.value), k);
  });
  std::string text;
  for (const std::size_t k : std::span(changed).first(std::min(changed.size(), kMostTold))) {
    const Figure& net = period.per_class[k].net_change;
    const Figure size = magnitude_of(net);
    text += fmt::format("Class {} {} by {}{}. ", period.classes[k].title(), net.value > 0 ? "grew" : "shrank",
                        area_text(size.value, change.map->area_unit),
                        limits_remark({size, format_like(size.value)}, change.figure_options));
  }
  if (changed.size() > kMostTold)
    text += fmt::format("Classes that changed by less: {}. ", changed.size() - kMostTold);
  if (!undecided.empty())
    text +=
        fmt::format("The sample cannot tell growth from loss for {}. ", list_some(undecided, kMostTold + 1));
  const Figure& real = best_figures(change).per_class[kChange].users_accuracy;
  if (!real.defined()) return text + "No reference lies where the maps show change.";
  return text +
         fmt::format(
             "Of the mapped change{}, {} is real.{}", change.map ? "" : " in the sample",
             share_with_limits(real, change.figure_options),
             change.map
                 ? ""
                 : " It was not stated how the sample was chosen, so it does not tell which classes grew.");
}

}  // namespace mapacc
