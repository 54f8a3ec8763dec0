#pragma once

#include "count/neighbours.hpp"
#include "load/load.hpp"
#include "load/reference.hpp"
#include "tally/tally.hpp"

namespace mapacc {

/// Reads a reference for so many passes at most, and gives its units the strata of any raster of strata.
ReferenceData open_reference(const Input& input, const LoadedOptions& options, std::size_t passes,
                             const Execution& execution, Content content = Content::kClasses);

/// A tally without counts. Throws where the legends of the maps and the reference contradict each other.
Tally start_tally(std::span<const Raster> maps, const Settings& settings, Reference reference = {},
                  Warnings warnings = {});

struct CountRequest {
  /// Where the map is one tile of a larger, which the reference may miss.
  const Neighbours* neighbours = nullptr;
  /// Takes a map's scores or measurements as they pass. Without it, the tally keeps those under features.
  const PixelVisitor* visitor = nullptr;
  bool keep_plan = false;
};

struct Counted {
  Tally tally;
  std::optional<ScanPlan> plan;  ///< On request: the pass over the map and the reference, to make it again.
};

/// Counts one map against the reference, or several on the ground that they share.
Counted count(std::span<const Raster> maps, const ReferenceData& data, const LoadedOptions& options,
              const Execution& execution, const CountRequest& request = {});
/// The same for a reference that is counted once, which spares a copy of its units.
Counted count(const Raster& map, ReferenceData data, const LoadedOptions& options, const Execution& execution,
              const CountRequest& request = {});

/// Counts the classes of a map alone, or the transitions between two, into the totals.
Tally count_map(std::span<const Raster> maps, const LoadedOptions& options, const Execution& execution);

}  // namespace mapacc
