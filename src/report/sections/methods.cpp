#include "report/sections/methods.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "report/sections/parts.hpp"
#include "report/sections/variants.hpp"

namespace mapacc {
namespace {

/// In the order of a list of references.
enum class Paper { kFayKim, kOlofsson, kPontiusMillones, kRichards, kStehman };

struct Citation {
  std::string_view in_text, in_full;
};

constexpr auto kCitations = std::to_array<Citation>({
    {"Fay and Kim 2017",
     "Fay, M. P. and Kim, S. (2017). Confidence intervals for directly standardized rates using mid-p gamma "
     "intervals. Biometrical Journal 59, 377-387."},
    {"Olofsson et al. 2014",
     "Olofsson, P., Foody, G. M., Herold, M., Stehman, S. V., Woodcock, C. E. and Wulder, M. A. (2014). Good "
     "practices for estimating area and assessing accuracy of land change. Remote Sensing of Environment "
     "148, 42-57."},
    {"Pontius and Millones 2011",
     "Pontius, R. G. and Millones, M. (2011). Death to Kappa: birth of quantity disagreement and allocation "
     "disagreement for accuracy assessment. International Journal of Remote Sensing 32, 4407-4429."},
    {"Richards 1996",
     "Richards, J. A. (1996). Classifier performance and map accuracy. Remote Sensing of Environment 57, "
     "161-166."},
    {"Stehman 2014",
     "Stehman, S. V. (2014). Estimating area and map accuracy for stratified random sampling when the strata "
     "are different from the map classes. International Journal of Remote Sensing 35, 4923-4939."},
});

class Methods {
 public:
  void add(std::string_view sentence) { text_ += fmt::format("{}{}", text_.empty() ? "" : " ", sentence); }

  /// "Stehman 2014". Puts the paper among the references.
  std::string_view cite(Paper paper) {
    cited_.insert(paper);
    return kCitations[static_cast<std::size_t>(paper)].in_text;
  }

  [[nodiscard]] doc::Section section() const {
    doc::Section section{std::string(kMethodsTitle), {doc::Paragraph{text_}}};
    doc::List references;
    for (const Paper paper : cited_)
      references.items.emplace_back(kCitations[static_cast<std::size_t>(paper)].in_full);
    if (!cited_.empty()) section.blocks.emplace_back(std::move(references));
    return section;
  }

 private:
  std::string text_;
  std::set<Paper> cited_;
};

bool has_equal_priors(const Assessment& result) {
  return priors_of(result.provenance) == PriorsFrom::kEqual;
}

std::string feature_words(const ReferenceAccount& account, UnitKind unit) {
  if (account.images > 0)
    return fmt::format("labelled pixels, pooled from {} images", count_text(account.images));
  if (account.is_raster) return "pixels of a reference raster";
  if (unit == UnitKind::kPixels) return "reference features, which were counted by pixel";
  if (unit == UnitKind::kPlots) return "reference plots, each of which was counted once";
  return unit == UnitKind::kPoints ? "reference points" : "reference units";
}

/// Told from the figures, as a sample can bring along strata that are the classes of another map.
bool is_stratified_by_map(const Assessment& result) {
  const MapAccuracy& map = *result.map;
  const std::vector<double> units = result.sample.matrix.map_totals();
  return std::ranges::all_of(map.strata, [&](const StratumSummary& stratum) {
    const auto found = std::ranges::find(result.classes, stratum.name, &ClassInfo::title);
    const auto i = static_cast<std::size_t>(found - result.classes.begin());
    return found != result.classes.end() && units[i] == stratum.units &&
           std::abs(map.per_class[i].mapped_share.value - stratum.weight) < 1e-9;
  });
}

void add_class_handling(Methods& methods, const Provenance& provenance) {
  const auto has = [&](std::string_view option) { return !named_value(provenance.options, option).empty(); };
  if (has("background")) {
    methods.add(fmt::format("Ground without a reference label was taken to be of class {}.",
                            named_value(provenance.options, "background")));
  }
  if (has("recode-map") || has("recode-reference"))
    methods.add("Classes were recoded before the comparison.");
  if (has("ignore")) {
    methods.add(fmt::format("Ground of these classes was left out of the population: {}.",
                            named_value(provenance.options, "ignore")));
  }
  if (has("average-without")) {
    methods.add(
        fmt::format("These classes were kept in the error matrix but left out of averages over classes: {}.",
                    named_value(provenance.options, "average-without")));
  }
  if (has("shares") || has("map-shares"))
    methods.add("Units were counted in parts, by their shares of the classes.");
  if (has("interpreter-field"))
    methods.add("A point with several interpreters took the label of their majority; ties were left out.");
  if (has("cluster-field"))
    methods.add(fmt::format("Units with the same {} were treated as one cluster.",
                            named_value(provenance.options, "cluster-field")));
  if (has("weight-field"))
    methods.add(
        fmt::format("Each unit was weighted by its {}.", named_value(provenance.options, "weight-field")));
  if (has("aoi")) methods.add("The assessment was confined to an area of interest.");
  if (has("training"))
    methods.add(fmt::format("Reference features {} were left out.", training_reach(provenance)));
  if (has("alternate-field") || has("window")) methods.add(lenient_rule(provenance));
}

/// Tells what was compared with what, by which program.
void add_inputs(Methods& methods, const Provenance& provenance,
                const std::optional<ReferenceAccount>& account, UnitKind unit) {
  const std::string program = "mapacc " + named_value(provenance.versions, "mapacc");
  if (!account) {
    methods.add(fmt::format("Accuracy was assessed with {} from an error matrix.", program));
  } else {
    methods.add(fmt::format("Accuracy was assessed with {} against {} {}.", program,
                            count_text(account->used), feature_words(*account, unit)));
    if (const std::uint64_t left = account->features - account->used; left > 0)
      methods.add(fmt::format("A further {} {} excluded.", count_text(left), left == 1 ? "was" : "were"));
  }
  add_class_handling(methods, provenance);
}

/// Tells how the sample was weighted. The strata are taken for others than the map's classes, unless
/// `by_map`.
void add_design(Methods& methods, const auto& map, PriorsFrom priors, bool by_map = false) {
  if (!map) {
    methods.add(
        "No sampling design was given, so the figures describe the reference data, and are not estimates for "
        "the whole map.");
  } else if (priors == PriorsFrom::kEqual) {
    methods.add(fmt::format(
        "The reference was reweighted by Bayes' rule ({}) so that each class counted alike. The figures are "
        "those that the map would have if all classes were equally common.",
        methods.cite(Paper::kRichards)));
  } else if (map->design == Design::kPriors) {
    methods.add(fmt::format(
        "As the reference was chosen class by class, each class was reweighted by Bayes' rule to "
        "its true share of the ground ({}), {}.",
        methods.cite(Paper::kRichards),
        priors == PriorsFrom::kMap ? "which was solved for from the mapped areas" : "which was given"));
  } else if (map->design == Design::kStratified) {
    methods.add(fmt::format(
        "The reference was a stratified random sample{}, and each stratum was weighted by its size ({}).",
        by_map ? " with the map's classes as strata" : "",
        methods.cite(by_map ? Paper::kOlofsson : Paper::kStehman)));
  } else if (map->design == Design::kPostStratified) {
    methods.add(fmt::format("The reference was a simple random sample, and was post-stratified{} ({}).",
                            by_map ? " by the map's classes" : "", methods.cite(Paper::kOlofsson)));
  } else if (map->design == Design::kWeighted) {
    methods.add(
        "The reference was a probability sample with unequal chances, and its variance was taken as with "
        "replacement.");
  } else if (map->design == Design::kRandom) {
    methods.add(fmt::format(
        "The reference was treated as a simple random sample, with equal weight on every unit ({}).",
        methods.cite(Paper::kOlofsson)));
  } else {
    methods.add(
        "The reference was treated as a census, weighted by ground area, so the figures have no sampling "
        "error.");
  }
}

Methods opening_methods(const auto& result, bool stratified_by_map = false) {
  Methods methods;
  add_inputs(methods, result.provenance, result.reference, result.unit);
  add_design(methods, result.map, priors_of(result.provenance), stratified_by_map);
  return methods;
}

/// For scores and continuous maps. `extra_unit` says where that lies.
void add_value_limits(Methods& methods, const auto& result, std::string_view extra_unit) {
  if (!result.map || result.map->design == Design::kCensus) return;
  const FigureOptions& options = result.figure_options;
  methods.add(fmt::format(
      "The {:.10g}% confidence limits {}.", 100 * options.confidence,
      options.interval == IntervalMethod::kWald
          ? "are Wald limits, from linearised standard errors"
          : fmt::format("allow for the skew of each estimate, and for one more unit than the sample held, {}",
                        extra_unit)));
}

void add_limits(Methods& methods, const Assessment& result) {
  const FigureOptions& options = result.figure_options;
  const std::string limits = fmt::format("The {:.10g}% confidence limits", 100 * options.confidence);
  if (options.interval == IntervalMethod::kWald) {
    methods.add(limits +
                " are Wald limits: the estimate plus or minus a normal quantile times its standard error.");
  } else {
    methods.add(
        fmt::format("{} allow for the skew of each estimate, and for one more unit where it would matter "
                    "most, in the manner of mid-p gamma limits ({}).",
                    limits, methods.cite(Paper::kFayKim)));
  }
  if (!result.map->area.empty())
    methods.add("The margin of an area is a normal quantile times its standard error.");
  if (result.map->design == Design::kPriors && !has_equal_priors(result)) {
    methods.add(result.map->priors_estimated ? "They include the uncertainty of the estimated class shares."
                                             : "They take the class shares as exact.");
  }
  if (result.unit == UnitKind::kPixels && result.reference && !result.reference->is_raster)
    methods.add("The pixels of a polygon were treated as one cluster, not as independent units.");
  if (!result.images.empty())
    methods.add("The pixels of an image were treated as one cluster, not as independent units.");
}

/// The class whose share of the sample does most to move the figure; empty where classes do not explain it.
std::string class_behind(const Assessment& result, double difference) {
  const bool by_reference = result.map->design == Design::kPriors;
  const auto share = by_reference ? &ClassAccuracy::area_share : &ClassAccuracy::mapped_share;
  const auto accuracy = by_reference ? &ClassAccuracy::producers_accuracy : &ClassAccuracy::users_accuracy;
  std::size_t leading = 0;
  double largest = 0;
  double explained = 0;
  for (std::size_t i = 0; i < result.classes.size(); ++i) {
    const ClassAccuracy& sample = result.sample.per_class[i];
    const double part = ((result.map->per_class[i].*share).value - (sample.*share).value) *
                        ((sample.*accuracy).value - result.sample.overall_accuracy.value) / difference;
    if (std::isnan(part)) continue;
    explained += part;
    if (part > largest) leading = i;
    largest = std::max(largest, part);
  }
  if (explained < 0.5) return {};
  const ClassAccuracy& sample = result.sample.per_class[leading];
  const std::string_view whole = has_equal_priors(result) ? "weight" : by_reference ? "ground" : "map";
  return fmt::format(": for one, class {}, with a {} accuracy of {}, is {} of the {} but {} of the sample",
                     result.classes[leading].title(), by_reference ? "producer's" : "user's",
                     percent_text((sample.*accuracy).value),
                     percent_text((result.map->per_class[leading].*share).value), whole,
                     percent_text((sample.*share).value));
}

}  // namespace

doc::Section methods_section(const Assessment& result) {
  const auto& map = result.map;
  Methods methods = opening_methods(result, map && result.has_map && is_stratified_by_map(result));
  if (!result.has_map) {
    add_limits(methods, result);
    return methods.section();
  }
  if (map && map->design != Design::kCensus) {
    methods.add(
        fmt::format("Overall, user's and producer's accuracy{} were estimated from the error matrix {}.",
                    map->area.empty() ? "" : " and class areas",
                    has_equal_priors(result) ? "with those weights" : "in shares of area"));
    add_limits(methods, result);
  }
  if (!result.images.empty())
    methods.add(
        "Mean IoU is the mean over classes of their intersection over union in the pooled error matrix.");
  methods.add(fmt::format("Disagreement was split into quantity and allocation ({}).",
                          methods.cite(Paper::kPontiusMillones)));
  return methods.section();
}

doc::Section methods_section(const ScoreAssessment& result) {
  Methods methods = opening_methods(result);
  methods.add(
      "Each class was set against all others for its ROC curve, the area under it (AUC) and its thresholds.");
  add_value_limits(
      methods, result,
      "placed where it would move the figure most or, for the AUC and average precision, half as far");
  return methods.section();
}

doc::Section methods_section(const ContinuousAssessment& result) {
  Methods methods = opening_methods(result);
  methods.add("An error is the map's value minus the reference's.");
  add_value_limits(methods, result,
                   "as far out as any that was seen or, for the whole map, beyond the range of the sampled "
                   "reference values");
  return methods.section();
}

doc::Section methods_section(const MapComparison& result, std::string_view test_sentences) {
  const Assessment& any = result.results.front().assessment;
  Methods methods;
  add_inputs(methods, result.provenance, any.reference, any.unit);
  methods.add("The maps were judged on the same units.");
  add_design(methods, any.map, priors_of(result.provenance));
  methods.add(test_sentences);
  return methods.section();
}

doc::Section methods_section(const ChangeAssessment& result) {
  const Assessment& change = result.periods.back().change;
  Methods methods;
  add_inputs(methods, result.provenance, change.reference, change.unit);
  add_design(methods, change.map, PriorsFrom::kNowhere);
  if (!change.map || change.map->design == Design::kCensus) return methods.section();
  methods.add(
      "Gain, loss and net change were estimated from the units that have a reference class at both dates, so "
      "the limits of net change allow for what the two dates share.");
  add_limits(methods, change);
  return methods.section();
}

std::string_view design_sentence(Design design, PriorsFrom priors) {
  switch (design) {
    case Design::kPriors:
      if (priors == PriorsFrom::kEqual)
        return "Whole map: the sample reweighted as if all classes were equally common (Bayes), which they "
               "need not be.";
      return priors == PriorsFrom::kMap
                 ? "Whole map: the sample reweighted by true class shares that were estimated from the map "
                   "(Bayes)."
                 : "Whole map: the sample reweighted by the given true class shares (Bayes).";
    case Design::kRandom:
      return "Whole map: estimated from a simple random or systematic sample.";
    case Design::kStratified:
      return "Whole map: the sample reweighted by the size of each stratum.";
    case Design::kPostStratified:
      return "Whole map: a random sample, reweighted by the size of each stratum that was laid over it.";
    case Design::kWeighted:
      return "Whole map: the sample reweighted by the weight of each unit.";
    case Design::kCensus:
      return "Whole map: a census, weighted by ground area, so there is no sampling error.";
  }
  return {};
}

std::string difference_sentence(const Assessment& result) {
  const Design design = result.map->design;
  const double difference = result.map->overall_accuracy.value - result.sample.overall_accuracy.value;
  if (!(std::abs(difference) >= 0.0005)) {
    if (design == Design::kRandom)
      return "Map and sample agree, because every place had the same chance to be sampled.";
    return design == Design::kCensus ? "Map and sample agree, because all of the ground was counted."
                                     : "Here the weights hardly change the overall accuracy.";
  }
  const std::string opening =
      fmt::format("The {} accuracy is {} than the sample's because",
                  has_equal_priors(result) ? "reweighted" : "map's", difference > 0 ? "higher" : "lower");
  if (design == Design::kCensus) return opening + " pixels differ in ground area.";
  if (design == Design::kWeighted) return opening + " its units differ in weight.";
  const std::string example = class_behind(result, difference);
  return fmt::format("{} the sample does not hold the {} in {} proportions{}.", opening,
                     example.empty() ? "strata" : "classes",
                     has_equal_priors(result) ? "equal" : "their real", example);
}

}  // namespace mapacc
