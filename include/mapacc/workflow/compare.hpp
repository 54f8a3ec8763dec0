#pragma once

#include "mapacc/model/comparison.hpp"
#include "mapacc/model/input.hpp"
#include "mapacc/model/options.hpp"

namespace mapacc {

/// Compares each map with each other one, on the units of the reference that all of them cover.
MapComparison compare_maps(const InputList& maps, const Input& reference, const Options& options = {},
                           const Execution& execution = {});

/// Compares the kappas of error matrices that come from independent samples.
MapComparison compare_matrices(const InputList& tables, const Options& options = {});

}  // namespace mapacc
