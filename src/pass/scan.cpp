#include "pass/scan.hpp"

#include <mutex>
#include <ranges>

#include "classes/fill_values.hpp"
#include "grid/raster/parallel.hpp"
#include "io/files/gdal.hpp"
#include "io/raster/georeferencing.hpp"
#include "pass/buffer_painter.hpp"
#include "pass/gap_values.hpp"

namespace mapacc {
namespace {

std::vector<Alignment> align_all(const Raster& base, std::span<const Raster* const> all) {
  require_grids(all);
  std::vector<Alignment> alignments;
  alignments.reserve(all.size());
  for (const Raster* raster : all) alignments.emplace_back(*raster, base.grid, base.crs);
  return alignments;
}

/// The work lies in the finer raster, so a region is as tall as some 2,048 rows of that.
Partition partition_for_means(const Window& extent, double fineness) {
  constexpr int kWidth = 2048;
  const int rows = std::max(1, static_cast<int>(2048 / fineness));
  Partition partition(extent, kWidth, 1);
  partition.chunk_height = std::min(rows, 128);
  partition.regions = Cells(extent, kWidth, rows / partition.chunk_height * partition.chunk_height);
  return partition;
}

/// Where a block across the border of two regions is decoded twice, they are as tall as leaves 64 or so.
int tall_region(const Window& extent) {
  return static_cast<int>(std::clamp<std::size_t>(extent.pixels() >> 19, 1024, 4096));
}

Partition partition_for(const Window& extent, std::span<const Alignment> rasters, Reach reach) {
  int width = 1;
  int height = 1;
  bool whole_mosaic = false;
  for (const Alignment& alignment : rasters) {
    if (alignment.averaged()) return partition_for_means(extent, alignment.fineness());
    const Raster& raster = alignment.raster();
    const bool in_own_blocks = !raster.mosaic && alignment.same_pixels();
    if (const int strip = alignment.strip_width(); strip > 0 && !in_own_blocks) {
      // Narrower chunks would each decode all of a strip.
      width = std::max(width, strip);
      height = std::max(height, rows_of_strips(strip));
    } else if (!in_own_blocks) {
      whole_mosaic = whole_mosaic || (raster.mosaic && reach == Reach::kEverywhere);
      height = std::max(height, 512);
      width =
          std::max(width, whole_mosaic ? 2048 : 512);  // Each read of a mosaic goes through all its sources.
    } else {
      width = std::max(width, raster.block_width * std::max(1, 256 / raster.block_width));
      height = std::max(height, raster.block_height);
    }
  }
  if (!whole_mosaic) return {extent, width, height};
  return {extent, width, height, tall_region(extent)};
}

/// A raster that decodes only forwards would start again for each row of regions.
bool is_read_from_below(std::span<const Alignment> rasters) {
  auto sequential =
      rasters | std::views::filter([](const Alignment& each) { return each.stored().sequential; });
  return !sequential.empty() && std::ranges::all_of(sequential, &Alignment::upside_down);
}

Window window_of(std::span<const Span> spans) {
  Window window{spans[0].begin, spans[0].row, spans[0].end, spans[0].row + 1};
  for (const Span& span : spans) {
    window = {std::min(window.left, span.begin), std::min(window.top, span.row),
              std::max(window.right, span.end), std::max(window.bottom, span.row + 1)};
  }
  return window;
}

class OverlayPainter {
 public:
  explicit OverlayPainter(const Overlay& overlay) : overlay_(&overlay), cursor_(*overlay.footprint) {}

  void enter(std::size_t region) { spans_ = &cursor_.spans(region); }
  [[nodiscard]] bool reaches(std::size_t chunk) const { return !spans_->chunks[chunk].empty(); }

  Plane paint(std::size_t chunk, const Window& window) {
    buffer_.cover(window);
    buffer_.fill(0);
    for (const Span& span : spans_->chunks[chunk]) {
      const Window part = Window{span.begin, span.row, span.end, span.row + 1}.within(window);
      if (part.empty()) continue;
      const bool agreed = span.by.claim == Claim::kOwn || span.by.claim == Claim::kShared;
      std::fill_n(reinterpret_cast<std::uint16_t*>(buffer_.at(part.left, part.top)), part.width(),
                  agreed ? overlay_->values[span.by.shape] : Overlay::kOverlap);
    }
    return buffer_.plane(window);
  }

 private:
  const Overlay* overlay_;
  Footprint::Cursor cursor_;
  const RegionSpans* spans_ = nullptr;
  PlaneBuffer buffer_{sizeof(std::uint16_t)};
};

/// Looks for untagged gaps among the values of a raster that is averaged, as no later step sees those.
class FineValues {
 public:
  explicit FineValues(const Raster& raster) : raster_(&raster), watch_(raster) {}

  void see(const std::vector<double>& values) {
    watch_.see({&values, 1}, values.size());
    double low = low_;
    double high = high_;
    for (const double value : values) {
      low = std::min(low, value);  // In this order, NaN loses.
      high = std::max(high, value);
    }
    low_ = low;
    high_ = high;
  }
  void merge(const FineValues& other) {
    watch_.merge(other.watch_);
    low_ = std::min(low_, other.low_);
    high_ = std::max(high_, other.high_);
  }
  [[nodiscard]] Warnings doubts() const {
    Warnings found =
        doubt_extremes(raster_->path(), low_, high_, raster_->choice.nodata, raster_->nodata_code);
    watch_.add_doubts(found);
    return found;
  }

 private:
  const Raster* raster_;
  GapWatch watch_;
  double low_ = Box::kInfinity, high_ = -Box::kInfinity;
};

/// All that one worker holds.
class Scanner {
 public:
  explicit Scanner(const ScanPlan& plan) : plan_(plan) {
    readers_.reserve(plan.rasters.size());
    for (const Alignment& alignment : plan.rasters) {
      if (alignment.averaged()) fine.emplace(alignment.stored());
      readers_.emplace_back(alignment, plan.partition, [this](const auto& values) { fine->see(values); });
      for (const AlignedReader& earlier : readers_) {
        if (readers_.back().share_handle(earlier)) break;
      }
    }
    if (plan.aoi) painters_.emplace_back(*plan.aoi);
    if (plan.zones) painters_.emplace_back(*plan.zones);
    if (!plan.buffers.empty()) buffers_.emplace(plan);
    if (plan.reference) cursor_.emplace(*plan.reference);
  }

  void scan_region(std::size_t region, const std::function<void(const Patch&)>& visit) {
    const RegionSpans* reference = cursor_ ? &cursor_->spans(region) : nullptr;
    if (reference != nullptr) links.insert(links.end(), reference->links.begin(), reference->links.end());
    for (OverlayPainter& painter : painters_) painter.enter(region);
    const Cells chunks = plan_.partition.chunks(region);
    for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk) {
      const auto spans = reference != nullptr ? std::span(reference->chunks[chunk]) : std::span<const Span>();
      const bool whole =
          plan_.reach == Reach::kEverywhere && (!plan_.aoi || painters_.front().reaches(chunk));
      if (!whole && spans.empty()) continue;
      const Window window = whole ? chunks[chunk] : window_of(spans);
      planes_.clear();
      for (std::size_t i = 0; i < readers_.size(); ++i) {
        std::ranges::copy(i == 0 && buffers_ ? buffers_->read(window) : readers_[i].read(window),
                          std::back_inserter(planes_));
      }
      for (OverlayPainter& painter : painters_) planes_.push_back(painter.paint(chunk, window));
      if (buffers_) planes_.push_back(buffers_->paint(window));
      visit({window, whole, planes_, spans});
    }
  }

  std::vector<Link> links;
  std::optional<FineValues> fine;  ///< Only a reference is ever averaged.

 private:
  const ScanPlan& plan_;
  std::vector<AlignedReader> readers_;
  std::vector<OverlayPainter> painters_;
  std::optional<BufferPainter> buffers_;
  std::optional<Footprint::Cursor> cursor_;
  std::vector<Plane> planes_;
};

std::vector<std::size_t> regions_to_scan(const ScanPlan& plan) {
  std::vector<std::size_t> regions;
  for (std::size_t turn = 0; turn < plan.partition.regions.size(); ++turn) {
    const std::size_t region = plan.turn_of(turn);
    const bool whole =
        plan.reach == Reach::kEverywhere && (!plan.aoi || plan.aoi->footprint->reaches(region));
    if (whole || (plan.reference && plan.reference->reaches(region))) regions.push_back(region);
  }
  return regions;
}

}  // namespace

ScanPlan::ScanPlan(const Raster& base_raster, std::span<const Raster* const> all, Reach pass_reach,
                   std::optional<Window> extent)
    : base(base_raster),
      reach(pass_reach),
      rasters(align_all(base_raster, all)),
      partition(partition_for(extent.value_or(base_raster.grid.window()), rasters, pass_reach)),
      from_below(is_read_from_below(rasters)) {}

ScanPlan::ScanPlan(const Raster& raster, Reach pass_reach)
    : ScanPlan(raster, std::array{&raster}, pass_reach) {}

void ScanPlan::set_buffers(std::vector<Buffer> all) {
  buffers = std::move(all);
  if (buffers.empty()) return;
  // Each chunk is read with a margin, which should be a small part of it.
  const int least = 8 * std::ranges::max(buffers, {}, &Buffer::pixels).pixels;
  const auto widened = [&](int size) { return (least + size - 1) / size * size; };
  const Window extent = partition.regions.whole();
  partition = {extent, widened(partition.chunk_width), widened(partition.chunk_height), tall_region(extent)};
}

Findings scan(const ScanPlan& plan, const Execution& execution,
              const std::function<void(int, const Patch&)>& visit) {
  const int workers = worker_count(execution.threads);
  const SmallBlockCache cache(workers);
  const std::vector<std::size_t> regions = regions_to_scan(plan);
  std::vector<std::optional<Scanner>> scanners(workers);
  std::mutex progress_mutex;
  std::size_t done = 0;
  run_tasks(regions.size(), workers, [&](int worker, std::size_t task) {
    const GdalScope scope;
    if (!scanners[worker]) scanners[worker].emplace(plan);
    scanners[worker]->scan_region(regions[task], [&](const Patch& patch) { visit(worker, patch); });
    if (!execution.progress) return;
    const std::scoped_lock lock(progress_mutex);
    if (!execution.progress(static_cast<double>(++done) / static_cast<double>(regions.size())))
      throw Cancelled();
  });

  std::vector<Link> links;
  std::optional<FineValues> fine;
  for (const std::optional<Scanner>& scanner : scanners) {
    if (!scanner) continue;
    links.insert(links.end(), scanner->links.begin(), scanner->links.end());
    if (!fine) fine = scanner->fine;
    if (scanner->fine) fine->merge(*scanner->fine);
  }

  std::ranges::sort(links);
  links.erase(std::unique(links.begin(), links.end()), links.end());
  return {std::move(links), fine ? fine->doubts() : Warnings()};
}

Execution step_of(const Execution& execution, double from, double to) {
  if (!execution.progress) return execution;
  return {execution.threads,
          [&execution, from, to](double done) { return execution.progress(from + done * (to - from)); }};
}

}  // namespace mapacc
