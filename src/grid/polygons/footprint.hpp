#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grid/polygons/filler.hpp"
#include "grid/polygons/overlaps.hpp"
#include "grid/polygons/packed_spans.hpp"
#include "grid/polygons/shapes.hpp"
#include "grid/raster/partition.hpp"

namespace mapacc {

/// What became of a shape on a grid.
enum class Placement : std::uint8_t {
  kOffGrid,
  kPoint,
  kPolygon,
  kSmallPolygon,  ///< Holds no pixel centre, and stands as a point inside it.
  kNoPixel,       ///< On the grid, but too small for a pixel.
  kNoArea,
};

struct FootprintRules {
  PixelRule pixels = PixelRule::kCentre;
  bool small_polygons_as_points = false;
  std::vector<bool> skipped;  ///< By shape, or empty for none.
  /// By shape, for OverlapResolver. Where they are empty, overlapping spans are left as they are.
  std::vector<std::uint32_t> groups, ranks;
  std::string path;  ///< Of the shapes, for messages.
  bool operator==(const FootprintRules&) const = default;
};

/// The spans of one region, by chunk. The spans of a shape with one claim follow each other.
struct RegionSpans {
  std::vector<std::vector<Span>> chunks;
  std::vector<Link> links;
};

/// Shapes laid on a grid and sorted into its regions. Spans are made a region at a time, to keep memory flat.
/// Only those that take less room than their polygon's vertices are made at once, and replace them.
class Footprint {
 public:
  /// `shapes` are in the grid's CRS.
  Footprint(Shapes shapes, const Grid& grid, const Partition& partition, FootprintRules rules, int workers);

  [[nodiscard]] const std::vector<Placement>& placements() const { return placements_; }
  /// The pixels that a shape may take.
  [[nodiscard]] const Window& window(std::size_t shape) const { return windows_[shape]; }
  [[nodiscard]] bool reaches(std::size_t region) const { return starts_[region] != starts_[region + 1]; }

  /// Makes the spans of all regions now and keeps them, for use on many maps, unless they take over
  /// `most_bytes`.
  void keep_spans(std::size_t most_bytes, int workers);

  /// One worker's means to get spans.
  class Cursor {
   public:
    explicit Cursor(const Footprint& footprint);
    /// Valid until the next call.
    const RegionSpans& spans(std::size_t region);

   private:
    struct Polygon {
      std::uint32_t shape;
      Window window;
      std::span<const PackedSpan> packed;
      Shape rings;  ///< Where it has no spans packed.
    };

    void deal(const Cells& chunks);

    const Footprint* footprint_;
    SpanFiller filler_;
    OverlapResolver resolver_;
    std::vector<Polygon> polygons_;
    std::vector<Span> points_, filled_;
    RegionSpans result_;
  };

 private:
  /// The packed spans of some shapes that follow each other.
  struct Batch {
    static constexpr std::size_t kShapes = 128;
    std::vector<PackedSpan> spans;
    std::vector<std::uint32_t> starts{0};  ///< By shape, and one more. None without any span.
    bool needs_rings = false;
  };

  void place_batch(std::size_t index);
  void place(std::size_t index, SpanFiller& filler, std::vector<PackedSpan>& packed);
  [[nodiscard]] std::span<const PackedSpan> packed_spans(std::size_t shape) const;
  void sort_into_regions();

  Shapes shapes_;
  Grid grid_;
  Partition partition_;
  FootprintRules rules_;
  std::vector<Placement> placements_;
  std::vector<Window> windows_;         ///< By shape: the pixels that it may take.
  std::vector<std::size_t> starts_;     ///< By region, into `members_`.
  std::vector<std::uint32_t> members_;  ///< Shapes.
  std::vector<Batch> batches_;
  std::vector<RegionSpans> kept_;
};

}  // namespace mapacc
