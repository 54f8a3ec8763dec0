#include "sampling/sample_size.hpp"

#include <numeric>

#include "base/message.hpp"
#include "mapacc/model/names.hpp"

namespace mapacc {
namespace {

constexpr double kAssumedAccuracy = 0.8;
constexpr double kDefaultTargetSe = 0.02;
constexpr std::uint64_t kDefaultMinimum = 50;
/// To stop early where a first round was lucky would bias the estimate of all rounds.
constexpr Trust kTrust = Trust::kCautious;

using Units = std::vector<std::uint64_t>;

std::uint64_t total_of(const Units& units) {
  return std::accumulate(units.begin(), units.end(), std::uint64_t{0});
}

class Sizer {
 public:
  Sizer(const Population& population, const SampleSettings& sampling, SamplePlan& plan)
      : population_(population), sampling_(sampling), plan_(plan) {
    std::vector<double> areas;
    for (const ClassPlan& entry : plan.per_class) areas.push_back(entry.mapped_area);
    area_ = std::accumulate(areas.begin(), areas.end(), 0.0);
    outlook_.strata = population.outlooks;
    outlook_.reference_given_map = spread_errors(expected_accuracies(), areas);
    set_area_targets();
    if (sampling.design == SampleDesign::kStratified) plan.allocation = name_of(sampling.rule);
  }

  void run() {
    const bool given = sampling_.rule == Allocation::kGiven;
    const Units units = given ? given_units() : allocate_within_reach(size(), minimum());
    plan_.size = total_of(units);
    require_within_limit(static_cast<double>(plan_.size));
    require_further_units();
    const Units without_minimum = given ? units : allocate_within_reach(plan_.size, 1);
    for (std::size_t h = 0; h < units.size(); ++h) {
      plan_.strata[h].units = units[h];
      plan_.strata[h].raised = units[h] > without_minimum[h];
    }
    const ExpectedPrecision expected = expected_precision(outlook_, units);
    plan_.overall_accuracy = expected.overall_accuracy;
    for (std::size_t k = 0; k < plan_.per_class.size(); ++k) {
      const auto& [in_class, users, producers, share] = expected.per_class[k];
      const Figure area{share.value * area_, share.se * area_};
      plan_.per_class[k] = {plan_.per_class[k].mapped_area, in_class, users, producers, area};
    }
  }

 private:
  struct Target {
    std::vector<double> deviations;
    double se = 0;  ///< As a share of all strata.
  };

  /// The position of a class or a stratum, which `seen` has not had yet.
  template <class Value>
  std::size_t look_up(const Pair<Value>& pair, bool is_stratum, std::vector<bool>& seen) const {
    const std::vector<std::string> titles = titles_of(is_stratum);
    const std::string_view kind = is_stratum ? "stratum" : "class";
    const auto found = is_stratum ? only_stratum(pair.key, pair.place) : population_.find_class(pair.key);
    if (!found) {
      fail("{}: {} is no {} of the ground to sample. Give the code or the name of one of: {}.", pair.place,
           in_quotes(pair.key), kind, list_some(titles));
    }
    seen.resize(titles.size());
    if (seen[*found]) fail("{}: has {} {} twice. Keep one.", pair.place, kind, titles[*found]);
    seen[*found] = true;
    return *found;
  }

  [[nodiscard]] std::optional<std::size_t> only_stratum(const std::string& words,
                                                        const std::string& place) const {
    const std::vector<std::size_t> found = population_.find_strata(words);
    if (found.size() <= 1) return found.empty() ? std::nullopt : std::optional(found[0]);
    fail("{}: {} is {} strata. Name each, as in {}.", place, in_quotes(words), found.size(),
         in_quotes(plan_.strata[found[0]].name));
  }

  [[nodiscard]] std::vector<std::string> titles_of(bool strata) const {
    std::vector<std::string> titles;
    if (strata) std::ranges::transform(plan_.strata, std::back_inserter(titles), &StratumPlan::name);
    if (!strata) std::ranges::transform(plan_.classes, std::back_inserter(titles), &ClassInfo::title);
    return titles;
  }

  void require_all(std::vector<bool> seen, bool strata, std::string_view option) const {
    const std::vector<std::string> titles = titles_of(strata);
    seen.resize(titles.size());
    std::vector<std::string> missing;
    for (std::size_t i = 0; i < titles.size(); ++i) {
      if (!seen[i]) missing.push_back(titles[i]);
    }
    if (!missing.empty()) fail("{}: has nothing for {}. Add it.", option, list_some(missing));
  }

  /// Of the classes. Words that are no class give strata an accuracy of their own.
  std::vector<double> expected_accuracies() {
    std::vector accuracies(plan_.classes.size(), sampling_.accuracy.value_or(kAssumedAccuracy));
    std::vector<bool> seen;
    std::vector breadths(plan_.strata.size(), SIZE_MAX);
    for (const Pair<double>& pair : sampling_.accuracies) {
      if (population_.find_class(pair.key)) {
        accuracies[look_up(pair, false, seen)] = pair.value;
      } else {
        expect_of_strata(pair, breadths);
      }
    }
    std::vector<bool> settled(plan_.classes.size(), true);
    for (const StratumOutlook& stratum : outlook_.strata) {
      if (stratum.accuracy || !stratum.seen.empty()) continue;
      for (const auto& [k, share] : stratum.mapped) settled[k] = !seen.empty() && seen[k];
    }
    if (!seen.empty()) require_all(settled, false, "<<expected-accuracy>>");
    plan_.accuracy_assumed = !sampling_.accuracy && settled != std::vector(settled.size(), true);
    return accuracies;
  }

  /// Of two pairs for one stratum, that which means fewer strata holds. `breadths` has how many that are.
  void expect_of_strata(const Pair<double>& pair, std::vector<std::size_t>& breadths) {
    const std::vector<std::size_t> strata = population_.find_strata(pair.key);
    if (strata.empty()) {
      fail("{}: {} is no class or stratum of the ground to sample. Give a class, or one of: {}.", pair.place,
           in_quotes(pair.key), list_some(titles_of(true)));
    }
    for (const std::size_t h : strata) {
      if (strata.size() == breadths[h])
        fail("{}: has stratum {} twice. Keep one.", pair.place, plan_.strata[h].name);
      if (strata.size() < breadths[h]) outlook_.strata[h].accuracy = pair.value;
      breadths[h] = std::min(breadths[h], strata.size());
    }
  }

  void set_area_targets() {
    std::vector<bool> seen;
    for (const Pair<AreaError>& target : sampling_.area_targets) {
      const std::size_t k = look_up(target, false, seen);
      const double unit = target.value.relative ? plan_.per_class[k].mapped_area : 1;
      area_targets_.push_back(
          {area_deviations(outlook_, static_cast<ClassIndex>(k), kTrust), target.value.size * unit / area_});
    }
  }

  static void require_within_limit(double size) {
    if (size <= kMaxSampleSize) return;
    fail("that needs more than {} units, which is the limit. Ask for less precision, or fewer units.",
         kMaxSampleSize);
  }

  void require_further_units() const {
    if (plan_.size > plan_.earlier_size) return;
    if (sampling_.size || sampling_.rule == Allocation::kGiven) {
      fail_usage(
          "{} has {} points already, and no more would be drawn. Give the <<size>> of all rounds together.",
          sampling_.extend.name, plan_.earlier_size);
    }
    fail(
        "{}: its {} points should meet the target already. Assess it, or give a stricter target or a "
        "<<size>>.",
        sampling_.extend.name, plan_.earlier_size);
  }

  Units given_units() {
    Units units(plan_.strata.size());
    std::vector<bool> seen;
    for (const Pair<double>& pair : sampling_.units) {
      require_within_limit(pair.value);
      const std::size_t h = look_up(pair, true, seen);
      units[h] = static_cast<std::uint64_t>(pair.value);
      if (units[h] >= plan_.strata[h].earlier_units) continue;
      fail_usage("{}: stratum {} has {} points already. Give its points of all rounds together.", pair.place,
                 plan_.strata[h].name, plan_.strata[h].earlier_units);
    }
    require_all(seen, true, "<<allocation>>");
    if (sampling_.size && std::cmp_not_equal(*sampling_.size, total_of(units))) {
      fail_usage("<<allocation>> adds up to {}, and <<size>> is {}. Drop <<size>>.", total_of(units),
                 *sampling_.size);
    }
    for (std::size_t h = 0; h < units.size(); ++h) units[h] = within_reach(h, units[h]);
    return units;
  }

  /// The most units, up to `wanted`, that a stratum can give.
  [[nodiscard]] std::uint64_t within_reach(std::size_t h, std::uint64_t wanted) const {
    const StratumWeight& stratum = population_.weights[h];
    return wanted >= stratum.pixels ? stratum.pixels : std::min(wanted, stratum.most_by_chance());
  }

  [[nodiscard]] std::uint64_t minimum() const {
    if (sampling_.min_per_stratum) return *sampling_.min_per_stratum;
    if (plan_.earlier_size > 0) return 1;
    if (sampling_.design != SampleDesign::kStratified) return sampling_.size ? 1 : 2;
    if (!sampling_.size) return kDefaultMinimum;
    // Half of a small sample stays free for the allocation.
    const std::uint64_t each = *sampling_.size / plan_.strata.size();
    return std::clamp<std::uint64_t>(each / 2, each >= 2 ? 2 : 1, kDefaultMinimum);
  }

  [[nodiscard]] Units allocate_within_reach(std::uint64_t size, std::uint64_t least) const {
    const std::vector<double> deviations =
        area_targets_.empty() ? accuracy_deviations(outlook_, kTrust) : area_targets_[0].deviations;
    std::vector<Quota> quotas;
    for (std::size_t h = 0; h < deviations.size(); ++h) {
      const double score = sampling_.rule == Allocation::kOptimal ? deviations[h] : outlook_.strata[h].weight;
      quotas.push_back({sampling_.rule == Allocation::kEqual ? 1 : score,
                        std::max(least, plan_.strata[h].earlier_units), population_.weights[h].pixels});
    }
    while (true) {
      Units units = allocate(quotas, size);
      bool reached = true;
      for (std::size_t h = 0; h < units.size(); ++h) {
        if (within_reach(h, units[h]) == units[h]) continue;
        quotas[h].most = within_reach(h, units[h]);
        reached = false;
      }
      if (reached) return units;
    }
  }

  std::uint64_t size() {
    const std::uint64_t least = total_of(allocate_within_reach(0, minimum()));
    if (sampling_.size) {
      if (std::cmp_greater_equal(*sampling_.size, least) || least == plan_.earlier_size)
        return *sampling_.size;
      fail_usage("<<size>> {} is too small to give each of {} strata {}. Give at least {}, {}.",
                 *sampling_.size, plan_.strata.size(), minimum(), least,
                 minimum() > 1 ? "or lower <<min-per-stratum>>" : "or merge strata with <<recode-strata>>");
    }
    std::uint64_t size = least;
    std::vector<Target> targets = area_targets_;
    if (sampling_.target_se || area_targets_.empty()) {
      plan_.target_se = sampling_.target_se.value_or(kDefaultTargetSe);
      // Rounding must not turn an exact 400 into 401.
      const double needed =
          size_for_standard_error(accuracy_deviations(outlook_, kTrust), *plan_.target_se) - 1e-6;
      require_within_limit(needed);
      size = std::max(size, static_cast<std::uint64_t>(std::max(0.0, std::ceil(needed))));
      // That formula is free to place every unit, and a later round is not.
      if (plan_.earlier_size > 0)
        targets.push_back({accuracy_deviations(outlook_, kTrust), *plan_.target_se});
    }
    return targets.empty() ? size : size_for(targets, size);
  }

  /// The least size, from `low` on, that meets every target under the allocation in use.
  std::uint64_t size_for(std::span<const Target> targets, std::uint64_t low) {
    const auto meets = [&](std::uint64_t size) {
      const Units units = allocate_within_reach(size, minimum());
      const auto is_met = [&](const Target& target) {
        return expected_standard_error(outlook_, target.deviations, units) <= target.se;
      };
      return total_of(units) < size || std::ranges::all_of(targets, is_met);
    };
    std::uint64_t high = low;
    while (!meets(high)) {
      low = high + 1;
      require_within_limit(static_cast<double>(low));
      high = std::min<std::uint64_t>(2 * high, kMaxSampleSize);
    }
    while (low < high) {
      const std::uint64_t middle = std::midpoint(low, high);
      meets(middle) ? high = middle : low = middle + 1;
    }
    return high;
  }

  const Population& population_;
  const SampleSettings& sampling_;
  SamplePlan& plan_;
  double area_ = 0;
  Outlook outlook_;
  std::vector<Target> area_targets_;
};

}  // namespace

void size_plan(const Population& population, const SampleSettings& sampling, SamplePlan& plan) {
  Sizer(population, sampling, plan).run();
}

}  // namespace mapacc
