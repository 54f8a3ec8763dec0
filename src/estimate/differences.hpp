#pragma once

#include "mapacc/model/comparison.hpp"
#include "tally/tally.hpp"

namespace mapacc {

/// Each map of a tally, and the differences of each pair. Fills in all but the provenances.
MapComparison estimate_comparison(Tally tally, const Settings& settings, int workers);

/// The same for matrices from independent samples.
MapComparison estimate_comparison(std::vector<ComparedMap> matrices, const Settings& settings);

}  // namespace mapacc
