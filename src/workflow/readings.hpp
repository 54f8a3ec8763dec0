#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "workflow/reference.hpp"

namespace mapacc {

/// The values of a map under the subjects of some evidence.
struct Readings {
  /// One pixel or, under a plot, several of one row.
  struct Entry {
    std::uint32_t subject;
    Claim claim;
    int row, column;
    std::uint16_t pixels, best;
    std::size_t position;  ///< In the columns.
  };

  std::vector<Entry> entries;                           ///< By subject, and then by place.
  std::vector<std::vector<double>> columns;             ///< By band: the sum over an entry's pixels.
  double low = Box::kInfinity, high = -Box::kInfinity;  ///< Of single pixels, which a mean would hide.

  [[nodiscard]] std::span<const Entry> of(std::uint32_t subject) const;
};

/// Compares a map that has derived classes with points or polygons. Keeps polygons' pixels apart where
/// `by_pixel` is set.
Comparison read_under_features(Reference& reference, const Raster& map, bool by_pixel,
                               const Execution& execution, Readings& readings);

/// Takes each row of a table for a subject's pixel. The evidence has the labels of the derived classes.
Comparison read_rows(std::vector<std::vector<double>> columns, Evidence evidence, const Options& options,
                     Readings& readings);

/// Checks the options for a map and its reference or, where `reference` is empty, for a table that holds
/// both.
void check_table_or_map(const std::string& map, const std::string& reference, const Options& options);

}  // namespace mapacc
