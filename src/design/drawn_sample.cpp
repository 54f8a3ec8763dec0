#include <algorithm>
#include <cmath>

#include "base/message.hpp"
#include "design/drawn_strata.hpp"
#include "design/settle.hpp"
#include "design/strata.hpp"
#include "mapacc/model/argument.hpp"
#include "options/constraints.hpp"

namespace mapacc {
namespace {

/// Two grids of the same ground differ this much along their edges and by their projections.
constexpr double kSameArea = 1e-3;

/// Whether every unit lies in the stratum that the map itself gives it, and that has the area in `areas`.
/// Drawn strata without a name get that of the map's.
bool map_gives_same_strata(Tally& tally, std::span<const double> areas, Settings settings) {
  // What the assessment ignores beyond the design has no bearing on how it was drawn.
  settings.classes.ignore.clear();
  settings.design = {};
  ClassTable classes(tally, settings.classes, {});
  const Strata strata = plan_strata(tally, classes, settings.design, known_design(tally.reference, settings));
  describe_drawn_strata(strata, classes, tally);
  std::map<LabelId, StratumId> on_map;
  for (std::size_t i = 0; i < tally.reference.units.size(); ++i) {
    const ReferenceUnit& unit = tally.reference.units[i];
    if (unit.excluded) continue;
    if (tally.counts_of(i).size() != 1) return false;
    const StratumId stratum = strata.of(unit, &tally.states[tally.counts_of(i)[0].state], classes);
    if (stratum == kNoStratum || on_map.try_emplace(unit.stratum, stratum).first->second != stratum)
      return false;
    if (std::abs(*strata.all[stratum].size / areas[unit.stratum] - 1) > 1e-6) return false;
  }
  return true;
}

/// Whether all that another map shows lies on the sampled ground, as far as areas can tell.
bool lies_on_sampled_ground(const Tally& tally) {
  const DrawnDesign& drawn = *tally.reference.drawn;
  if (!drawn.ignore.empty() || drawn.in_pixels != tally.areas_in_pixels) return false;
  const double excess = tally.valid_area() / drawn.area - 1;
  return (drawn.cover == DrawnDesign::Cover::kMap ? excess : std::abs(excess)) <= kSameArea;
}

void warn_of_other_ground(const Settings& settings, Tally& tally) {
  const bool lacks_aoi = tally.reference.drawn->cover == DrawnDesign::Cover::kAoi && !settings.has_aoi;
  warn(tally.warnings, "sampled_part",
       "{} was drawn from a part of the ground that {} shows. The estimates are for that part, whose mapped "
       "areas are not known.{}",
       tally.reference.name, tally.maps[0].name,
       lacks_aoi
           ? " To get them, and narrower limits on the map that it was drawn from, give the same <<aoi>>."
           : " If it was drawn from this map with <<map-nodata>>, give that again.");
}

/// A random sample is post-stratified by the map's classes, whose areas on the sampled ground must be known.
void give_up_drawn_stratum(const Settings& settings, Tally& tally) {
  tally.reference.stratum_areas.clear();
  if (tally.reference.kind == ReferenceKind::kTable) return require_strata_sizes(settings);
  if (!tally.totals.empty() || !settings.design.sizes.empty()) return;
  fail(
      "{}: was drawn from other ground than {} shows, so the areas of its classes there are not known. Give "
      "the same <<aoi>>, or leave out <<design>>.",
      tally.reference.name, tally.maps[0].name);
}

}  // namespace

void require_recoding_on_both_sides(const Tally& tally, const Settings& settings) {
  const std::string& recorded = tally.reference.drawn->recode_map;
  if (recorded.empty()) return;
  const ClassScheme as_drawn({.recode_map = PairReader().classes(recorded, "recode-map")}, tally.map_legend,
                             {}, true);
  const ClassTable classes(tally, settings.classes);
  const ClassScheme& scheme = classes.scheme();
  for (const LabelClass& found : classes.of_map()) {
    if (found.ignored || !as_drawn.recodes_away(Axis::kMap, found.original)) continue;
    const bool labelled = std::ranges::any_of(classes.of_reference(), [&](const LabelClass& other) {
      return !other.ignored && classes.key(other.id) == found.original;
    });
    if (labelled && scheme.recodes_away(Axis::kMap, found.original)) {
      fail(
          "{0}: was drawn with <<recode-map>> {1}, but has labels of class {2}. Merge them too with "
          "<<recode-reference>> {1}, or keep the class on both sides with <<recode-map>> {2}={2}.",
          tally.reference.name, as_argument(recorded), as_argument(text_of(found.original)));
    }
    if (!labelled && !scheme.recodes(Axis::kMap, found.original)) {
      fail(
          "{0}: was drawn with <<recode-map>> {1}, which yours replaces, and has no label of class {2}. Add "
          "{1} to your <<recode-map>>, or {2}={2} to keep the class.",
          tally.reference.name, as_argument(recorded), as_argument(text_of(found.original)));
    }
  }
}

void fit_drawn_design(const Settings& settings, Tally& tally) {
  DrawnDesign& drawn = *tally.reference.drawn;
  if (tally.maps[0].content != Content::kClasses) drawn.recode_map.clear();
  const bool same_map = tally.maps.size() == 1 && tally.fingerprint() == drawn.fingerprint;
  if (!same_map && !drawn.recode_map.empty() && settings.classes.recode_map.empty()) {
    fail(
        "{}: was drawn with <<recode-map>> {}, and it is not known whether that holds for {}. Give the "
        "<<recode-map>> that leads from its classes to the sample's; 1=1 changes none.",
        tally.reference.name, as_argument(drawn.recode_map), tally.maps[0].name);
  }
  if (same_map) require_recoding_on_both_sides(tally, settings);
  if (settings.classes.ignore.empty() && !drawn.ignore.empty()) {
    warn(tally.warnings, "classes_not_sampled",
         "{} was drawn with <<ignore>> {}, so no figure includes that ground.", tally.reference.name,
         drawn.ignore);
  }
  const bool from_map = drawn.by_class || drawn.design != SampleDesign::kStratified;
  std::vector<double> areas = std::exchange(tally.reference.stratum_areas, {});
  const bool same_strata = same_map && from_map && map_gives_same_strata(tally, areas, settings);
  // A stratum of ignored classes needs no labels, and is checked once those are known.
  if (settings.classes.ignore.empty()) require_labelled_strata(tally.reference);
  if (same_strata) return;
  if (same_map) place_drawn_strata(tally);
  tally.reference.stratum_areas = std::move(areas);
  drawn.recode_strata.clear();
  const bool keeps_totals = same_map ? drawn.cover != DrawnDesign::Cover::kStrata
                                     : !tally.totals.empty() && lies_on_sampled_ground(tally);
  if (tally.reference.kind != ReferenceKind::kTable && !keeps_totals) {
    tally.totals.clear();
    warn_of_other_ground(settings, tally);
  }
  tally.areas_in_pixels = drawn.in_pixels;
  if (settings.design.kind == Design::kPostStratified) give_up_drawn_stratum(settings, tally);
}

}  // namespace mapacc
