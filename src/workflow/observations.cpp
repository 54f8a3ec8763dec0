#include "workflow/observations.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

namespace mapacc {
namespace {

/// For each subject, the first subject of its cluster.
std::vector<std::uint32_t> cluster_roots(const Evidence& evidence) {
  std::vector<std::uint32_t> roots(evidence.subjects.size());
  std::iota(roots.begin(), roots.end(), 0);
  const auto root = [&](std::uint32_t i) {
    while (roots[i] != i) i = roots[i] = roots[roots[i]];
    return i;
  };
  for (const Link& link : evidence.links) {
    const std::uint32_t a = root(link.first);
    const std::uint32_t b = root(link.second);
    roots[std::max(a, b)] = std::min(a, b);
  }
  for (std::uint32_t& each : roots) each = roots[each];
  return roots;
}

/// Of the reasons that a polygon's pixels have, the one that tells most.
Exclusion more_telling(std::optional<Exclusion> so_far, Exclusion other) {
  return so_far ? std::max(*so_far, other) : other;
}

class Observer {
 public:
  Observer(const Evidence& evidence, const ClassTable& classes, const Strata& strata, Unit polygon_unit,
           bool census, std::vector<Trace>* traces)
      : evidence_(evidence),
        classes_(classes),
        strata_(strata),
        plots_(polygon_unit == Unit::kFeature),
        census_(census),
        traces_(traces) {
    result_.account = evidence.account.value_or(ReferenceAccount{});
    result_.unit = evidence.unit;
    if (traces != nullptr) result_.fates.resize(evidence.subjects.size());
  }

  Observations run() && {
    const std::vector<std::uint32_t> roots = cluster_roots(evidence_);
    std::vector<std::uint32_t> order(roots.size());
    std::iota(order.begin(), order.end(), 0);
    if (!evidence_.links.empty())
      std::ranges::sort(order, {}, [&](std::uint32_t i) { return std::pair(roots[i], i); });
    if (!plots_ && !census_) result_.pieces.reserve(evidence_.counts.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
      subject_ = order[i];
      cluster_ = roots[subject_];
      observe_subject(evidence_.subjects[order[i]], evidence_.counts_of(order[i]));
      const bool cluster_ends = i + 1 == order.size() || roots[order[i + 1]] != roots[order[i]];
      const std::size_t before = result_.cluster_ends.empty() ? 0 : result_.cluster_ends.back();
      if (cluster_ends && result_.pieces.size() > before)
        result_.cluster_ends.push_back(result_.pieces.size());
    }
    return std::move(result_);
  }

 private:
  static constexpr std::uint32_t kNotYet = 0xffffffff;

  void observe_subject(const Subject& subject, std::span<const Count> counts) {
    using Kind = Subject::Kind;
    if (subject.kind == Kind::kPolygon) tally_conflicts(counts);
    if (subject.excluded && subject.excluded != Exclusion::kOutsideMap) return account(subject.excluded, 1);
    if (subject.reference == kNoLabel) return account(Exclusion::kUnlabelled, 1);
    known_ = &known_outcomes_[{subject.reference, subject.stratum, subject.zone}];
    known_->resize(evidence_.grounds.size() + 1, kNotYet);

    if (subject.kind == Kind::kBulk || subject.kind == Kind::kBackground) {
      for (const Count& count : counts) {
        const std::optional<Exclusion> excluded =
            add_units(subject, &evidence_.grounds[count.ground], count.extent, &count);
        if (subject.kind == Kind::kBulk) account(excluded, static_cast<std::uint64_t>(count.extent.pixels));
      }
    } else if (counts.empty()) {
      const bool is_unit = subject.kind != Kind::kPolygon || plots_;
      account(is_unit ? add_units(subject, nullptr, {1, 0}) : Exclusion::kOutsideMap, 1);
    } else if (subject.kind == Kind::kPolygon && !plots_) {
      result_.unit = UnitKind::kPixels;
      account(add_pixels(subject, counts), 1);
    } else {
      if (subject.kind != Kind::kPoint) result_.unit = plots_ ? UnitKind::kPlots : UnitKind::kPixels;
      const Ground* ground = majority_ground(evidence_, classes_, counts, &strata_);
      const auto excluded =
          ground != nullptr ? add_units(subject, ground, {1, counts[0].extent.area}) : Exclusion::kConflict;
      account(excluded, 1);
      if (!excluded && subject.kind == Kind::kSmallPolygon) ++result_.account.small_polygons;
    }
  }

  void tally_conflicts(std::span<const Count> counts) {
    for (const Count& count : counts) {
      if (count.claim != Claim::kConflict) continue;
      const Ground& ground = evidence_.grounds[count.ground];
      if (ground.map != kNoLabel && ground.in_aoi)
        result_.account.conflict_pixels += static_cast<std::uint64_t>(count.extent.pixels);
    }
  }

  std::optional<Exclusion> add_units(const Subject& subject, const Ground* ground, const Extent& extent,
                                     const Count* count = nullptr) {
    const std::uint32_t index = outcome_of(subject, ground);
    if (traces_ != nullptr) traces_->push_back({subject_, index, count, plots_ ? subject_ : cluster_});
    Outcome& outcome = result_.outcomes[index];
    outcome.units += extent.pixels;
    outcome.weight += subject.weight;
    outcome.area += extent.area;
    return outcome.excluded;
  }

  std::optional<Exclusion> add_pixels(const Subject& subject, std::span<const Count> counts) {
    std::optional<Exclusion> reason;
    bool used = false;
    for (const Count& count : counts) {
      if (is_conflict(count)) {
        reason = more_telling(reason, Exclusion::kConflict);
        continue;
      }
      const std::uint32_t index = outcome_of(subject, &evidence_.grounds[count.ground]);
      Outcome& outcome = result_.outcomes[index];
      used = used || !outcome.excluded;
      if (outcome.excluded) reason = more_telling(reason, *outcome.excluded);
      if (count.claim != Claim::kOwn) continue;
      if (traces_ != nullptr) traces_->push_back({subject_, index, &count, cluster_});
      outcome.area += count.extent.area;
      (census_ ? outcome.units : outcome.clustered) += count.extent.pixels;
      if (!census_) result_.pieces.push_back({index, count.extent.pixels});
    }
    return used ? std::nullopt : reason;
  }

  std::uint32_t outcome_of(const Subject& subject, const Ground* ground) {
    std::uint32_t& index = ground != nullptr ? (*known_)[ground - evidence_.grounds.data()] : known_->back();
    if (index == kNotYet) {
      index = static_cast<std::uint32_t>(result_.outcomes.size());
      result_.outcomes.push_back(judge(subject, ground));
    }
    return index;
  }

  [[nodiscard]] Outcome judge(const Subject& subject, const Ground* ground) const {
    Outcome outcome;
    outcome.stratum = strata_.of(subject, ground);
    const bool on_map = ground != nullptr && ground->map != kNoLabel;
    if (on_map) outcome.source = strata_.source_of(ground->map);
    if (!on_map) {
      outcome.excluded = ground == nullptr ? Exclusion::kOutsideMap : Exclusion::kMapNodata;
    } else if (!ground->in_aoi) {
      outcome.excluded = Exclusion::kOutsideAoi;
    } else if (classes_.of_map(ground->map).ignored || classes_.of_reference(subject.reference).ignored) {
      outcome.excluded = Exclusion::kIgnored;
    } else if (outcome.stratum == kNoStratum) {
      outcome.excluded = Exclusion::kNoStratum;
    } else {
      outcome.map = classes_.of_map(ground->map).id;
      outcome.reference = classes_.of_reference(subject.reference).id;
      outcome.ground = static_cast<std::uint32_t>(ground - evidence_.grounds.data());
      outcome.zone = subject.zone != kNoLabel ? subject.zone : ground->zone;
    }
    return outcome;
  }

  void account(std::optional<Exclusion> excluded, std::uint64_t features) {
    if (features == 0) return;
    if (traces_ != nullptr) result_.fates[subject_] = excluded;
    result_.account.features += features;
    (excluded ? result_.account.excluded[*excluded] : result_.account.used) += features;
  }

  const Evidence& evidence_;
  const ClassTable& classes_;
  const Strata& strata_;
  bool plots_, census_;
  std::vector<Trace>* traces_;
  std::uint32_t subject_ = 0, cluster_ = 0;  ///< Those at hand.
  Observations result_;
  /// By a subject's labels, and then by ground, with one more for none.
  std::map<std::tuple<LabelId, LabelId, LabelId>, std::vector<std::uint32_t>> known_outcomes_;
  std::vector<std::uint32_t>* known_ = nullptr;
};

/// Keeps the counts whose key has the most pixels; of equal ones, the lowest key.
template <class Key>
void keep_majority(std::vector<const Count*>& counts, Key key) {
  std::ranges::sort(counts, [&](const Count* a, const Count* b) { return key(*a) < key(*b); });
  std::pair<std::size_t, std::size_t> best;
  double most = -1;
  for (std::size_t begin = 0, end = 0; begin < counts.size(); begin = end) {
    double pixels = 0;
    for (; end < counts.size() && key(*counts[end]) == key(*counts[begin]); ++end)
      pixels += counts[end]->extent.pixels;
    if (pixels > most) best = {begin, end};
    most = std::max(most, pixels);
  }
  counts.resize(best.second);
  counts.erase(counts.begin(), counts.begin() + static_cast<std::ptrdiff_t>(best.first));
}

}  // namespace

const Ground* majority_ground(const Evidence& evidence, const ClassTable& classes,
                              std::span<const Count> counts, const Strata* strata) {
  if (counts.size() == 1) return is_conflict(counts[0]) ? nullptr : &evidence.grounds[counts[0].ground];
  const auto ground = [&](const Count& count) -> const Ground& { return evidence.grounds[count.ground]; };
  thread_local std::vector<const Count*> left;
  left.clear();
  for (const Count& count : counts) {
    if (!is_conflict(count)) left.push_back(&count);
  }
  if (left.empty()) return nullptr;
  const Ground* any = &ground(*left[0]);
  std::erase_if(left, [&](const Count* count) { return ground(*count).map == kNoLabel; });
  if (left.empty()) return any;
  keep_majority(left, [&](const Count& count) { return !ground(count).in_aoi; });
  if (strata != nullptr && strata->from() == Strata::From::kMap) {
    keep_majority(
        left, [&](const Count& count) -> const ClassKey& { return strata->key_of_label(ground(count).map); });
  }
  keep_majority(left, [&](const Count& count) -> const ClassKey& {
    return classes.key(classes.of_map(ground(count).map).id);
  });
  keep_majority(left, [&](const Count& count) -> const ClassKey& {
    return classes.of_map(ground(count).map).original;
  });
  keep_majority(left, [&](const Count& count) { return ground(count).zone; });
  return &ground(*left[0]);
}

Observations observe(const Evidence& evidence, const ClassTable& classes, const Strata& strata,
                     Unit polygon_unit, bool census, std::vector<Trace>* traces) {
  return Observer(evidence, classes, strata, polygon_unit, census, traces).run();
}

}  // namespace mapacc
