#pragma once

#include "mapacc/model/picture.hpp"
#include "workflow/hindsight.hpp"

namespace mapacc {

/// Takes each pixel from the map's own pixel under its centre: overviews may be averaged, and so invent
/// classes.
MapPicture picture_of(const Hindsight& hindsight, const ScanPlan& plan, bool census,
                      const Execution& execution);

}  // namespace mapacc
