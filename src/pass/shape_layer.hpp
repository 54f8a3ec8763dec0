#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "io/vector/features.hpp"
#include "pass/scan.hpp"

namespace mapacc {

/// Throws unless both or neither have a CRS. `remedy` tells how to give the first one.
void require_comparable_crs(const std::string& path, const Crs& crs, const Raster& map,
                            std::string_view remedy);

/// Adds the doubt about the datum of each raster of a plan, where it matters for the pixels of `map`.
void doubt_datums(const ScanPlan& plan, const Raster& map, Warnings& warnings);

/// The geometry of some features, to be laid on one grid or on many. Any thread may use it.
class ShapeLayer {
 public:
  /// `crs_remedy` tells how to give the features a CRS; none is needed where they have the map's coordinates.
  /// `uses` is how often lay() will be called at most, where that is known: the last call then gives up the
  /// shapes rather than copy them.
  ShapeLayer(Features features, std::optional<std::string> crs_remedy, std::optional<std::size_t> uses = {});

  /// Plans that have one grid and the same rules share their footprint, and its spans.
  std::shared_ptr<const Footprint> lay(const ScanPlan& plan, FootprintRules rules, int workers,
                                       Warnings& warnings) const;

  /// Those of its features.
  [[nodiscard]] ShapeLayer part(std::span<const std::uint32_t> positions) const {
    return {shapes_of(features_, positions), crs_remedy_};
  }

  /// Their shapes are gone once the last of the uses has begun.
  [[nodiscard]] const Features& features() const { return features_; }
  [[nodiscard]] const std::string& path() const { return features_.path; }
  [[nodiscard]] std::string describe_extent() const {
    return mapacc::describe_extent(features_.extent, features_.crs);
  }
  /// The extents of a reference and a map, and a likely cause where the two do not meet.
  [[nodiscard]] std::string whereabouts(const Raster& map, bool any_on_map) const;

 private:
  struct Laid {
    Grid grid;
    Crs crs;
    Partition partition;
    FootprintRules rules;
    Warnings warnings;
    std::shared_ptr<const Footprint> footprint;
  };

  std::optional<std::string> crs_remedy_;
  mutable std::mutex mutex_;
  mutable Features features_;
  mutable std::optional<std::size_t> uses_;
  mutable std::deque<Laid> recent_;
};

/// Polygons that select ground rather than label it: an area of interest, or zones.
struct Outlines {
  ShapeLayer shapes;
  std::vector<std::uint16_t> values;  ///< By shape. Those of 0 are left out, and different ones conflict.
  Labels names;                       ///< Of zones: by value, less 1.
  Warnings warnings;

  /// Throws where none of the polygons lies on the plan's grid, unless `may_miss`.
  [[nodiscard]] Overlay lay(const ScanPlan& plan, int workers, Warnings& found, bool may_miss) const;
};

}  // namespace mapacc
