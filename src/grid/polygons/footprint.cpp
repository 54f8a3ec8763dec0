#include "grid/polygons/footprint.hpp"

#include <atomic>
#include <numeric>
#include <optional>
#include <utility>

#include <hwy/cache_control.h>

#include "grid/raster/parallel.hpp"
#include "mapacc/model/error.hpp"

namespace mapacc {
namespace {

// Both lie far above real use, and keep a flood of huge polygons from exhausting memory.
constexpr std::size_t kMaxRegionMembers = std::size_t{1} << 27;
constexpr std::size_t kMaxRegionSpans = std::size_t{1} << 23;

[[noreturn]] void throw_too_intricate(const std::string& path) {
  throw Error(path +
              ": the polygons are too many or too intricate where they lie on top of each other. Remove "
              "the duplicates, or dissolve the polygons by class.");
}

Box pixel_bounds(Shape shape, const Grid& grid) {
  Box box;
  if (grid.rotated()) {
    for (const Ring& ring : shape) {
      for (const Point point : ring.points()) box.add(grid.to_pixel(point));
    }
  } else {
    const Box world = bounds(shape);
    box.add(grid.to_pixel(world.min));
    box.add(grid.to_pixel(world.max));
  }
  return box;
}

Window pixel_under(Point world, const Grid& grid, const Window& limit) {
  const Point pixel = grid.to_pixel(world);
  return window_around({pixel, pixel}, limit);
}

// Always inline, or g++ takes it for a function without effect and drops the call.
template <class T>
HWY_INLINE void prefetch(std::span<T> items) {
  constexpr std::size_t kLine = 64, kMostBytes = 512;
  const std::span bytes = std::as_bytes(items).first(std::min(items.size_bytes(), kMostBytes));
  for (std::size_t i = 0; !bytes.empty() && i < bytes.size() + kLine - 1; i += kLine)
    hwy::Prefetch(&bytes[std::min(i, bytes.size() - 1)]);
}

bool takes_any_pixel(SpanFiller& filler, Shape shape, const Window& window) {
  constexpr int kRows = 256;
  thread_local std::vector<Span> spans;
  spans.clear();
  for (int top = window.top; top < window.bottom && spans.empty(); top += kRows) {
    filler.fill(shape, 0, {window.left, top, window.right, std::min(top + kRows, window.bottom)}, spans);
  }
  return !spans.empty();
}

/// Tells whether it has packed any span.
bool pack_if_small(SpanFiller& filler, Shape shape, const Window& window, std::vector<PackedSpan>& packed) {
  if (!is_worth_packing(window.height(), window, shape)) return false;
  thread_local std::vector<Span> spans;
  spans.clear();
  filler.fill(shape, 0, window, spans);
  if (!is_worth_packing(spans.size(), window, shape)) return false;
  pack(spans, window, packed);
  return !spans.empty();
}

}  // namespace

Footprint::Footprint(Shapes shapes, const Grid& grid, const Partition& partition, FootprintRules rules,
                     int workers)
    : shapes_(std::move(shapes)),
      grid_(grid),
      partition_(partition),
      rules_(std::move(rules)),
      placements_(shapes_.size(), Placement::kOffGrid) {
  windows_.reserve(shapes_.size());
  shapes_.use_up([&](std::size_t end) {
    const std::size_t first = batches_.size();
    // In rounds that are enough for all workers, even where a few shapes have all the vertices.
    const std::size_t round = 8 * Batch::kShapes * workers;
    windows_.resize(std::min(shapes_.size(), (end + round - 1) / round * round));
    batches_.resize((windows_.size() + Batch::kShapes - 1) / Batch::kShapes);
    run_tasks(batches_.size() - first, workers, [&](int, std::size_t i) { place_batch(first + i); });
  });
  if (std::ranges::none_of(batches_, &Batch::needs_rings)) shapes_ = {};
  sort_into_regions();
}

void Footprint::place_batch(std::size_t index) {
  Batch& batch = batches_[index];
  SpanFiller filler(grid_, rules_.pixels);
  thread_local std::vector<PackedSpan> packed;
  packed.clear();
  const std::size_t first = index * Batch::kShapes;
  for (std::size_t i = first; i < std::min(shapes_.size(), first + Batch::kShapes); ++i) {
    place(i, filler, packed);
    const bool needs_rings = placements_[i] == Placement::kPolygon && packed.size() == batch.starts.back();
    if (!needs_rings) shapes_.clear(i);
    batch.needs_rings |= needs_rings;
    batch.starts.push_back(static_cast<std::uint32_t>(packed.size()));
  }
  batch.spans = packed;
  if (packed.empty()) batch.starts = std::vector<std::uint32_t>();
}

std::span<const PackedSpan> Footprint::packed_spans(std::size_t shape) const {
  const Batch& batch = batches_[shape / Batch::kShapes];
  if (batch.spans.empty()) return {};
  const std::size_t i = shape % Batch::kShapes;
  return std::span(batch.spans).first(batch.starts[i + 1]).subspan(batch.starts[i]);
}

void Footprint::place(std::size_t index, SpanFiller& filler, std::vector<PackedSpan>& packed) {
  const Shape shape = shapes_[index];
  if (shape.empty() || (!rules_.skipped.empty() && rules_.skipped[index])) return;
  const Window& extent = partition_.regions.whole();
  const auto settle = [&](Placement placement, const Window& window) {
    if (window.empty()) return;
    placements_[index] = placement;
    windows_[index] = window;
  };
  if (is_point(shape)) return settle(Placement::kPoint, pixel_under(*shape[0].first, grid_, extent));

  const Box box = pixel_bounds(shape, grid_);
  const Window window = window_around(box, extent);
  if (window.empty()) return;
  if (pack_if_small(filler, shape, window, packed)) return settle(Placement::kPolygon, window);
  // Centres beyond the grid count too, so that a polygon is small on every chunk of a map, or on none.
  constexpr int kBeyond = 1024;
  const Window near{window.left - kBeyond, window.top - kBeyond, window.right + kBeyond,
                    window.bottom + kBeyond};
  if ((rules_.pixels != PixelRule::kInside && holds_centre_in_middle_row(shape, grid_, box)) ||
      takes_any_pixel(filler, shape, window_around(box, near))) {
    return settle(Placement::kPolygon, window);
  }
  const std::optional<Point> inside = interior_point(shape);
  if (!inside) {
    placements_[index] = Placement::kNoArea;
  } else if (rules_.small_polygons_as_points && rules_.pixels != PixelRule::kInside) {
    settle(Placement::kSmallPolygon, pixel_under(*inside, grid_, extent));
  } else if (!pixel_under(*inside, grid_, extent).empty()) {
    placements_[index] = Placement::kNoPixel;
  }
}

void Footprint::sort_into_regions() {
  const Cells& regions = partition_.regions;
  starts_.assign(regions.size() + 2, 0);
  std::size_t members = 0;
  for (const Window& window : windows_) {
    regions.for_each_under(window, [&](std::size_t region) {
      ++starts_[region + 2];
      if (++members > kMaxRegionMembers) throw_too_intricate(rules_.path);
    });
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  members_.resize(members);
  for (std::uint32_t shape = 0; shape < windows_.size(); ++shape) {
    regions.for_each_under(windows_[shape],
                           [&](std::size_t region) { members_[starts_[region + 1]++] = shape; });
  }
}

void Footprint::keep_spans(std::size_t most_bytes, int workers) {
  std::vector<RegionSpans> kept(partition_.regions.size());
  std::vector<Cursor> cursors(workers, Cursor(*this));
  std::atomic<std::size_t> bytes = 0;
  run_tasks(kept.size(), workers, [&](int worker, std::size_t region) {
    if (bytes > most_bytes) return;
    kept[region] = cursors[worker].spans(region);
    for (const std::vector<Span>& spans : kept[region].chunks)
      bytes += sizeof(std::vector<Span>) + spans.size() * sizeof(Span);
  });
  if (bytes > most_bytes) return;
  kept_ = std::move(kept);
  batches_.clear();
  shapes_ = {};
}

Footprint::Cursor::Cursor(const Footprint& footprint)
    : footprint_(&footprint),
      filler_(footprint.grid_, footprint.rules_.pixels),
      resolver_(footprint.rules_.groups, footprint.rules_.ranks) {}

const RegionSpans& Footprint::Cursor::spans(std::size_t region) {
  const Footprint& all = *footprint_;
  if (!all.kept_.empty()) return all.kept_[region];

  const Cells chunks = all.partition_.chunks(region);
  result_.chunks.resize(std::max(result_.chunks.size(), chunks.size()));
  for (std::vector<Span>& spans : result_.chunks) spans.clear();
  result_.links.clear();

  const std::span members(all.members_.data() + all.starts_[region],
                          all.starts_[region + 1] - all.starts_[region]);
  std::size_t spans = 0;
  // Gathered in a loop of their own, as the shapes of a region lie scattered in memory and the loads can
  // overlap.
  polygons_.clear();
  points_.clear();
  for (const std::uint32_t shape : members) {
    const Window& window = all.windows_[shape];
    if (all.placements_[shape] == Placement::kPolygon) {
      const std::span<const PackedSpan> packed = all.packed_spans(shape);
      polygons_.push_back({shape, window, packed, packed.empty() ? all.shapes_[shape] : Shape()});
    } else {
      points_.push_back({window.top, window.left, window.right, {shape, Claim::kOwn}});
    }
  }
  for (std::size_t i = 0; i < polygons_.size(); ++i) {
    const auto& [shape, window, packed, rings] = polygons_[i];
    const Polygon& later = polygons_[std::min(i + 6, polygons_.size() - 1)];
    prefetch(later.packed);
    prefetch(later.rings);
    if (const Shape next = polygons_[std::min(i + 3, polygons_.size() - 1)].rings; !next.empty())
      prefetch(next[0].points());
    const std::size_t chunk = chunks.whole().holds(window) ? chunks.at(window.left, window.top) : 0;
    const bool in_one_chunk = chunks[chunk].holds(window);
    std::vector<Span>& target = in_one_chunk ? result_.chunks[chunk] : filled_;
    const std::size_t before = target.size();
    packed.empty() ? filler_.fill(rings, shape, chunks.whole(), target)
                   : unpack(packed, window, shape, chunks.whole(), target);
    spans += target.size() - before;
    if (spans > std::max(kMaxRegionSpans, chunks.whole().pixels())) throw_too_intricate(all.rules_.path);
    if (!in_one_chunk) deal(chunks);
  }
  try {
    for (std::size_t chunk = 0; chunk < chunks.size() && !all.rules_.groups.empty(); ++chunk) {
      resolver_.resolve(chunks[chunk], result_.chunks[chunk], result_.links);
    }
  } catch (const Error& error) {
    throw Error(all.rules_.path + ": " + error.what());
  }
  // Points come last, as each counts whatever else lies there.
  for (const Span& point : points_) result_.chunks[chunks.at(point.begin, point.row)].push_back(point);
  return result_;
}

// Moves the filled spans to their chunks, cutting them at the borders.
void Footprint::Cursor::deal(const Cells& chunks) {
  std::size_t chunk = 0;
  Window window = chunks[chunk];
  for (Span span : filled_) {
    for (; span.begin < span.end; span.begin = window.right) {
      if (!window.holds({span.begin, span.row, span.begin + 1, span.row + 1})) {
        chunk = chunks.at(span.begin, span.row);
        window = chunks[chunk];
      }
      result_.chunks[chunk].push_back({span.row, span.begin, std::min(span.end, window.right), span.by});
    }
  }
  filled_.clear();
}

}  // namespace mapacc
