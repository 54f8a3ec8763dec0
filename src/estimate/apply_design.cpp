#include "estimate/apply_design.hpp"

#include <fmt/ranges.h>

#include "design/lenient.hpp"
#include "design/plot_weights.hpp"
#include "design/post_strata.hpp"
#include "design/settle.hpp"
#include "design/shares.hpp"
#include "doubts/doubts.hpp"
#include "mapacc/model/names.hpp"
#include "tally/unused_codes.hpp"
#include "tally/votes.hpp"

namespace mapacc {
namespace {

void require_usable_unit(const Tally& tally, const SamplingUnits& units) {
  const auto usable = [](const Outcome& outcome) { return !outcome.excluded && outcome.count() > 0; };
  // Background alone says that the polygons missed the map, not that the map is all background.
  const ReferenceAccount& account = units.account;
  if (std::ranges::any_of(units.outcomes, usable) &&
      (account.used > 0 || tally.reference.kind == ReferenceKind::kMatrix))
    return;
  if (tally.reference.kind == ReferenceKind::kMatrix)
    fail("{}: the matrix counts nothing, outside ignored classes. Check its numbers.", tally.reference.name);
  std::vector<std::string> reasons;
  for (const auto& [reason, count] : account.excluded) {
    std::string words(name_of(reason));
    std::ranges::replace(words, '_', ' ');
    reasons.push_back(fmt::format("{} {}", count, words));
  }
  std::string message =
      reasons.empty()
          ? fmt::format("{}: has nothing to compare with the map.", tally.reference.name)
          : fmt::format("{}: none of its {} {} is usable ({}).", tally.reference.name, account.features,
                        account.is_raster ? "labelled pixels" : "features", fmt::join(reasons, ", "));
  if (reasons.empty() && account.is_raster)
    message += " If its nodata value is a class, give <<reference-nodata>> none.";
  if (account.excluded.contains(Exclusion::kLine))
    message += " Lines hold no pixels: buffer them to polygons, or place points along them.";
  if (account.excluded.contains(Exclusion::kUnlabelled))
    message += fmt::format(" Check that field {} is the right one.", account.field);
  if (account.excluded.contains(Exclusion::kNoStratum)) message += " Check <<strata>> or <<stratum-field>>.";
  if (account.excluded.contains(Exclusion::kFiltered)) message += " Check <<where>>.";
  if (account.excluded.contains(Exclusion::kMapNodata) && units.kind != UnitKind::kRows) {
    message += " If the map's nodata value is a class, give <<map-nodata>> none.";
  }
  if (account.excluded.contains(Exclusion::kTraining))
    message +=
        " What a map was trained on cannot test it: collect other reference data, or check <<training>> and "
        "<<training-distance>>.";
  if (account.excluded.contains(Exclusion::kOutsideAoi)) message += " Check <<aoi>>.";
  const bool may_be_misplaced = reasons.empty() || account.excluded.contains(Exclusion::kOutsideMap) ||
                                account.excluded.contains(Exclusion::kMapNodata);
  throw Error(tally.whereabouts.empty() || !may_be_misplaced ? message : message + " " + tally.whereabouts);
}

/// A sentence for an error that comes of too few units, where this may be why.
std::string training_remark(const AssessedSample& sample) {
  const auto& excluded = sample.units.account.excluded;
  if (!excluded.contains(Exclusion::kTraining)) return {};
  return fmt::format(" <<training>> has left out {} of its features.", excluded.at(Exclusion::kTraining));
}

void require_sizes(const AssessedSample& sample, const std::vector<double>& used) {
  const bool priors = sample.design == Design::kPriors;
  std::vector<std::string> names;
  double total = 0;
  for (std::size_t id = 0; id < used.size(); ++id) {
    const PlannedStratum& stratum = sample.strata.all[id];
    total += stratum.size.value_or(0);
    if (used[id] > 0 && (!stratum.size || (*stratum.size == 0 && !priors))) names.push_back(stratum.name);
  }
  if (names.empty() && total > 0) return;
  if (names.empty()) throw Error("<<priors>>: all priors are 0. Give each class its share of the ground.");
  if (priors) {
    fail(
        "<<priors>>: there is no prior for class {}, which {} has. Add its share of the ground, or leave the "
        "class out with <<ignore>>.",
        list_some(names), sample.tally.reference.name);
  }
  fail(
      "<<strata-sizes>>: there is no size for stratum {}, which has units in {}. Add its area, leave the "
      "class out with <<ignore>> or, if the sample was drawn within merged strata, say so with "
      "<<recode-strata>>.",
      list_some(names), sample.tally.reference.name);
}

void require_units(const AssessedSample& sample, const std::vector<double>& counted) {
  double total = 0;
  for (const PlannedStratum& stratum : sample.strata.all)
    total += stratum.ignored ? 0 : stratum.size.value_or(0);
  std::vector<std::string> names;
  for (std::size_t id = 0; id < counted.size(); ++id) {
    const PlannedStratum& stratum = sample.strata.all[id];
    if (counted[id] > 0 || stratum.ignored || stratum.size.value_or(0) == 0) continue;
    names.push_back(fmt::format("{} ({:.3g}% of the area)", stratum.name, 100 * *stratum.size / total));
  }
  if (names.empty()) return;
  if (sample.design == Design::kPriors) {
    fail(
        "<<priors>>: class {} has a prior, but {} has no usable reference data for it, so its accuracy is "
        "unknown. Add reference data, set the prior to 0, or leave the class out with <<ignore>>.{}",
        list_some(names), sample.tally.reference.name, training_remark(sample));
  }
  fail(
      "{}: has no usable unit in stratum {}, so nothing is known of that ground. Label units there, {}, or, "
      "if the sample was drawn within merged strata, say so with <<recode-strata>>.{}",
      sample.tally.reference.name, list_some(names),
      sample.strata.from == Strata::From::kMap ? "leave the class out with <<ignore>>"
                                               : "take that ground out of the strata or of <<aoi>>",
      training_remark(sample));
}

/// Estimated priors would give a class without reference no area at all, and be sure of it.
void require_reference_of_mapped(const AssessedSample& sample) {
  const Tally& tally = sample.tally;
  const ClassTable& classes = sample.classes;

  std::vector<bool> lacking(classes.size());
  for (const Outcome& outcome : sample.units.outcomes) {
    if (!outcome.excluded) lacking[sample.mapped(outcome)] = true;
  }
  for (const Outcome& outcome : sample.units.outcomes) {
    if (!outcome.excluded) lacking[outcome.reference] = false;
  }
  if (const ClassOrder ids = classes.order(lacking); ids.size() > 0) {
    fail(
        "cannot estimate the priors: the map has class {}, but {} has no usable reference of it. Add some, "
        "merge the class into another with <<recode-map>>, leave it out with <<ignore>>, or give the "
        "priors.{}",
        list_some(ids.titles()), tally.reference.name, training_remark(sample));
  }
}

/// A cluster is what was drawn, and so it was drawn in one stratum.
void require_clusters_within_strata(const AssessedSample& sample) {
  const auto stratum_of = [&](std::uint32_t unit) {
    StratumId stratum = kNoStratum;
    sample.units.for_each_part(sample.tally, unit, [&](std::uint32_t outcome, const Count*) {
      stratum = sample.units.outcomes[outcome].stratum;
    });
    return stratum;
  };
  for (const auto& [first, second] : sample.tally.reference.repeats) {
    const StratumId one = stratum_of(first), other = stratum_of(second);
    if (one == other || one == kNoStratum || other == kNoStratum) continue;
    fail(
        "{}: its units number {} and {} are of one cluster or plot, but of the strata {} and {}. Give the "
        "strata that those were drawn in, with <<stratum-field>>. Strata within clusters only bear on the "
        "weights: give those with <<weight-field>> alone.",
        sample.tally.reference.name, first + 1, second + 1, sample.strata.all[one].name,
        sample.strata.all[other].name);
  }
}

void choose_sampled_strata(PriorsFrom priors, AssessedSample& sample) {
  const std::vector<PlannedStratum>& planned = sample.strata.all;
  std::vector<double> counted(planned.size());
  std::vector<double> used(planned.size());
  for (const Outcome& outcome : sample.units.outcomes) {
    if (outcome.stratum == kNoStratum) continue;
    counted[outcome.stratum] += outcome.count();
    if (!outcome.excluded) used[outcome.stratum] += outcome.count();
  }
  require_sizes(sample, used);
  if (priors != PriorsFrom::kEqual && priors != PriorsFrom::kMap) require_units(sample, counted);
  sample.places.assign(planned.size(), -1);
  for (const auto& [key, id] : sample.strata.ids) {
    if (counted[id] == 0 || !planned[id].size || (planned[id].ignored && priors != PriorsFrom::kMap))
      continue;
    sample.places[id] = static_cast<std::int32_t>(sample.sampled.size());
    sample.sampled.push_back(id);
  }
}

/// Gives each unit its stratum and its fate.
AssessedSample place_units(Tally tally, std::optional<Design> design, ClassTable classes,
                           const Settings& settings) {
  Strata strata = plan_strata(tally, classes, settings.design, design);
  SamplingUnits units =
      sort_units(tally, classes, strata, polygon_unit(tally, settings), design == Design::kCensus);
  require_usable_unit(tally, units);
  if (design == Design::kPostStratified) merge_small_strata(strata, units, tally.warnings);
  return {std::move(tally), design, std::move(classes), std::move(strata), std::move(units)};
}

AssessedSample with_training(const AssessedSample& main, const Settings& settings) {
  Tally tally = main.tally;
  for (ReferenceUnit& unit : tally.reference.units) unit.on_training = false;
  AssessedSample sample = place_units(std::move(tally), main.design, main.classes, settings);
  sample.variant = Variant::kWithTraining;
  choose_sampled_strata(settings.design.priors_from, sample);
  return sample;
}

}  // namespace

SettledTally settle(Tally tally, const Settings& settings) {
  settle_votes(settings, tally);
  const std::optional<Design> design = settle_design(settings, tally);
  weigh_plots(settings, design, tally);
  settle_shares(settings, tally);
  ClassTable classes(tally, settings.classes);
  std::vector<std::string> labels = tally.reference.labels.texts();
  std::ranges::copy(tally.reference.alternate_labels.texts(), std::back_inserter(labels));
  std::ranges::copy(tally.reference.labels_at_other_dates.texts(), std::back_inserter(labels));
  classes.scheme().check_names_used(tally.maps[0].labels_of_dates(), labels, tally.warnings);
  warn_of_unused_codes(tally, classes, settings, tally.warnings);
  return {std::move(tally), design, std::move(classes)};
}

AssessedSample apply_design(SettledTally settled, const Settings& settings) {
  auto& [tally, design, classes] = settled;
  AssessedSample sample = place_units(std::move(tally), design, std::move(classes), settings);
  resolve_doubts(sample, settings);
  if (settings.design.priors_from == PriorsFrom::kMap && sample.tally.maps[0].content == Content::kClasses)
    require_reference_of_mapped(sample);
  if (design == Design::kStratified &&
      (!settings.reading.cluster_field.empty() || sample.strata.sizes_estimated ||
       !sample.tally.reference.plots.empty()))
    require_clusters_within_strata(sample);
  choose_sampled_strata(settings.design.priors_from, sample);
  return sample;
}

std::vector<AssessedSample> variants_of(const AssessedSample& main, const Settings& settings) {
  std::vector<AssessedSample> variants;
  if (!settings.variants.training_name.empty()) variants.push_back(with_training(main, settings));
  if (settings.variants.lenient()) variants.push_back(judged_leniently(main));
  return variants;
}

}  // namespace mapacc
