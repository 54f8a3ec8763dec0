#pragma once

#include "design/assessed_sample.hpp"

// Lenient figures: a unit's alternate label is right too, and the map shows the commonest class of its
// window.

namespace mapacc {

/// The same units in the same strata, with the classes that those rules give them.
AssessedSample judged_leniently(AssessedSample sample);

/// Keeps the limits from ruling out a cell that only strict classes could not reach.
void allow_lenient_cells(const Tally& tally, Sample& sample);

}  // namespace mapacc
