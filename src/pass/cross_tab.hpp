#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <tuple>
#include <unordered_set>

#include <boost/container/small_vector.hpp>

#include "base/discordance.hpp"
#include "grid/raster/counter.hpp"
#include "pass/value_reader.hpp"

namespace mapacc {

/// What one raster shows at a pixel.
struct LayerValue {
  bool on_raster = true;
  std::optional<Code> code;
  auto operator<=>(const LayerValue&) const = default;
  [[nodiscard]] bool has_class() const { return code.has_value(); }
};

/// What all maps of a comparison make of a pixel: the last of these that holds for any. Ground is off the
/// grid where the finest does not reach.
enum class SharedGround : std::uint8_t { kCounts, kIgnored, kNodata, kOffGrid };

/// What a pass finds at a pixel.
struct PixelCombination {  // NOLINT(bugprone-exception-escape): moving a small_vector allocates nothing.
  boost::container::small_vector<LayerValue, 2>
      layers;  ///< In place, as there may be 100,000 combinations to sort.
  bool in_aoi = true;
  std::uint16_t zone = 0;   ///< The value of the overlay.
  std::uint8_t buffer = 0;  ///< See ScanPlan::buffers.
  /// Where maps are counted apart: the one that it tells of, whose value stands in the layers of all,
  std::optional<std::uint8_t> only_map;
  SharedGround ground = SharedGround::kCounts;  ///< and what it needs to know of the others.

  [[nodiscard]] auto beside_layers() const { return std::tie(in_aoi, zone, buffer, only_map, ground); }
  bool operator==(const PixelCombination&) const = default;
  std::strong_ordering operator<=>(const PixelCombination& other) const {
    const auto order = std::lexicographical_compare_three_way(layers.begin(), layers.end(),
                                                              other.layers.begin(), other.layers.end());
    return std::is_neq(order) ? order : beside_layers() <=> other.beside_layers();
  }
};

/// Throws NotClasses where a raster has shown more different values than there can be classes.
void require_few_values(const Raster& raster, std::size_t values);

/// Positions among the rasters of a plan.
using Layers = std::vector<std::size_t>;

/// Tells what the raw values of a plan's planes mean. One for each worker.
class CombinationReader {
 public:
  /// Of these rasters alone, or of all. `with_ground`, a plane of SharedGround follows those of the plan.
  explicit CombinationReader(const ScanPlan& plan, Layers layers = {}, bool with_ground = false);

  /// Takes the planes that it reads from those that scan_classes() gives.
  void select(std::span<const Plane> all, std::vector<Plane>& own) const {
    own.clear();
    for (const std::size_t plane : planes_) own.push_back(all[plane]);
  }
  /// The width of each.
  [[nodiscard]] const std::vector<std::size_t>& plane_bytes() const { return plane_bytes_; }

  /// Throws once a raster has shown more classes than the limit.
  PixelCombination read(std::span<const std::uint64_t> values);

 private:
  LayerValue read_layer(std::size_t layer, std::span<const std::uint64_t> values);

  const ScanPlan& plan_;
  Layers layers_;
  bool with_ground_;
  std::vector<std::size_t> planes_, plane_bytes_, plane_counts_;
  std::vector<std::unordered_set<Code>> codes_;
  std::vector<std::array<std::optional<LayerValue>, 256>>
      small_values_;  ///< By layer, for those of one plane.
};

/// The classes that a pass counted. Nothing in it depends on threads or chunks, except how the counts
/// under shapes are split.
struct CrossTab {
  std::vector<PixelCombination> combinations;  ///< In order.
  /// By combination: all of the area of interest, where the pass went everywhere. Ground beyond it is not
  /// complete.
  std::vector<Amount> totals;
  std::vector<std::vector<ShapeCount>> shape_counts;  ///< In batches. Their combinations are positions above.
  Findings findings;
  Discordance discordance;  ///< Of the pixels at which maps were counted apart.

  [[nodiscard]] std::uint32_t position_of(const PixelCombination& combination) const {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(combinations, combination) -
                                      combinations.begin());
  }
};

/// Counts the classes of a plan. Totals take `weights`, and so do the counts under shapes where
/// `weigh_shapes` is set. The `visitor` gets any scores or measurements on the way.
CrossTab cross_tabulate(const ScanPlan& plan, const PixelWeights& weights, bool weigh_shapes,
                        const Execution& execution, const PixelVisitor& visitor = {});

/// As cross_tabulate(), for each selection of the plan's rasters, all from one decoding. No table holds the
/// combinations of more rasters than its own.
std::vector<CrossTab> cross_tabulate_each(const ScanPlan& plan, std::span<const Layers> selections,
                                          const PixelWeights& weights, bool weigh_shapes,
                                          const Execution& execution, const PixelVisitor& visitor = {});

/// What a pass over only these of a table's layers would have counted.
CrossTab select_layers(CrossTab table, const Layers& layers);

inline std::uint64_t weight_of(const Amount& amount, const PixelWeights& weights) {
  return weights.uniform() ? amount.pixels : amount.weight;
}

inline double square_metres(const Amount& amount, const PixelWeights& weights) {
  return weights.square_metres(weight_of(amount, weights));
}

}  // namespace mapacc
