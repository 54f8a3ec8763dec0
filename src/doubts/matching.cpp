#include "doubts/matching.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include <fmt/ranges.h>

#include "mapacc/model/argument.hpp"
#include "mapacc/model/option_table.hpp"

namespace mapacc {
namespace {

Matching unmoved(const Evidence& evidence, Axis side) {
  Matching matching{side, std::vector<ClassId>(evidence.classes.size())};
  std::iota(matching.to.begin(), matching.to.end(), 0);
  return matching;
}

Matching scored(Matching matching, const Evidence& evidence) {
  const Axis other = opposite(matching.side);
  for (const auto& [met, count] : evidence.meetings) {
    const ClassId read_as = matching.to[met[matching.side]];
    const double share = count / evidence.total;
    if (read_as == met[other]) matching.agreement += share;
    matching.chance += share * evidence.counts[other][read_as] / evidence.total;
  }
  return matching;
}

/// Gives each class of a side its largest cell that is left. `alone`, no two may take the same class.
Matching match_greedily(const Evidence& evidence, Axis side, bool alone) {
  std::vector<Evidence::Meeting> cells = evidence.meetings;
  std::ranges::sort(cells, {}, [](const Evidence::Meeting& cell) {
    return std::tuple(-cell.count, cell.classes.map != cell.classes.reference, cell.classes.map,
                      cell.classes.reference);
  });
  Matching matching = unmoved(evidence, side);
  std::vector<bool> matched(matching.to.size()), taken(matching.to.size());
  for (const auto& [met, count] : cells) {
    if (matched[met[side]] || (alone && taken[met[opposite(side)]])) continue;
    matched[met[side]] = taken[met[opposite(side)]] = true;
    matching.to[met[side]] = met[opposite(side)];
  }
  return scored(std::move(matching), evidence);
}

}  // namespace

bool Matching::is_beyond_luck(double units) const {
  if (kappa() <= 0) return false;
  // By Chernoff's bound, luck reaches this agreement with a chance of at most exp(-units * divergence).
  const auto part = [](double p, double q) { return p > 0 ? p * std::log(p / q) : 0; };
  const double divergence = part(agreement, chance) + part(1 - agreement, 1 - chance);
  return units * divergence >= log_choices + std::log(100);
}

Matching match_as_coded(const Evidence& evidence) {
  return scored(unmoved(evidence, Axis::kReference), evidence);
}

Matching match_one_to_one(const Evidence& evidence) {
  Matching matching = match_greedily(evidence, Axis::kReference, true);
  const auto [few, many] =
      std::minmax({evidence.classes_met(Axis::kMap), evidence.classes_met(Axis::kReference)});
  for (std::size_t i = 0; i < few; ++i) matching.log_choices += std::log(static_cast<double>(many - i));
  return matching;
}

Matching match_by_majority(const Evidence& evidence, Axis side) {
  Matching matching = match_greedily(evidence, side, false);
  matching.log_choices = static_cast<double>(evidence.classes_met(side)) *
                         std::log(static_cast<double>(evidence.classes_met(opposite(side))));
  return matching;
}

std::string recoding_for(const Evidence& evidence, const Matching& matching) {
  std::map<ClassKey, std::string> pairs;
  for (const LabelClass& label : evidence.labels[matching.side]) {
    const ClassId target = matching.to[label.id];
    if (!label.ignored && evidence.classes.key(target) != label.original)
      pairs[label.original] = evidence.classes.info(target).label;
  }
  NamedValues list;
  for (const auto& [original, target] : pairs) list.emplace_back(text_of(original), target);
  return fmt::format("{} {}", matching.side == Axis::kMap ? "<<recode-map>>" : "<<recode-reference>>",
                     as_argument(pairs_text(list)));
}

}  // namespace mapacc
