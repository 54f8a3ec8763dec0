#include "design/lenient.hpp"

#include <algorithm>
#include <tuple>

#include "base/message.hpp"

namespace mapacc {
namespace {

/// By alternate label: its class after recoding, which need not be one of the result's.
std::vector<ClassKey> alternate_classes(const Reference& reference, const ClassScheme& scheme) {
  std::vector<ClassKey> keys;
  for (const std::string& label : reference.alternate_labels.texts()) {
    const Resolved found = scheme.resolve(Axis::kReference, label);
    if (!found.ignored)
      scheme.require_match(found.final, label, reference.name + ", <<alternate-field>>", true);
    keys.push_back(found.final);
  }
  return keys;
}

/// Ignored classes do not vote. A tie goes to the centre's class or, if that is not in it, to the lowest
/// code.
ClassId commonest_in_window(const AssessedSample& sample, std::uint32_t unit, ClassId centre) {
  std::map<ClassId, std::uint32_t> pixels{{centre, 0}};
  for (const WindowVote& vote :
       std::ranges::equal_range(sample.tally.window_votes, unit, {}, &WindowVote::unit)) {
    const LabelClass& shown = sample.classes.of_map()[vote.label];
    if (!shown.ignored) pixels[shown.id] += vote.pixels;
  }
  const auto standing = [&](const auto& entry) {
    return std::tuple(-std::int64_t{entry.second}, entry.first != centre, sample.classes.key(entry.first));
  };
  return std::ranges::min_element(pixels, {}, standing)->first;
}

class LenientJudge {
 public:
  explicit LenientJudge(AssessedSample& sample)
      : sample_(sample),
        units_(sample.units),
        alternates_(alternate_classes(sample.tally.reference, sample.classes.scheme())) {}

  void judge(std::uint32_t unit) {
    Fate& fate = units_.fates[unit];
    units_.for_each_part(sample_.tally, unit, [&](std::uint32_t strict, const Count* count) {
      if (units_.outcomes[strict].excluded) return;
      const std::uint32_t lenient = outcome_for(unit, strict);
      (count != nullptr ? units_.count_outcomes[count - sample_.tally.counts.data()] : fate.outcome) =
          lenient;
      const auto sum = count != nullptr || fate.repeats ? &Outcome::clustered : &Outcome::units;
      const double amount = count != nullptr ? count->size.pixels : 1;
      units_.outcomes[strict].*sum -= amount;
      units_.outcomes[lenient].*sum += amount;
    });
  }

 private:
  std::uint32_t outcome_for(std::uint32_t unit, std::uint32_t strict) {
    Outcome outcome = units_.outcomes[strict];
    outcome.units = outcome.clustered = outcome.area = 0;
    outcome.window = commonest_in_window(sample_, unit, sample_.mapped(outcome));
    const LabelId alternate = sample_.tally.reference.units[unit].alternate;
    if (alternate != kNoLabel && alternates_[alternate] == sample_.classes.key(outcome.window))
      outcome.reference = outcome.window;
    const auto [at, added] = made_.try_emplace({strict, outcome.window, outcome.reference},
                                               static_cast<std::uint32_t>(units_.outcomes.size()));
    if (added) units_.outcomes.push_back(outcome);
    return at->second;
  }

  const AssessedSample& sample_;
  SamplingUnits& units_;
  std::vector<ClassKey> alternates_;
  /// By strict outcome, and by the lenient classes of the map and the reference.
  std::map<std::tuple<std::uint32_t, ClassId, ClassId>, std::uint32_t> made_;
};

}  // namespace

AssessedSample judged_leniently(AssessedSample sample) {
  if (!sample.units.fractions.empty()) {
    fail_usage("<<alternate-field>> and <<window>> need units of one class, and those of {} have shares.",
               sample.tally.reference.name);
  }
  LenientJudge judge(sample);
  for (std::uint32_t unit = 0; unit < sample.units.fates.size(); ++unit) judge.judge(unit);
  sample.variant = Variant::kLenient;
  return sample;
}

void allow_lenient_cells(const Tally& tally, Sample& sample) {
  sample.has_alternates = tally.reference.alternate_labels.size() > 0;
  sample.has_windows = !tally.window_votes.empty();
  for (Stratum& stratum : sample.strata) {
    if (sample.has_windows && stratum.map_classes && !stratum.map_classes->empty())
      stratum.map_classes.reset();
  }
}

}  // namespace mapacc
