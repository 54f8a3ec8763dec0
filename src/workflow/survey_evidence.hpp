#pragma once

#include <vector>

#include "workflow/evidence.hpp"
#include "workflow/survey.hpp"

namespace mapacc {

/// Adds to the evidence a Ground for each finding, with raster `map` as the map, and gives its position by
/// finding. Grounds that the evidence has already are used again.
std::vector<std::uint32_t> add_grounds(const Survey& survey, std::size_t map, Evidence& evidence);

/// Adds the survey's totals to those of the evidence.
void add_totals(const Survey& survey, const std::vector<std::uint32_t>& grounds, const PixelWeights& weights,
                Evidence& evidence);

/// Gives the evidence's subjects, one for each shape, their counts. With `weights`, these have areas.
void set_counts(Survey&& survey, const std::vector<std::uint32_t>& grounds, const PixelWeights* weights,
                Evidence& evidence);

/// Notes what the grid made of each subject's shape.
void set_placements(const Footprint& footprint, Evidence& evidence);

}  // namespace mapacc
