#pragma once

#include "design/assessed_sample.hpp"
#include "mapacc/model/input.hpp"

namespace mapacc {

/// The only one as "map", or else "map_1", "map_2" and so on.
NamedValues map_inputs(const InputList& maps);

/// With the classes that a sample's file ignores and recodes, for a provenance.
Options with_drawn_options(Options options, const Tally& tally);

/// The accuracy of the map, with its provenance.
Assessment assessment_of(const AssessedSample& assessed, const Settings& settings, std::string command,
                         NamedValues inputs, const Options& options);

}  // namespace mapacc
