#include "design/units.hpp"

#include <numeric>
#include <tuple>

#include "design/shares.hpp"

namespace mapacc {
namespace {

/// For each unit, the first unit of its cluster.
std::vector<std::uint32_t> cluster_roots(const Tally& tally, bool plots) {
  std::vector<std::uint32_t> roots(tally.reference.units.size());
  std::iota(roots.begin(), roots.end(), 0);
  const auto root = [&](std::uint32_t i) {
    while (roots[i] != i) i = roots[i] = roots[roots[i]];
    return i;
  };
  const auto join = [&](const Link& link) {
    const std::uint32_t a = root(link.first);
    const std::uint32_t b = root(link.second);
    roots[std::max(a, b)] = std::min(a, b);
  };
  std::ranges::for_each(tally.reference.repeats, join);
  const std::vector<ReferenceUnit>& units = tally.reference.units;
  for (const Link& link : tally.links) {
    if (!plots && !units[link.first].on_training && !units[link.second].on_training) join(link);
  }
  for (std::uint32_t& each : roots) each = roots[each];
  return roots;
}

/// The units in the order of their clusters' first units, by a counting sort.
std::vector<std::uint32_t> by_cluster(std::span<const std::uint32_t> roots) {
  std::vector<std::uint32_t> next(roots.size()), order(roots.size());
  for (const std::uint32_t root : roots) ++next[root];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), std::uint32_t{0});
  for (std::uint32_t i = 0; i < roots.size(); ++i) order[next[roots[i]]++] = i;
  return order;
}

class UnitSorter {
 public:
  UnitSorter(const Tally& tally, const ClassTable& classes, const Strata& strata, Unit polygon_unit,
             bool census)
      : tally_(tally),
        classes_(classes),
        strata_(strata),
        plots_(polygon_unit == Unit::kFeature),
        census_(census) {
    if (strata.from != Strata::From::kMap) return;
    for (const StratumId stratum : strata.of_label) stratum_keys_.push_back(strata.all[stratum].key);
  }

  SamplingUnits run() && {
    constexpr std::array kKinds{UnitKind::kPoints, UnitKind::kPixels, UnitKind::kRows,
                                UnitKind::kMatrixCounts, UnitKind::kPixels};
    const std::vector<std::uint32_t> roots = cluster_roots(tally_, plots_);
    result_ = {.fates = std::vector<Fate>(roots.size()),
               .count_outcomes = std::vector(tally_.counts.size(), kAbsent),
               .order = by_cluster(roots),
               .account = tally_.reference.account,
               .kind = kKinds[static_cast<std::size_t>(tally_.reference.kind)]};

    if (!tally_.reference.shares.empty() || !tally_.map_shares.empty())
      result_.fractions.resize(roots.size());
    for (const Link& link : tally_.reference.repeats)
      result_.fates[link.first].repeats = result_.fates[link.second].repeats = !census_;

    for (std::uint32_t i = 0; i < roots.size(); ++i) {
      result_.fates[i].cluster = roots[i];
      sort(i);
    }
    return std::move(result_);
  }

 private:
  using Kind = ReferenceUnit::Kind;
  using Cause = std::tuple<LabelId, LabelId, LabelId, std::uint32_t>;  ///< A unit's labels, and a state.

  void sort(std::uint32_t i) {
    const ReferenceUnit& unit = tally_.reference.units[i];
    const std::span<const Count> counts = tally_.counts_of(i);
    if (unit.kind == Kind::kPolygon) count_conflicts(counts);
    if (unit.excluded && unit.excluded != Exclusion::kOutsideMap) return leave_out(i, *unit.excluded);
    if (unit.label == kNoLabel) return leave_out(i, Exclusion::kUnlabelled);
    if (unit.on_training) return account(i, counts.empty() ? Exclusion::kOutsideMap : Exclusion::kTraining);

    if (unit.kind == Kind::kBulk || unit.kind == Kind::kBackground || unit.kind == Kind::kImagePart) {
      const bool clustered = unit.kind == Kind::kImagePart && !census_;
      for (const Count& count : counts) {
        const std::optional<Exclusion> excluded =
            add_count(unit, count, clustered ? &Outcome::clustered : &Outcome::units);
        if (unit.kind != Kind::kBackground)
          account(i, excluded, static_cast<std::uint64_t>(count.size.pixels));
      }
    } else if (counts.empty()) {
      account(i, unit.kind != Kind::kPolygon || plots_ ? add_whole(i, kAbsent, 0) : Exclusion::kOutsideMap);
    } else if (unit.kind == Kind::kPolygon && !plots_) {
      result_.kind = UnitKind::kPixels;
      account(i, add_pixels(unit, counts));
    } else {
      if (unit.kind != Kind::kPoint) result_.kind = plots_ ? UnitKind::kPlots : UnitKind::kPixels;
      const std::optional<std::uint32_t> state = majority_state(tally_, classes_, i, stratum_keys_);
      account(i, state ? add_whole(i, *state, counts[0].size.area) : Exclusion::kConflict);
      if (!result_.fates[i].excluded && unit.kind == Kind::kSmallPolygon) ++result_.account.small_polygons;
    }
  }

  void leave_out(std::uint32_t i, Exclusion reason) {
    if (tally_.reference.units[i].kind != Kind::kBulk) return account(i, reason);
    for (const Count& count : tally_.counts_of(i))
      account(i, reason, static_cast<std::uint64_t>(count.size.pixels));
  }

  void count_conflicts(std::span<const Count> counts) {
    for (const Count& count : counts) {
      if (count.claim == Claim::kConflict && tally_.states[count.state].valid())
        result_.account.conflict_pixels += static_cast<std::uint64_t>(count.size.pixels);
    }
  }

  std::optional<Exclusion> add_whole(std::uint32_t i, std::uint32_t state, double area) {
    if (!result_.fractions.empty()) return add_fractions(i, state);
    result_.fates[i].outcome = outcome_of(tally_.reference.units[i], state);
    Outcome& outcome = result_.outcomes[result_.fates[i].outcome];
    (result_.fates[i].repeats ? outcome.clustered : outcome.units) += 1;
    outcome.area += area;
    return outcome.excluded;
  }

  /// The unit is used if any part of it is.
  std::optional<Exclusion> add_fractions(std::uint32_t i, std::uint32_t state) {
    ReferenceUnit unit = tally_.reference.units[i];
    const bool mapped = state != kAbsent && tally_.states[state].mapped();
    std::vector<Fraction>& fractions = result_.fractions[i];
    for (const LabelledPart& part :
         split_unit(tally_, classes_, i, {mapped ? tally_.states[state].labels[0] : kNoLabel, unit.label})) {
      unit.label = part.reference;
      fractions.push_back(
          {outcome_of(unit, mapped && !tally_.map_shares.empty() ? tally_.position_of({{part.map}}) : state),
           part.share});
      result_.outcomes[fractions.back().outcome].clustered += part.share;
    }
    const auto weight = [&](const Fraction& part) {
      return std::pair(!result_.outcomes[part.outcome].excluded, part.share);
    };
    result_.fates[i].outcome = std::ranges::max(fractions, {}, weight).outcome;
    return result_.outcomes[result_.fates[i].outcome].excluded;
  }

  std::optional<Exclusion> add_count(const ReferenceUnit& unit, const Count& count, double Outcome::* sum) {
    const std::uint32_t index = outcome_of(unit, count.state);
    Outcome& outcome = result_.outcomes[index];
    if (count.claim != Claim::kOwn) return outcome.excluded;
    result_.count_outcomes[&count - tally_.counts.data()] = index;
    outcome.*sum += count.size.pixels;
    outcome.area += count.size.area;
    return outcome.excluded;
  }

  /// A polygon without a usable pixel has the most telling of their reasons, which is the last in Exclusion.
  std::optional<Exclusion> add_pixels(const ReferenceUnit& unit, std::span<const Count> counts) {
    std::optional<Exclusion> reason;
    bool used = false;
    for (const Count& count : counts) {
      const std::optional<Exclusion> excluded =
          count.in_conflict() ? Exclusion::kConflict
                              : add_count(unit, count, census_ ? &Outcome::units : &Outcome::clustered);
      used = used || !excluded;
      reason = std::max(reason, excluded);
    }
    return used ? std::nullopt : reason;
  }

  std::uint32_t outcome_of(const ReferenceUnit& unit, std::uint32_t state) {
    const Cause cause{unit.label, unit.stratum, unit.zone, state};
    const std::uint64_t hash = hash_with(hash_with(hash_with(unit.label, unit.stratum), unit.zone), state);
    const std::uint32_t index =
        known_.find_or_add(hash, static_cast<std::uint32_t>(causes_.size()),
                           [&](std::uint32_t other) { return causes_[other] == cause; });
    if (index == causes_.size()) {
      causes_.push_back(cause);
      result_.outcomes.push_back(judge(unit, state));
    }
    return index;
  }

  [[nodiscard]] Outcome judge(const ReferenceUnit& unit, std::uint32_t position) const {
    const MapState* state = position != kAbsent ? &tally_.states[position] : nullptr;
    const LabelClass& reference = classes_.of_reference()[unit.label];
    Outcome outcome{strata_.of(unit, state, classes_), position, reference.id};
    if (state == nullptr || !state->mapped()) {
      outcome.excluded = state == nullptr ? Exclusion::kOutsideMap : Exclusion::kMapNodata;
    } else if (!state->in_aoi) {
      outcome.excluded = Exclusion::kOutsideAoi;
    } else if (classes_.ignores(*state) || reference.ignored) {
      outcome.excluded = Exclusion::kIgnored;
    } else if (outcome.stratum == kNoStratum) {
      outcome.excluded = Exclusion::kNoStratum;
    }
    if (state != nullptr) outcome.zone = unit.zone != kNoLabel ? unit.zone : state->zone;
    return outcome;
  }

  void account(std::uint32_t i, std::optional<Exclusion> excluded, std::uint64_t features = 1) {
    if (features == 0) return;
    result_.fates[i].excluded = excluded;
    result_.account.features += features;
    (excluded ? result_.account.excluded[*excluded] : result_.account.used) += features;
  }

  const Tally& tally_;
  const ClassTable& classes_;
  const Strata& strata_;
  bool plots_, census_;
  std::vector<ClassKey> stratum_keys_;  ///< By label of the map, where those make the strata.
  SamplingUnits result_;
  std::vector<Cause> causes_;  ///< By outcome.
  PositionIndex known_;
};

}  // namespace

SamplingUnits sort_units(const Tally& tally, const ClassTable& classes, const Strata& strata,
                         Unit polygon_unit, bool census) {
  return UnitSorter(tally, classes, strata, polygon_unit, census).run();
}

}  // namespace mapacc
