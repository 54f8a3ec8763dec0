#pragma once

#include <memory>

#include "grid/polygons/footprint.hpp"
#include "io/raster/aligned_reader.hpp"

namespace mapacc {

/// Polygons drawn into a plane of 16 bits, which is 0 outside them.
struct Overlay {
  /// Stands where polygons with different values overlap.
  static constexpr std::uint16_t kOverlap = 0xffff;

  std::shared_ptr<const Footprint> footprint;
  std::vector<std::uint16_t> values;  ///< By shape.
};

/// The ground around some classes of a map, up to a distance between the centres of pixels.
struct Buffer {
  std::function<bool(Code)> surrounds;
  int pixels = 1;
};

enum class Reach {
  kReference,   ///< Only the blocks that the reference touches.
  kEverywhere,  ///< Every block in the area of interest too.
};

/// One pass over rasters, on the grid of one of them.
struct ScanPlan {
  ScanPlan(const Raster& base_raster, std::span<const Raster* const> all, Reach pass_reach,
           std::optional<Window> extent = {});
  ScanPlan(const Raster& raster, Reach pass_reach);

  /// They change the partition, and so come before any shapes. The first raster must be the base.
  void set_buffers(std::vector<Buffer> all);

  /// When a region is read. It is also the region that is read at a turn.
  [[nodiscard]] std::size_t turn_of(std::size_t region) const {
    return from_below ? partition.regions.size() - 1 - region : region;
  }

  Raster base;
  Reach reach;
  std::vector<Alignment> rasters;
  Partition partition;
  bool from_below;  ///< The last region is read first.
  std::optional<Overlay> aoi, zones;
  /// Their plane of bytes has the number, from 1, of the first that holds a pixel. None holds the classes
  /// that any surrounds.
  std::vector<Buffer> buffers;
  std::shared_ptr<const Footprint> reference;
};

/// A part of a chunk, decoded.
struct Patch {
  Window window;
  bool whole;  ///< It is to be counted everywhere; otherwise it only encloses the spans.
  /// Those of each raster in turn, then the area of interest, the zones and the buffers, where there are any.
  std::span<const Plane> planes;
  std::span<const Span> spans;  ///< Of the reference.
};

/// What a pass notices beside what it is asked for.
struct Findings {
  std::vector<Link> links;  ///< Between overlapping polygons of the reference, in order.
  Warnings doubts;          ///< Of values that may mark gaps, which only all the pixels together show.
};

/// Decodes each wanted block once, on `worker_count(execution.threads)` workers, and calls `visit(worker,
/// patch)`.
Findings scan(const ScanPlan& plan, const Execution& execution,
              const std::function<void(int, const Patch&)>& visit);

/// The same execution, for a step that makes up the given part of the progress.
Execution step_of(const Execution& execution, double from, double to);

}  // namespace mapacc
