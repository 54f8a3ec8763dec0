#include "pass/value_reader.hpp"

#include "grid/raster/parallel.hpp"
#include "io/raster/pixel_values.hpp"
#include "pass/gap_values.hpp"

namespace mapacc {
namespace {

/// So many pixels of several bands stay in the first-level cache.
constexpr int kLongestStretch = 512;

/// One worker's means to turn patches into classes, and to visit their values on the way.
class ValueReader {
 public:
  ValueReader(const ScanPlan& plan, const PixelWeights& weights, const PixelVisitor& visitor, int worker)
      : plan_(plan), weights_(weights), visitor_(visitor), worker_(worker), map_(plan.rasters[0].raster()) {
    for (const Alignment& alignment : plan.rasters) {
      plane_counts_.push_back(alignment.plane_bytes().size());
      if (alignment.raster().holds_values()) watches.emplace_back(alignment.raster());
    }
    pixels_.map.assign(map_.bands.size(), std::vector<double>(kLongestStretch));
    pixels_.best.resize(kLongestStretch);
    if (plan.rasters.size() > 1) pixels_.reference.resize(kLongestStretch);
    if (visitor.areas && !weights.uniform()) pixels_.areas.resize(kLongestStretch + 1);
    const auto is_zero = [](const Band& band) { return band.is_nodata(0); };
    zero_is_score_ = map_.bands.size() > 1 && std::ranges::all_of(map_.bands, is_zero);
  }

  Patch view(const Patch& patch) {
    const Window& window = patch.window;
    for (PlaneBuffer& buffer : classes_) buffer.cover(window);
    pixels_.region = plan_.turn_of(plan_.partition.regions.at(window.left, window.top));
    if (patch.whole) {
      const bool visited = !plan_.reference || visitor_.background;
      if (visited && plan_.reference) mark_shapes(patch);
      pixels_.by.reset();
      for (int row = window.top; row < window.bottom; ++row)
        read(patch, {row, window.left, window.right}, visited);
    }
    for (const Span& span : patch.spans) {
      pixels_.by = span.by;
      read(patch, span, span.by.claim == Claim::kOwn || span.by.claim == Claim::kShared);
    }
    return {window, patch.whole, class_planes(patch), patch.spans};
  }

  std::vector<GapWatch> watches;  ///< Of the map and, where it holds values too, the reference.

 private:
  std::span<const Plane> class_planes(const Patch& patch) {
    planes_.clear();
    std::span<const Plane> rest = patch.planes;
    for (std::size_t i = 0; i < plan_.rasters.size(); ++i) {
      std::size_t replaced = 0;
      if (plan_.rasters[i].raster().holds_values()) {
        planes_.push_back(classes_[i].plane(patch.window));
        replaced = plan_.rasters[i].raster().plane_bytes.size();
      }
      std::ranges::copy(rest.subspan(replaced, plane_counts_[i] - replaced), std::back_inserter(planes_));
      rest = rest.subspan(plane_counts_[i]);
    }
    std::ranges::copy(rest, std::back_inserter(planes_));
    return planes_;
  }

  void mark_shapes(const Patch& patch) {
    uncovered_.cover(patch.window);
    uncovered_.fill(1);
    for (const Span& span : patch.spans)
      std::memset(uncovered_.at(span.begin, span.row), 0, span.end - span.begin);
  }

  void read(const Patch& patch, const Span& span, bool visited) {
    pixels_.row = span.row;
    for (pixels_.column = span.begin; pixels_.column < span.end; pixels_.column += kLongestStretch) {
      pixels_.size = std::min(span.end - pixels_.column, kLongestStretch);
      read_map(patch);
      if (plan_.rasters.size() > 1) read_reference(patch);
      if (visited && visitor_.visit) visit(patch);
    }
  }

  [[nodiscard]] const std::byte* start_in(const Patch& patch, std::size_t plane) const {
    return patch.planes[plane].at(pixels_.column - patch.window.left, pixels_.row - patch.window.top);
  }

  void mask(const Patch& patch, std::size_t from, std::size_t to, std::span<std::uint8_t> flags) const {
    for (; from < to; ++from) apply_mask(start_in(patch, from), patch.planes[from].pixel_bytes, flags);
  }

  std::uint16_t* class_row(std::size_t raster) {
    return reinterpret_cast<std::uint16_t*>(classes_[raster].at(pixels_.column, pixels_.row));
  }

  void read_map(const Patch& patch) {
    const std::size_t size = pixels_.size;
    const std::span valid(valid_.data(), size);
    std::ranges::fill(valid, zero_is_score_ ? 0 : 1);
    for (std::size_t b = 0; b < map_.bands.size(); ++b) {
      const std::span<double> values(pixels_.map[b].data(), size);
      decode_band(map_, map_.bands[b], start_in(patch, b), values, zero_is_score_);
      if (!zero_is_score_) continue;
      // Any one class may score 0. Only where all do is that nodata.
      const double zero = map_.bands[b].offset;
      for (std::size_t i = 0; i < size; ++i) valid[i] |= static_cast<std::uint8_t>(values[i] != zero);
    }
    for (const std::vector<double>& values : pixels_.map) mask_undefined(values.data(), valid);
    mask(patch, map_.bands.size(), plane_counts_[0], valid);
    if (map_.derived_classes.size() > 1) find_best(pixels_.map, {pixels_.best.data(), size}, highest_);
    std::uint16_t* const classes = class_row(0);
    const std::uint16_t* const best = pixels_.best.data();
    for (std::size_t i = 0; i < size; ++i) classes[i] = best[i] | (valid[i] == 0 ? kNoValue : 0);
  }

  void read_reference(const Patch& patch) {
    const Raster& raster = plan_.rasters[1].raster();
    const std::span<double> values(pixels_.reference.data(), pixels_.size);
    const std::span labelled(labelled_.data(), values.size());
    const std::size_t first = plane_counts_[0];
    decode_band(raster, raster.bands[0], start_in(patch, first), values);
    std::ranges::fill(labelled, 1);
    mask_undefined(values.data(), labelled);
    mask(patch, first + 1, first + plane_counts_[1], labelled);
    std::uint16_t* const classes = class_row(1);
    for (std::size_t i = 0; i < values.size(); ++i) classes[i] = labelled[i] == 0 ? kNoValue : 1;
    for (std::size_t i = 0; visitor_.background && i < values.size(); ++i)
      values[i] = labelled[i] == 0 ? kUndefined : values[i];
  }

  void visit(const Patch& patch) {
    const std::size_t size = pixels_.size;
    const std::span valid(valid_.data(), size);
    std::size_t plane = plane_counts_[0];
    if (plan_.rasters.size() > 1) {
      mask(patch, plane + plan_.rasters[1].raster().plane_bytes.size(), plane + plane_counts_[1], valid);
      plane += plane_counts_[1];
      if (!visitor_.background) apply_mask(reinterpret_cast<const std::byte*>(labelled_.data()), 1, valid);
    }
    if (plan_.aoi) mask(patch, plane, plane + 1, valid);
    if (plan_.reference && !pixels_.by) apply_mask(uncovered_.at(pixels_.column, pixels_.row), 1, valid);
    if (!pixels_.areas.empty()) {
      weights_.running_sums(pixels_.column, pixels_.row, {pixels_.areas.data(), size + 1});
      for (std::size_t i = 0; i < size; ++i) pixels_.areas[i] = pixels_.areas[i + 1] - pixels_.areas[i];
    }
    pixels_.keep(valid);
    watches[0].see(pixels_.map, pixels_.size);
    if (watches.size() > 1) watches[1].see({&pixels_.reference, 1}, pixels_.size);
    if (pixels_.size > 0) visitor_.visit(worker_, pixels_);
  }

  const ScanPlan& plan_;
  const PixelWeights& weights_;
  const PixelVisitor& visitor_;
  int worker_;
  const Raster& map_;
  bool zero_is_score_ = false;
  std::vector<std::size_t> plane_counts_;
  std::array<PlaneBuffer, 2> classes_{PlaneBuffer(sizeof(kNoValue)), PlaneBuffer(sizeof(kNoValue))};
  PlaneBuffer uncovered_{1};
  std::vector<Plane> planes_;
  Pixels pixels_;
  std::array<std::uint8_t, kLongestStretch> valid_{},
      labelled_{};  ///< 1 where map and reference have a value.
  std::vector<double> highest_;
};

void doubt_gaps(std::span<const std::unique_ptr<ValueReader>> readers, Warnings& doubts) {
  std::vector<GapWatch> watches;
  for (const std::unique_ptr<ValueReader>& reader : readers) {
    if (!reader) continue;
    if (watches.empty()) watches = reader->watches;
    for (std::size_t i = 0; i < watches.size(); ++i) watches[i].merge(reader->watches[i]);
  }
  for (const GapWatch& watch : watches) watch.add_doubts(doubts);
}

}  // namespace

void Pixels::keep(std::span<const std::uint8_t> wanted) {
  const void* const dropped = std::memchr(wanted.data(), 0, size);
  if (dropped == nullptr) return;
  const std::size_t first = static_cast<const std::uint8_t*>(dropped) - wanted.data();
  std::size_t kept = 0;
  const auto compact = [&, end = size](auto& values) {
    if (values.empty()) return;
    std::size_t next = first;
    for (std::size_t i = first; i < end; ++i) {
      values[next] = values[i];
      next += wanted[i];
    }
    kept = next;
  };
  for (std::vector<double>& values : map) compact(values);
  compact(reference);
  compact(best);
  compact(areas);
  size = kept;
}

void find_best(std::span<const std::vector<double>> scores, std::span<std::uint16_t> best,
               std::vector<double>& highest) {
  if (scores.size() == 1) {
    for (std::size_t i = 0; i < best.size(); ++i) best[i] = scores[0][i] > 0.5 ? 0 : 1;
    return;
  }
  highest.assign(scores[0].data(), scores[0].data() + best.size());
  std::ranges::fill(best, 0);
  for (std::size_t c = 1; c < scores.size(); ++c) {
    for (std::size_t i = 0; i < best.size(); ++i) {
      best[i] = std::max(best[i],
                         static_cast<std::uint16_t>(c * static_cast<std::size_t>(scores[c][i] > highest[i])));
      highest[i] = std::max(highest[i], scores[c][i]);
    }
  }
}

Findings scan_classes(const ScanPlan& plan, const PixelWeights& weights, const PixelVisitor& visitor,
                      const Execution& execution, const std::function<void(int, const Patch&)>& visit) {
  if (!plan.rasters[0].raster().holds_values()) return scan(plan, execution, visit);
  std::vector<std::unique_ptr<ValueReader>> readers(worker_count(execution.threads));
  Findings found = scan(plan, execution, [&](int worker, const Patch& patch) {
    if (!readers[worker]) readers[worker] = std::make_unique<ValueReader>(plan, weights, visitor, worker);
    visit(worker, readers[worker]->view(patch));
  });
  doubt_gaps(readers, found.doubts);
  return found;
}

}  // namespace mapacc
