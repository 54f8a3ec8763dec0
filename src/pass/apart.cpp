#include "pass/apart.hpp"

#include <hwy/cache_control.h>

#include "grid/raster/parallel.hpp"
#include "pass/right_pixels.hpp"
#include "pass/run_reader.hpp"
#include "pass/tabulator.hpp"

namespace mapacc {
namespace {

/// What one map says of a pixel, and the class that a reference raster has there.
struct Said {
  SharedGround ground;
  Rivals::Class shown = Rivals::kIgnored, truth = Rivals::kIgnored;
};

Said said_by(std::size_t map, const PixelCombination& found, const Rivals& rivals) {
  const LayerValue& own = found.layers[0];
  if (!own.code)
    return {map == rivals.finest && !own.on_raster ? SharedGround::kOffGrid : SharedGround::kNodata};
  const Rivals::Class shown = rivals.class_of(map, *own.code);
  if (shown == Rivals::kIgnored) return {SharedGround::kIgnored};
  if (!found.in_aoi) return {SharedGround::kCounts};
  const LayerValue& label = found.layers.back();
  return {SharedGround::kCounts, shown,
          rivals.against_raster && label.code ? rivals.class_of(rivals.maps, *label.code) : Rivals::kIgnored};
}

/// Gives a combination of one map the layers of all, in which that one stands in for the others.
void widen(PixelCombination& found, std::size_t map, std::size_t maps) {
  const LayerValue own{found.ground != SharedGround::kOffGrid,
                       found.ground < SharedGround::kNodata ? found.layers[0].code : std::nullopt};
  found.layers[0] = own;
  found.layers.insert(found.layers.begin(), maps - 1, own);
  found.only_map = static_cast<std::uint8_t>(map);
}

/// All that one worker holds.
class ApartCounter {
 public:
  ApartCounter(const ScanPlan& plan, const Rivals& rivals)
      : plan_(plan),
        rivals_(rivals),
        on_all_ground_(rivals.maps),
        by_ground_(rivals.maps),
        right_(rivals.maps) {
    for (std::size_t map = 0; map < rivals.maps; ++map) {
      readers_.push_back(std::make_unique<RunReader<Said>>(
          plan, [map, &rivals](const PixelCombination& found) { return said_by(map, found, rivals); },
          rivals.against_raster ? Layers{map, rivals.maps} : Layers{map}));
    }
  }

  void count(const Patch& all, const PixelWeights& total_weights, const PixelWeights& shape_weights) {
    of_wholes_.clear();
    of_pixels_.clear();
    for (const Span& span : all.spans)
      (rivals_.shapes[span.by.shape].whole ? of_wholes_ : of_pixels_).push_back(span);
    if (!of_wholes_.empty()) {
      if (!together_) together_ = std::make_unique<Tabulator>(plan_, CombinationReader(plan_));
      together_->count({all.window, false, all.planes, of_wholes_}, total_weights, shape_weights);
    }
    Patch patch{all.window, all.whole, all.planes, of_pixels_};
    if (!patch.whole && patch.spans.empty()) return;
    survey(patch);
    // Most chunks leave no ground out, and are counted faster without its plane.
    if (leaves_out_) {
      planes_.assign(patch.planes.begin(), patch.planes.end());
      planes_.push_back(ground_.plane(patch.window));
      patch.planes = planes_;
    }
    for (std::size_t map = 0; map < rivals_.maps; ++map) {
      std::unique_ptr<Tabulator>& own = (leaves_out_ ? by_ground_ : on_all_ground_)[map];
      if (!own)
        own = std::make_unique<Tabulator>(plan_, CombinationReader(plan_, layers_with(map), leaves_out_));
      own->count(patch, total_weights, shape_weights);
    }
  }

  void finish(std::vector<std::unique_ptr<Tabulator>>& tabulators, Discordance& discordance) && {
    right_.add_to(discordance);
    tabulators.push_back(std::move(together_));
    for (std::size_t map = 0; map < rivals_.maps; ++map) {
      for (std::unique_ptr<Tabulator>* own : {&on_all_ground_[map], &by_ground_[map]}) {
        if (!*own) continue;
        for (PixelCombination& found : (*own)->combinations) widen(found, map, rivals_.maps);
        tabulators.push_back(std::move(*own));
      }
    }
  }

 private:
  [[nodiscard]] Layers layers_with(std::size_t map) const {
    Layers layers{map};
    for (std::size_t other = rivals_.maps; other < plan_.rasters.size(); ++other) layers.push_back(other);
    return layers;
  }

  /// Finds the ground that any map leaves out, and which maps are right on the rest.
  void survey(const Patch& patch) {
    leaves_out_ = false;
    const Window& window = patch.window;
    for (int row = window.top; patch.whole && row < window.bottom; ++row)
      survey(patch, {row, window.left, window.right}, std::nullopt);
    for (std::size_t i = 0; i < patch.spans.size(); ++i) {
      // Spans are short, and lie all over a chunk that may be larger than the processor's cache.
      const Span &span = patch.spans[i], &later = patch.spans[std::min(i + 4, patch.spans.size() - 1)];
      for (const Plane& plane : patch.planes) {
        const std::byte* const pixels = plane.at(later.begin - window.left, later.row - window.top);
        hwy::Prefetch(pixels);
        hwy::Prefetch(pixels + 64);
      }
      survey(patch, span,
             span.by.claim == Claim::kOwn ? rivals_.shapes[span.by.shape].truth : Rivals::kIgnored);
    }
  }

  void survey(const Patch& patch, const Span& span, std::optional<Rivals::Class> of_shape) {
    for (int first = span.begin; first < span.end; first += kStretch) {
      const Span piece{span.row, first, std::min<int>(span.end, first + kStretch)};
      const std::size_t start = right_.append(piece.end - first) - first;
      for (std::size_t map = 0; map < rivals_.maps; ++map) {
        readers_[map]->for_each_run(patch, piece, [&](int begin, int end, const Said& said) {
          const Rivals::Class truth = of_shape.value_or(said.truth);
          right_.set_from(map, start + begin, truth != Rivals::kIgnored && said.shown == truth);
          if (said.ground == SharedGround::kCounts) return;
          right_.leave_out(start + begin, start + end);
          leave_out(patch.window, {span.row, begin, end}, said.ground);
        });
      }
    }
  }

  void leave_out(const Window& window, const Span& run, SharedGround as) {
    if (!std::exchange(leaves_out_, true)) {
      ground_.cover(window);
      ground_.fill(0);
    }
    for (std::byte& pixel : std::span(ground_.at(run.begin, run.row), run.end - run.begin))
      pixel = std::max(pixel, static_cast<std::byte>(as));
  }

  const ScanPlan& plan_;
  const Rivals& rivals_;
  std::vector<std::unique_ptr<RunReader<Said>>> readers_;              ///< By map,
  std::vector<std::unique_ptr<Tabulator>> on_all_ground_, by_ground_;  ///< as these are.
  std::unique_ptr<Tabulator> together_;
  RightPixels right_;
  PlaneBuffer ground_{1};
  bool leaves_out_ = false;  ///< Of this patch. Only then is its plane of ground painted.
  std::vector<Plane> planes_;
  std::vector<Span> of_wholes_, of_pixels_;
};

}  // namespace

CrossTab cross_tabulate_apart(const ScanPlan& plan, const Rivals& rivals, const PixelWeights& weights,
                              bool weigh_shapes, const Execution& execution) {
  const int workers = worker_count(execution.threads);
  std::vector<std::optional<ApartCounter>> counters(workers);
  const PixelWeights plain;
  Findings findings = scan(plan, execution, [&](int worker, const Patch& patch) {
    if (!counters[worker]) counters[worker].emplace(plan, rivals);
    counters[worker]->count(patch, weights, weigh_shapes ? weights : plain);
  });
  std::vector<std::unique_ptr<Tabulator>> tabulators;
  Discordance discordance(rivals.maps);
  for (std::optional<ApartCounter>& counter : counters) {
    if (counter) std::move(*counter).finish(tabulators, discordance);
  }
  CrossTab table = Tabulator::merge(std::move(tabulators), std::move(findings), workers);
  table.discordance = std::move(discordance);
  return table;
}

}  // namespace mapacc
