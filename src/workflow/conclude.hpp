#pragma once

#include <optional>
#include <string>

#include "workflow/class_scheme.hpp"
#include "workflow/evidence.hpp"

namespace mapacc {

/// From what was counted to what it says of the map. Fills in all but the provenance.
Assessment conclude(const Evidence& evidence, const Options& options, std::optional<Design> design);

struct Observations;

/// Throws where no unit is usable, with the reasons and both extents.
void require_usable_unit(const Evidence& evidence, const Observations& observations);

/// The scheme for the legends and the labels of some evidence.
ClassScheme scheme_for(const Evidence& evidence, const Options& options);

}  // namespace mapacc
