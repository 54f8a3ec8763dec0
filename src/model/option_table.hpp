#pragma once

#include "mapacc/model/assessment.hpp"
#include "mapacc/model/options.hpp"

namespace mapacc {

/// The options that differ from their defaults, by their command-line names without the dashes.
NamedValues options_set(const Options& options);

}  // namespace mapacc
