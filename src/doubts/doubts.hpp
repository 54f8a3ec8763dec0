#pragma once

// Where a result hangs on something that the user has not said, the run stops. A doubt travels as a warning
// whose code is among doubt_codes(), so that it is stored in a partial and stays on record once accepted.

#include <string_view>

#include "design/assessed_sample.hpp"
#include "mapacc/model/doubt.hpp"
#include "options/settings.hpp"

namespace mapacc {

/// It keeps the warnings, so that a comparison can stop once for those of all its maps.
class OpenDoubts : public Doubt {
 public:
  OpenDoubts(Doubt doubt, Warnings its_warnings)
      : Doubt(std::move(doubt)), warnings(std::move(its_warnings)) {}

  Warnings warnings;
};

/// Throws OpenDoubts for those of the warnings that are doubts, unless they were accepted.
void stop_on_doubts(const Warnings& warnings, const Settings& settings);

/// Adds what is doubtful of the map to its warnings, and stops. The strata need not be chosen yet.
void resolve_doubts(AssessedSample& sample, const Settings& settings);

}  // namespace mapacc
