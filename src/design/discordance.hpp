#pragma once

#include "tally/class_table.hpp"

namespace mapacc {

/// Of the units and pixels that a comparison uses, each by its weight.
Discordance count_discordant(const Tally& tally, const ClassTable& classes);

}  // namespace mapacc
