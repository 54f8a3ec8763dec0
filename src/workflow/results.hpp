#pragma once

#include <string>

#include "mapacc/model/assessment.hpp"
#include "mapacc/model/options.hpp"

namespace mapacc {

/// The unit that areas are reported in, and its size in the unit that they were counted in.
struct AreaScale {
  std::string unit;
  double size = 1;
};

/// Areas are counted in square metres, or `in_pixels` where the map has no CRS.
AreaScale area_scale(const Options& options, bool in_pixels);

Provenance provenance_of(std::string command, NamedValues inputs, const Options& options);

}  // namespace mapacc
