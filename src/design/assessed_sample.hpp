#pragma once

#include "design/units.hpp"

namespace mapacc {

/// The tally of one map under its design. It is made once, and every figure, zone and layer is drawn from it.
struct AssessedSample {
  Tally tally;  ///< As settle_design() left it.
  std::optional<Design>
      design;  ///< The one that holds: stated, read from a sample's file, or found to be a census.
  ClassTable classes;
  Strata strata;
  SamplingUnits units;
  std::vector<StratumId> sampled;    ///< The strata that estimates rest on, in the order of a result.
  std::vector<std::int32_t> places;  ///< By stratum: its position among those, or -1.
  Warnings warnings;                 ///< Those of the tally, and the doubts.
  std::optional<Variant> variant;    ///< None for the main figures.

  /// The class that the map shows in an outcome that is not excluded.
  [[nodiscard]] ClassId mapped(const Outcome& outcome) const {
    return outcome.window != kOutside ? outcome.window : classes.on(tally.states[outcome.state]).id;
  }
  /// Whether the map has a class that counts there, and only the reference's is ignored.
  [[nodiscard]] bool ignores_reference_only(const Outcome& outcome) const {
    return outcome.excluded == Exclusion::kIgnored && classes.in_population(tally.states[outcome.state]);
  }
  /// The position of an outcome's stratum among the sampled, or -1 where it counts in none.
  [[nodiscard]] std::int32_t place(const Outcome& outcome) const {
    return outcome.stratum == kNoStratum ? -1 : places[outcome.stratum];
  }
};

}  // namespace mapacc
