#include "grid/counter.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace mapacc {
namespace {

constexpr Window kGathered{0, 0, kStretch, 1};

void copy_pixels(std::byte* to, const std::byte* from, std::size_t bytes) {
  // A fixed length needs neither a call nor a branch, and most spans are short.
  constexpr std::size_t kShort = 48;
  if (bytes <= kShort) {
    std::memcpy(to, from, kShort);
  } else {
    std::memcpy(to, from, bytes);
  }
}

}  // namespace

Counter::Counter(std::span<const std::size_t> pixel_bytes, Combinations::Listener listener)
    : combinations_(pixel_bytes.size(), std::move(listener)), stretch_(pixel_bytes.size()) {
  for (const std::size_t bytes : pixel_bytes) gathered_.emplace_back(bytes).cover(kGathered);
}

std::size_t Counter::find_runs(std::span<const Plane> planes, std::size_t column, std::size_t row,
                               std::size_t pixels) {
  for (std::size_t i = 0; i < planes.size(); ++i)
    stretch_[i] = {planes[i].at(column, row), planes[i].pixel_bytes};
  const std::size_t runs = find_run_starts(stretch_, pixels, starts_.data());
  combinations_.identify(stretch_, {starts_.data(), runs}, ids_.data());
  return runs;
}

// Calls `add(id, amount)` for each run in the span, with room in `amounts` for each id.
template <class Add>
void Counter::weigh_runs(std::span<const Plane> planes, const Window& window, const Span& span,
                         const PixelWeights& weights, std::vector<Amount>& amounts, Add add) {
  const std::uint64_t row_weight = weights.of_row(span.row);
  for (int column = span.begin; column < span.end; column += kStretch) {
    const std::size_t pixels = std::min<std::size_t>(kStretch, span.end - column);
    const std::size_t runs = find_runs(planes, column - window.left, span.row - window.top, pixels);
    amounts.resize(combinations_.size());
    met_.resize(combinations_.size() + 1);
    if (row_weight == 0) {
      weight_sums_.resize(pixels + 1);
      weights.running_sums(column, span.row, weight_sums_);
    }
    for (std::size_t run = 0; run < runs; ++run) {
      const std::uint64_t begin = starts_[run];
      const std::uint64_t end = starts_[run + 1];
      add(ids_[run], Amount{end - begin, row_weight != 0 ? (end - begin) * row_weight
                                                         : weight_sums_[end] - weight_sums_[begin]});
    }
  }
}

void Counter::count_all(std::span<const Plane> planes, const Window& window, const PixelWeights& weights,
                        std::vector<Amount>& totals) {
  if (!weights.uniform()) {
    for (int row = window.top; row < window.bottom; ++row) {
      weigh_runs(planes, window, {row, window.left, window.right, {}}, weights, totals,
                 [&](std::uint32_t id, const Amount& amount) { totals[id] += amount; });
    }
    return;
  }
  // Rows that follow each other in memory are one long row.
  const auto width = static_cast<std::size_t>(window.width());
  const bool joined = std::ranges::all_of(planes, [&](const Plane& plane) { return plane.stride == width; });
  const std::size_t length = joined ? window.pixels() : width;
  for (int row = 0; row < (joined ? 1 : window.height()); ++row) {
    for (std::size_t column = 0; column < length; column += kStretch) {
      const std::size_t runs = find_runs(planes, column, row, std::min(kStretch, length - column));
      totals.resize(combinations_.size());
      Amount* const amounts = totals.data();
      for (std::size_t run = 0; run < runs; ++run)
        amounts[ids_[run]].pixels += starts_[run + 1] - starts_[run];
    }
  }
}

void Counter::count_spans(std::span<const Plane> planes, const Window& window, std::span<const Span> spans,
                          const PixelWeights& weights, std::vector<Tally>& tallies) {
  if (!weights.uniform()) {
    for (const Span& span : spans) {
      if (span.by != claimant_) switch_claimant(span.by, tallies);
      weigh_runs(planes, window, span, weights, claimed_,
                 [&](std::uint32_t id, const Amount& amount) { add_to_claimant(id, amount); });
    }
  } else {
    // Spans are short, so their pixels are first gathered into one stretch.
    std::size_t filled = 0;
    for (const Span& span : spans) {
      for (int column = span.begin; column < span.end;) {
        const std::size_t pixels = std::min<std::size_t>(span.end - column, kStretch - filled);
        for (std::size_t i = 0; i < planes.size(); ++i) {
          copy_pixels(gathered_[i].at(static_cast<int>(filled), 0),
                      planes[i].at(column - window.left, span.row - window.top),
                      pixels * planes[i].pixel_bytes);
        }
        column += static_cast<int>(pixels);
        filled += pixels;
        if (segments_.empty() || segments_.back().by != span.by) segments_.push_back({span.by, 0});
        segments_.back().end = filled;
        if (filled == kStretch) {
          count_gathered(tallies);
          filled = 0;
        }
      }
    }
    if (filled != 0) count_gathered(tallies);
  }
  switch_claimant({}, tallies);
}

void Counter::count_gathered(std::vector<Tally>& tallies) {
  for (std::size_t i = 0; i < gathered_.size(); ++i) stretch_[i] = gathered_[i].plane(kGathered);
  find_runs(stretch_, 0, 0, segments_.back().end);
  claimed_.resize(combinations_.size());
  met_.resize(combinations_.size() + 1);
  std::size_t run = 0;
  std::size_t done = 0;
  for (const Segment& segment : segments_) {
    if (segment.by != claimant_) switch_claimant(segment.by, tallies);
    while (done < segment.end) {
      const std::size_t end = std::min<std::size_t>(starts_[run + 1], segment.end);
      add_to_claimant(ids_[run], {end - done, 0});
      run += static_cast<std::size_t>(end == starts_[run + 1]);
      done = end;
    }
  }
  segments_.clear();
}

void Counter::add_to_claimant(std::uint32_t id, const Amount& amount) {
  met_[met_count_] = id;
  met_count_ += static_cast<std::size_t>(claimed_[id].pixels == 0);
  claimed_[id] += amount;
}

void Counter::switch_claimant(Claimant by, std::vector<Tally>& tallies) {
  for (const std::uint32_t id : std::span(met_.data(), met_count_)) {
    tallies.push_back({claimant_, id, std::exchange(claimed_[id], {})});
  }
  met_count_ = 0;
  claimant_ = by;
}

}  // namespace mapacc
