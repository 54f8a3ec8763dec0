#include "pass/margins.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "pass/run_reader.hpp"

namespace mapacc {
namespace {

/// The runs of a plane of SharedGround that do not count, each with that value for its shape.
void find_left_out(PlaneBuffer& ground, const Window& window, std::vector<Span>& spans) {
  spans.clear();
  for (const SharedGround kind : {SharedGround::kIgnored, SharedGround::kNodata}) {
    const auto value = static_cast<std::byte>(kind);
    for (int row = window.top; row < window.bottom; ++row) {
      const std::byte *const first = ground.at(window.left, row), *const last = first + window.width();
      for (const std::byte* at = first; (at = std::find(at, last, value)) != last;) {
        const int begin = window.left + static_cast<int>(at - first);
        at = std::find_if(at, last, [&](std::byte other) { return other != value; });
        spans.push_back({row,
                         begin,
                         window.left + static_cast<int>(at - first),
                         {static_cast<std::uint32_t>(kind), Claim::kOwn}});
      }
    }
  }
}

}  // namespace

/// One worker's counts of one map. It counts all ground, and again the little that does not count.
class MarginCounter::OneMap {
 public:
  OneMap(const MarginCounter& all, std::size_t map)
      : all_(all),
        map_(map),
        reader_(all.plan_, layers()),
        counter_(reader_.plane_bytes(),
                 [this](std::span<const std::uint64_t> values) {
                   const PixelCombination& found = combinations_.emplace_back(reader_.read(values));
                   if (ground_of(found) != SharedGround::kCounts)
                     leaving_out_.push_back(combinations_.size() - 1);
                 }),
        runs_(all.plan_, [this](const PixelCombination& found) { return ground_of(found); }, {map}) {}

  /// Tells whether the map leaves any of it out.
  bool count_all(const Patch& patch) {
    const std::uint64_t before = pixels_left_out();
    reader_.select(patch.planes, planes_);
    counter_.count_all(planes_, patch.window, all_.weights_, totals_);
    return pixels_left_out() != before;
  }

  void mark_left_out(const Patch& patch, PlaneBuffer& ground) {
    for (int row = patch.window.top; row < patch.window.bottom; ++row) {
      runs_.for_each_run(patch, {row, patch.window.left, patch.window.right},
                         [&](int begin, int end, SharedGround own) {
                           if (own == SharedGround::kCounts) return;
                           for (std::byte& pixel : std::span(ground.at(begin, row), end - begin))
                             pixel = std::max(pixel, static_cast<std::byte>(own));
                         });
    }
  }

  void count_left_out(const Window& window, std::span<const Span> spans) {
    std::vector<ShapeCount> counts;
    counter_.count_spans(planes_, window, spans, all_.weights_, counts);
    left_out_.resize(combinations_.size());
    for (const ShapeCount& count : counts) left_out_[count.combination][count.by.shape] += count.amount;
  }

  void add_to(Margin& margin) const {
    for (std::size_t i = 0; i < combinations_.size(); ++i) {
      std::array<Amount, 3>& sums = margin[combinations_[i]];
      sums[0] += totals_[i];
      for (std::size_t kind = 1; kind < sums.size() && i < left_out_.size(); ++kind) {
        const Amount& amount = left_out_[i][kind];
        sums[kind] += amount;
        sums[0] = {sums[0].pixels - amount.pixels, sums[0].weight - amount.weight};
      }
    }
  }

 private:
  [[nodiscard]] Layers layers() const {
    Layers own{map_};
    for (std::size_t other = all_.maps_; other < all_.plan_.rasters.size(); ++other) own.push_back(other);
    return own;
  }

  [[nodiscard]] SharedGround ground_of(const PixelCombination& found) const {
    const std::optional<Code> code = found.layers[0].code;
    return !code                           ? SharedGround::kNodata
           : all_.is_ignored_(map_, *code) ? SharedGround::kIgnored
                                           : SharedGround::kCounts;
  }

  [[nodiscard]] std::uint64_t pixels_left_out() const {
    return std::accumulate(leaving_out_.begin(), leaving_out_.end(), std::uint64_t{0},
                           [&](std::uint64_t sum, std::size_t i) { return sum + totals_[i].pixels; });
  }

  const MarginCounter& all_;
  std::size_t map_;
  CombinationReader reader_;
  Counter counter_;
  RunReader<SharedGround> runs_;
  std::vector<Plane> planes_;
  std::vector<PixelCombination> combinations_;
  std::vector<std::size_t> leaving_out_;  ///< Those of them that this map does not count.
  std::vector<Amount> totals_;
  std::vector<std::array<Amount, 3>> left_out_;  ///< By combination and SharedGround.
};

struct MarginCounter::Worker {
  std::vector<std::unique_ptr<OneMap>> maps;
  PlaneBuffer ground{1};
  std::vector<Span> spans;
};

MarginCounter::MarginCounter(const ScanPlan& plan, std::size_t maps, const PixelWeights& weights,
                             IsIgnored is_ignored, int workers)
    : plan_(plan), maps_(maps), weights_(weights), is_ignored_(std::move(is_ignored)), workers_(workers) {}

MarginCounter::~MarginCounter() = default;

void MarginCounter::count(int worker, const Patch& patch) {
  auto& [maps, ground, spans] = workers_[worker];
  while (maps.size() < maps_) maps.push_back(std::make_unique<OneMap>(*this, maps.size()));
  bool any_left_out = false;
  for (const std::unique_ptr<OneMap>& map : maps) {
    if (!map->count_all(patch)) continue;
    if (!std::exchange(any_left_out, true)) {
      ground.cover(patch.window);
      ground.fill(0);
    }
    map->mark_left_out(patch, ground);
  }
  if (!any_left_out) return;
  find_left_out(ground, patch.window, spans);
  for (const std::unique_ptr<OneMap>& map : maps) map->count_left_out(patch.window, spans);
}

Margin MarginCounter::margin(std::size_t map) const {
  Margin margin;
  for (const Worker& worker : workers_) {
    if (!worker.maps.empty()) worker.maps[map]->add_to(margin);
  }
  return margin;
}

}  // namespace mapacc
