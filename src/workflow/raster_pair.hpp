#pragma once

#include <string>

#include "workflow/scan.hpp"

namespace mapacc {

/// Opens a reference raster by --reference-band, --reference-nodata and --reference-crs.
Raster open_reference_raster(const std::string& path, const Options& options,
                             Content content = Content::kClasses);

/// Whether a raster has smaller pixels than another, in that window of the other.
bool is_finer(const Raster& raster, const Raster& other, const Window& overlap);

/// A map and a reference raster, which are compared on the finer of their grids.
class RasterPair {
 public:
  /// Throws where the two cannot be placed on each other, or do not meet unless `may_miss`. The map outlives
  /// the pair, and so do any `others`, which follow the two in each plan.
  RasterPair(const Raster& map, Raster reference, const Options& options, bool may_miss,
             std::span<const Raster* const> others);
  RasterPair(const RasterPair&) = delete;
  RasterPair& operator=(const RasterPair&) = delete;

  [[nodiscard]] bool reference_is_finer() const { return reference_is_finer_; }
  [[nodiscard]] std::string whereabouts() const;

  /// Over the map and then the reference: where they meet, or with `whole_map` all of the map that the grid
  /// holds.
  [[nodiscard]] ScanPlan plan(bool whole_map) const;
  /// The same over all of the map, on its own grid whichever is finer.
  [[nodiscard]] ScanPlan plan_on_map() const;

 private:
  const Raster& map_;
  Raster reference_;
  std::vector<const Raster*> rasters_;
  Window overlap_;  ///< On the map.
  bool reference_is_finer_ = false;
};

}  // namespace mapacc
