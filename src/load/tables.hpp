#pragma once

#include "io/vector/records.hpp"
#include "mapacc/model/options.hpp"
#include "tally/tally.hpp"

namespace mapacc {

// Inputs that hold the map's side too, and so are counted as they are read.

Tally tally_matrix(const Input& input, const Settings& settings);

/// A table with both classes in each row.
Tally tally_labels(const Input& table, const Settings& settings, const Execution& execution);

/// The field of the map's side, which must not be the reference's `field`.
int choose_map_field(Records& records, int field, const ReadingRules& rules,
                     std::span<const std::string_view> usual, Warnings& warnings);

/// Takes each row of the columns for the one pixel of a unit. The tally's map has its labels already.
void count_value_rows(std::vector<std::vector<double>> columns, Tally& tally);

}  // namespace mapacc
