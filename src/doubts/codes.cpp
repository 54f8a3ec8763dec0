// Whether the map and the reference mean the same by their codes.

#include <algorithm>
#include <cmath>

#include "base/message.hpp"
#include "doubts/evidence.hpp"
#include "doubts/matching.hpp"
#include "mapacc/model/argument.hpp"
#include "mapacc/model/option_table.hpp"
#include "mapacc/model/text.hpp"

namespace mapacc {
namespace {

/// Whether each class that a matching moves is now nearly always wrong, and would be mostly right.
bool mends_some_classes(const Evidence& evidence, const Matching& matching) {
  const auto is_wrong = [&](ClassId id) {
    return evidence.agreed[id] <= 0.25 * evidence.counts.reference[id];
  };
  double before = 0, after = 0;
  for (const auto& [met, count] : evidence.meetings) {
    const double whole = evidence.counts.reference[met.reference];
    if (!matching.moves(met.reference) || matching.to[met.reference] != met.map) continue;

    // What is left over for a rare class is no evidence either way.
    if (whole < kMovesAFigure * evidence.total) continue;
    if (count < 0.6 * whole || count < 0.4 * evidence.counts.map[met.map] || !is_wrong(met.reference) ||
        !is_wrong(met.map))
      return false;
    before += evidence.agreed[met.reference];
    after += count;
  }
  // A sign test, over the units that err independently.
  const double z =
      (after - before) * std::sqrt(evidence.units / evidence.total / std::max(1.0, after + before));
  return after - before >= 2 * kMovesAFigure * evidence.total && z >= 2.5;
}

/// The classes of the reference that a matching reads as another.
std::vector<ClassId> moved_by(const Matching& matching) {
  std::vector<ClassId> moved;
  for (ClassId id = 0; id < std::ssize(matching.to); ++id) {
    if (matching.moves(id)) moved.push_back(id);
  }
  return moved;
}

std::optional<Matching> better_pairing(const Evidence& evidence) {
  if (evidence.accuracy() > 1 - 2 * kMovesAFigure) return std::nullopt;  // Nothing could gain enough.
  Matching matching = match_one_to_one(evidence);
  const std::vector<ClassId> moved = moved_by(matching);
  const auto pairs_collars = [&](ClassId id) {
    return may_be_fill(evidence, Axis::kReference, id) &&
           may_be_fill(evidence, Axis::kMap, matching.to[id]) && !evidence.has.map[id];
  };
  const auto on_both_sides = [&](ClassId id) {
    return evidence.has.map[id] && evidence.has.reference[matching.to[id]];
  };
  if (moved.empty() || std::ranges::any_of(moved, pairs_collars)) return std::nullopt;

  const double now = match_as_coded(evidence).kappa();
  // One object of a chip may well have another class, but two seldom have each other's.
  const bool mends = (!evidence.is_chip() || std::ranges::all_of(moved, on_both_sides)) &&
                     mends_some_classes(evidence, matching);
  if (matching.is_convincing(evidence.units) && (now < 0.2 || mends)) return matching;
  if (evidence.is_chip()) return std::nullopt;
  // A middling map, or one of a rare class, tells less. Then it matters that pixels err in patches.
  const double patches = evidence.is_raster() ? evidence.units / 100 : evidence.units;
  const bool two_masks = evidence.classes_met(Axis::kMap) == 2 &&
                         evidence.classes_met(Axis::kReference) == 2 &&
                         std::ranges::none_of(moved, on_both_sides);
  if (matching.kappa() >= 0.25 && (two_masks || (now < 0 && evidence.accuracy() <= 0.2)) &&
      matching.is_beyond_luck(two_masks ? evidence.total : patches))
    return matching;
  return std::nullopt;
}

/// The classes that only one side has, where the two are compared, but for those that may be `fill`.
ClassOrder one_sided(const Evidence& evidence, Axis side, const std::vector<bool>& fill) {
  std::vector<bool> shown(fill.size());
  for (std::size_t id = 0; id < shown.size(); ++id)
    shown[id] = evidence.counts[side][id] > 0 && !evidence.has[opposite(side)][id] && !fill[id];
  return evidence.classes.order(shown);
}

double share_of(const Evidence& evidence, Axis side, const ClassOrder& classes) {
  double count = 0;
  for (const ClassId id : classes.ids) count += evidence.counts[side][id];
  return count / evidence.total;
}

/// Whether the map's legend lists a class, which the map may then simply never show.
bool is_in_legend(const Evidence& evidence, ClassId id) {
  const Code* code = std::get_if<Code>(&evidence.classes.key(id));
  const Legend& legend = evidence.sample.tally.map_legend;
  return code != nullptr && legend.contains(*code) && !legend.at(*code).name.empty();
}

void doubt_matching(Evidence& evidence, const Matching& matching) {
  const auto is_listed = [&](const LabelClass& label) { return is_in_legend(evidence, label.id); };
  const std::string& legend = evidence.settings.classes.legend_name;
  const bool any_common = std::ranges::any_of(
      evidence.labels.reference, [&](const LabelClass& label) { return evidence.has.map[label.id]; });
  const bool foreign_legend = !legend.empty() && std::ranges::none_of(evidence.labels.map, is_listed);
  warn(evidence.warnings, "codes_differ",
       "{}: {} {}. As coded, {:.3g}% agree. With {} {:.3g}% would: check that against what the classes mean, "
       "and give it if it is right.{}",
       evidence.reference.name,
       any_common ? "does not seem to code its classes like" : "has no class in common with",
       evidence.map.name, 100 * evidence.accuracy(), recoding_for(evidence, matching),
       100 * matching.agreement,
       foreign_legend ? fmt::format(" The legend {} names none of the map's codes.", legend) : "");
}

/// Where most of a side is in classes that the other lacks, it may be the more detailed of the two.
std::optional<Matching> merging(const Evidence& evidence, Axis side, const ClassOrder& own) {
  if (share_of(evidence, side, own) <= 0.5 || evidence.classes_met(side) < 2) return std::nullopt;
  Matching matching = match_by_majority(evidence, side);
  const bool census = side == Axis::kMap && evidence.sample.design == Design::kCensus &&
                      !evidence.is_chip() && evidence.classes_met(Axis::kReference) > 1;
  return census || matching.is_convincing(evidence.units) ? std::optional(std::move(matching)) : std::nullopt;
}

void doubt_strangers(Evidence& evidence, const ClassOrder& map_only, const ClassOrder& strangers) {
  const auto is_listed = [&](ClassId id) { return is_in_legend(evidence, id); };
  if (std::ranges::all_of(strangers.ids, is_listed)) return;
  // A small piece of a map can be wholly wrong.
  const bool piece = evidence.is_chip() || (evidence.is_raster() && evidence.labels.map.size() == 1);
  if (strangers.size() == evidence.classes_met(Axis::kReference) && !piece) {
    const ClassOrder mapped = evidence.classes.order(evidence.has.map);
    const ClassId likely = match_by_majority(evidence, Axis::kReference).to[strangers.ids[0]];
    warn(evidence.warnings, "codes_differ",
         "{}: has no class in common with {}. It has {}; the map has {}. {} the codes with "
         "<<recode-reference>>, as in {}. If the map is continuous, use mapacc continuous.",
         evidence.reference.name, evidence.sample.tally.has_rivals ? evidence.map.name : "the map",
         list_some(strangers.titles()), list_some(mapped.titles()),
         evidence.reference.kind == ReferenceKind::kMatrix ? "Match" : "Check <<field>>, and match",
         as_argument(
             pairs_text(NamedValues{{strangers.infos[0].label, evidence.classes.info(likely).label}})));
  } else if (map_only.size() > 0) {
    warn(evidence.warnings, "classes_differ",
         "Where the two are compared, only the reference has class {}, and only the map has class {}. Both "
         "count as always wrong, since they do not lie on the same ground as two codes for one class would.",
         list_some(strangers.titles()), list_some(map_only.titles()));
  }
}

/// A map of names has no legend that would show a slip in spelling up as an error.
void warn_of_similar_names(Evidence& evidence, Axis side, const ClassOrder& own) {
  std::vector<std::string> others;
  for (const LabelClass& label : evidence.labels[opposite(side)])
    others.push_back(evidence.classes.info(label.id).name);
  std::erase(others, "");
  for (const ClassId id : own.ids) {
    if (has_code(evidence.classes.key(id))) continue;
    const std::string& name = evidence.classes.info(id).name;
    const std::vector<std::string> nearest = nearest_matches(name, others);
    if (nearest.empty()) continue;
    warn(evidence.warnings, "similar_names",
         "{}: has a class '{}' that the other side lacks, so it is always wrong. If it is '{}', recode it.",
         evidence.name(side), name, nearest[0]);
  }
}

}  // namespace

void doubt_pairing(Evidence& evidence) {
  if (const std::optional<Matching> matching = better_pairing(evidence)) doubt_matching(evidence, *matching);
}

void doubt_codes_and_fill(Evidence& evidence) {
  std::optional<Matching> best = better_pairing(evidence);
  std::vector<bool> explained(evidence.classes.size());
  for (const ClassId id : best ? moved_by(*best) : std::vector<ClassId>())
    explained[id] = explained[best->to[id]] = true;
  const std::vector<bool> fill = doubt_fill(evidence, explained);
  const Sides<ClassOrder> own{one_sided(evidence, Axis::kMap, fill),
                              one_sided(evidence, Axis::kReference, fill)};
  for (const Axis side : {Axis::kMap, Axis::kReference}) {
    if (evidence.map.width > 0) warn_of_similar_names(evidence, side, own[side]);
    std::optional<Matching> merged = merging(evidence, side, own[side]);
    if (merged && (!best || merged->agreement > best->agreement + 0.02)) best = std::move(merged);
  }
  best ? doubt_matching(evidence, *best) : doubt_strangers(evidence, own.map, own.reference);
}

}  // namespace mapacc
