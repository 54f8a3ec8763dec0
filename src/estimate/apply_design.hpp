#pragma once

#include <string_view>

#include "base/message.hpp"
#include "design/assessed_sample.hpp"
#include "mapacc/model/doubt.hpp"
#include "options/settings.hpp"

namespace mapacc {

/// A tally of one or more maps, with what holds for all of them.
struct SettledTally {
  Tally tally;
  std::optional<Design> design;
  ClassTable classes;
};

SettledTally settle(Tally tally, const Settings& settings);

/// Of one map. Throws where no unit is usable, a doubt is open, or the units do not fit the design.
AssessedSample apply_design(SettledTally settled, const Settings& settings);
inline AssessedSample apply_design(Tally tally, const Settings& settings) {
  return apply_design(settle(std::move(tally), settings), settings);
}

/// Takes one of those steps where the units are not the whole reference, so that an error says which `part`
/// it is about.
template <class Step>
auto for_part(std::string_view part, Step step) try {
  return step();
} catch (const UsageError&) {
  throw;
} catch (const Doubt&) {
  throw;
} catch (const Error& error) {
  fail("{} (This is for {}.)", error.text(), part);
}

/// The same sample for each variant that the settings ask for.
std::vector<AssessedSample> variants_of(const AssessedSample& main, const Settings& settings);

}  // namespace mapacc
