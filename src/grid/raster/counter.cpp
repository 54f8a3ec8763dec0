#include "grid/raster/counter.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

namespace mapacc {
namespace {

constexpr Window kGathered{0, 0, kStretch, 1};

template <class TotalOf>
void add_each_run(const std::uint16_t* starts, std::size_t runs, std::uint64_t weight, TotalOf total_of) {
  if (weight == 0) {
    for (std::size_t run = 0; run < runs; ++run) total_of(run).pixels += starts[run + 1] - starts[run];
    return;
  }
  for (std::size_t run = 0; run < runs; ++run) {
    const std::uint64_t pixels = starts[run + 1] - starts[run];
    total_of(run) += {pixels, pixels * weight};
  }
}

void copy_spans(Plane plane, Window window, std::span<const Span> spans, std::byte* to) {
  for (const Span& span : spans) {
    const std::byte* from = plane.at(span.begin - window.left, span.row - window.top);
    const std::size_t bytes = (span.end - span.begin) * plane.pixel_bytes;
    // A fixed length needs no call, and most spans are short.
    constexpr std::size_t kShort = 48;
    if (bytes <= kShort) {
      std::memcpy(to, from, kShort);
    } else {
      std::memcpy(to, from, bytes);
    }
    to += bytes;
  }
}

}  // namespace

Counter::Counter(std::span<const std::size_t> pixel_bytes, Combinations::Listener listener)
    : combinations_(pixel_bytes.size(), std::move(listener)), stretch_(pixel_bytes.size()) {
  for (const std::size_t bytes : pixel_bytes) {
    gathered_.emplace_back(bytes).cover(kGathered);
    narrowed_.emplace_back(1).cover(kGathered);
  }
}

std::size_t Counter::find_starts(std::span<const Plane> planes, std::size_t column, std::size_t row,
                                 std::size_t pixels) {
  for (std::size_t i = 0; i < planes.size(); ++i)
    stretch_[i] = {planes[i].at(column, row), planes[i].pixel_bytes};
  return find_run_starts(stretch_, pixels, starts_.data());
}

std::size_t Counter::find_runs(std::span<const Plane> planes, std::size_t column, std::size_t row,
                               std::size_t pixels) {
  const std::size_t runs = find_starts(planes, column, row, pixels);
  combinations_.identify(stretch_, {starts_.data(), runs}, ids_.data());
  return runs;
}

// Calls `add(id, amount)` for each run in the span, with room in `amounts` for each id.
template <class Add>
void Counter::weigh_runs(std::span<const Plane> planes, const Window& window, const Span& span,
                         const PixelWeights& weights, std::vector<Amount>& amounts, Add add) {
  for (int column = span.begin; column < span.end; column += kStretch) {
    const std::size_t pixels = std::min<std::size_t>(kStretch, span.end - column);
    const std::size_t runs = find_runs(planes, column - window.left, span.row - window.top, pixels);
    amounts.resize(combinations_.size());
    met_.resize(combinations_.size() + 1);
    weights.running_sums(column, span.row, starts_.data(), {weight_sums_.data(), runs + 1});
    for (std::size_t run = 0; run < runs; ++run) {
      add(ids_[run],
          Amount{std::uint64_t{starts_[run + 1]} - starts_[run], weight_sums_[run + 1] - weight_sums_[run]});
    }
  }
}

void Counter::count_all(std::span<const Plane> planes, const Window& window, const PixelWeights& weights,
                        std::vector<Amount>& totals) {
  const auto width = static_cast<std::size_t>(window.width());
  // Rows that follow each other in memory, and weigh the same, are one long row.
  const bool joined = weights.uniform() &&
                      std::ranges::all_of(planes, [&](const Plane& plane) { return plane.stride == width; });
  const std::size_t length = joined ? window.pixels() : width;
  for (int row = 0; row < (joined ? 1 : window.height()); ++row) {
    const std::uint64_t weight = weights.uniform() ? 0 : weights.of_row(window.top + row);
    if (!weights.uniform() && weight == 0) {
      weigh_runs(planes, window, {window.top + row, window.left, window.right, {}}, weights, totals,
                 [&](std::uint32_t id, const Amount& amount) { totals[id] += amount; });
      continue;
    }
    for (std::size_t column = 0; column < length; column += kStretch) {
      const std::size_t pixels = std::min(kStretch, length - column);
      take_as_bytes(planes, column, row, pixels);
      add_stretch(pixels, weight, totals);
    }
  }
  add_pairs(totals);
}

void Counter::add_stretch(std::size_t pixels, std::uint64_t weight, std::vector<Amount>& totals) {
  constexpr std::size_t kFewPairs = 1024;
  if (count_known_bytes(stretch_, {stretch_[0].data, pixels}, weight, totals)) return;
  if (noisy_stretches_ > 0 && weight == 0 && has_two_bytes()) {
    --noisy_stretches_;
    return pairs_.add(stretch_[0].data, stretch_[1].data, pixels);
  }
  const std::size_t runs = find_run_starts(stretch_, pixels, starts_.data());
  add_runs(runs, weight, totals);
  noisy_stretches_ = 2 * runs > pixels && combinations_.size() <= kFewPairs ? 32 : 0;
}

void Counter::add_pairs(std::vector<Amount>& totals) {
  pairs_.take_all([&](std::byte first, std::byte second, std::uint32_t pixels) {
    const std::uint16_t position = 0;
    std::uint32_t id = 0;
    combinations_.identify(std::array{Plane{&first, 1}, Plane{&second, 1}}, {&position, 1}, &id);
    totals.resize(combinations_.size());
    totals[id].pixels += pixels;
  });
}

// Most codes fit a byte, whatever type they are stored in, and bytes are counted fastest.
void Counter::take_as_bytes(std::span<const Plane> planes, std::size_t column, std::size_t row,
                            std::size_t pixels) {
  for (std::size_t i = 0; i < planes.size(); ++i) {
    stretch_[i] = {planes[i].at(column, row), planes[i].pixel_bytes};
    if (planes[i].pixel_bytes > 1 && narrow_to_bytes(stretch_[i], pixels, narrowed_[i].at(0, 0)))
      stretch_[i] = narrowed_[i].plane(kGathered);
  }
}

// One plane of bytes with few values is faster compared with each of them. A new value shows as a wrong sum.
bool Counter::count_known_bytes(std::span<const Plane> planes, std::span<const std::byte> bytes,
                                std::uint64_t weight, std::vector<Amount>& totals) {
  constexpr std::size_t kFewValues = 32;
  const std::size_t known = combinations_.size();
  if (planes.size() != 1 || planes[0].pixel_bytes != 1 || known > kFewValues) return false;
  std::array<std::uint8_t, kFewValues> values;
  std::array<std::uint32_t, kFewValues> counts;
  for (std::uint32_t id = 0; id < known; ++id) {
    if (combinations_.last_value(id) > 255) return false;
    values[id] = static_cast<std::uint8_t>(combinations_.last_value(id));
  }
  count_bytes(bytes, {values.data(), known}, counts.data());
  if (std::accumulate(counts.begin(), counts.begin() + known, std::size_t{0}) != bytes.size()) return false;
  totals.resize(known);
  for (std::size_t id = 0; id < known; ++id) totals[id] += {counts[id], counts[id] * weight};
  return true;
}

void Counter::add_runs(std::size_t runs, std::uint64_t weight, std::vector<Amount>& totals) {
  const std::uint16_t* const starts = starts_.data();
  totals.resize(combinations_.size());
  if (!has_two_bytes() || combinations_.byte_pairs().empty()) {
    combinations_.identify(stretch_, {starts, runs}, ids_.data());
    totals.resize(combinations_.size());
    return add_each_run(starts, runs, weight, [&](std::size_t run) -> Amount& { return totals[ids_[run]]; });
  }
  // A map and a reference of bytes, the commonest large job, are looked up and added in one go.
  const auto* const first = reinterpret_cast<const std::uint8_t*>(stretch_[0].data);
  const auto* const second = reinterpret_cast<const std::uint8_t*>(stretch_[1].data);
  const std::uint32_t* const known = combinations_.byte_pairs().data();
  Amount* amounts = totals.data();
  add_each_run(starts, runs, weight, [&](std::size_t run) -> Amount& {
    const std::size_t pair = first[starts[run]] * std::size_t{256} + second[starts[run]];
    if (known[pair] == Combinations::kUnknown) [[unlikely]] {
      combinations_.identify(stretch_, {starts + run, 1}, ids_.data());
      totals.resize(combinations_.size());
      amounts = totals.data();
    }
    return amounts[known[pair]];
  });
}

void Counter::count_spans(std::span<const Plane> planes, const Window& window, std::span<const Span> spans,
                          const PixelWeights& weights, std::vector<ShapeCount>& counts) {
  // Polygons that lie on top of each other have the same pixels in most chunks, and those are counted once.
  constexpr std::size_t kWorthComparing = 64;
  const auto same_pixels = [](const Span& a, const Span& b) {
    return a.row == b.row && a.begin == b.begin && a.end == b.end;
  };
  std::span<const Span> latest;
  std::size_t done = 0, first_of_latest = 0;
  for (std::size_t begin = 0, end = 0; begin + kWorthComparing <= spans.size(); begin = end) {
    while (end < spans.size() && spans[end].by == spans[begin].by) ++end;
    const std::span<const Span> own = spans.subspan(begin, end - begin);
    if (own.size() < kWorthComparing) continue;
    const std::size_t first = counts.size();
    if (done == begin && std::ranges::equal(own, latest, same_pixels)) {
      for (std::size_t i = first_of_latest; i < first; ++i)
        counts.push_back({own[0].by, counts[i].combination, counts[i].amount});
      first_of_latest = first;
    } else {
      count_each_span(planes, window, spans.subspan(done, begin - done), weights, counts);
      first_of_latest = counts.size();
      count_each_span(planes, window, latest = own, weights, counts);
    }
    done = end;
  }
  count_each_span(planes, window, spans.subspan(done), weights, counts);
}

void Counter::count_each_span(std::span<const Plane> planes, const Window& window,
                              std::span<const Span> spans, const PixelWeights& weights,
                              std::vector<ShapeCount>& counts) {
  if (!weights.uniform()) {
    for (const Span& span : spans) {
      if (span.by != claimant_) switch_claimant(span.by, counts);
      weigh_runs(planes, window, span, weights, claimed_,
                 [&](std::uint32_t id, const Amount& amount) { add_to_claimant(id, amount); });
    }
  } else {
    gather_and_count(planes, window, spans, counts);
  }
  switch_claimant({}, counts);
}

// Spans are short, so the pixels of many are gathered into one stretch.
void Counter::gather_and_count(std::span<const Plane> planes, const Window& window,
                               std::span<const Span> spans, std::vector<ShapeCount>& counts) {
  while (!spans.empty()) {
    std::size_t taken = 0;
    std::size_t filled = 0;
    for (; taken < spans.size() && filled + (spans[taken].end - spans[taken].begin) <= kStretch; ++taken) {
      filled += spans[taken].end - spans[taken].begin;
      const bool last = taken + 1 == spans.size() || spans[taken + 1].by != spans[taken].by;
      if (last) segments_.push_back({spans[taken].by, filled});
    }
    if (taken == 0) {
      const Span& span = spans[taken++];
      if (span.by != claimant_) switch_claimant(span.by, counts);
      weigh_runs(planes, window, span, PixelWeights(), claimed_,
                 [&](std::uint32_t id, const Amount& amount) { add_to_claimant(id, {amount.pixels, 0}); });
    } else {
      segments_.push_back({spans[taken - 1].by, filled});
      for (std::size_t i = 0; i < planes.size(); ++i) {
        copy_spans(planes[i], window, spans.first(taken), gathered_[i].at(0, 0));
      }
      count_gathered(counts);
    }
    spans = spans.subspan(taken);
  }
}

void Counter::count_gathered(std::vector<ShapeCount>& counts) {
  for (std::size_t i = 0; i < gathered_.size(); ++i) stretch_[i] = gathered_[i].plane(kGathered);
  find_runs(stretch_, 0, 0, segments_.back().end);
  claimed_.resize(combinations_.size());
  met_.resize(combinations_.size() + 1);
  std::size_t run = 0;
  std::size_t done = 0;
  for (const Segment& segment : segments_) {
    if (segment.by != claimant_) switch_claimant(segment.by, counts);
    // In locals, which the stores to the amounts cannot be taken to change.
    Amount* const claimed = claimed_.data();
    std::uint32_t* met = met_.data() + met_count_;
    const auto add = [&](std::size_t end) {
      const std::uint32_t id = ids_[run];
      *met = id;
      met += static_cast<std::size_t>(claimed[id].pixels == 0);
      claimed[id].pixels += end - std::exchange(done, end);
    };
    for (const std::size_t end = segment.end; done < end && starts_[run + 1] <= end; ++run)
      add(starts_[run + 1]);
    if (done < segment.end) add(segment.end);
    met_count_ = met - met_.data();
  }
  segments_.clear();
}

void Counter::add_to_claimant(std::uint32_t id, const Amount& amount) {
  met_[met_count_] = id;
  met_count_ += static_cast<std::size_t>(claimed_[id].pixels == 0);
  claimed_[id] += amount;
}

void Counter::switch_claimant(Claimant by, std::vector<ShapeCount>& counts) {
  for (const std::uint32_t id : std::span(met_.data(), met_count_)) {
    // Field by field: one wide load of what was just stored in parts would stall.
    ShapeCount& count = counts.emplace_back();
    count.by = claimant_;
    count.combination = id;
    count.amount.pixels = std::exchange(claimed_[id].pixels, 0);
    count.amount.weight = std::exchange(claimed_[id].weight, 0);
  }
  met_count_ = 0;
  claimant_ = by;
}

}  // namespace mapacc
