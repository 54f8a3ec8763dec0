#pragma once

#include <string>

#include "mapacc/model/assessment.hpp"
#include "mapacc/model/input.hpp"
#include "mapacc/model/options.hpp"

namespace mapacc {

/// Assesses a classified raster against reference points, polygons or another raster.
Assessment assess(const Input& map, const Input& reference, const Options& options = {},
                  const Execution& execution = {});

/// Assesses from an error matrix in a table.
Assessment assess_matrix(const Input& table, const Options& options = {});

/// Assesses from a table or vector layer with a row per unit, which holds both its classes.
Assessment assess_labels(const Input& table, const Options& options = {}, const Execution& execution = {});

}  // namespace mapacc
