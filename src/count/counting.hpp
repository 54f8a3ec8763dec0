#pragma once

#include "count/count.hpp"
#include "pass/apart.hpp"

namespace mapacc {

/// Gives the position of each combination's state, which the tally gains if it is new. The first layers are
/// the `maps` of the tally.
std::vector<std::uint32_t> add_states(const CrossTab& table, std::span<const Raster> maps, Tally& tally);

void add_totals(const CrossTab& table, std::span<const std::uint32_t> states, const PixelWeights& weights,
                Tally& tally);

/// What the passes of one count have in common. All that it is made from outlives it.
struct Counting {
  /// Throws where the maps cannot be laid on each other.
  Counting(std::span<const Raster> its_maps, const Settings& its_settings, Regions its_regions,
           CountRequest its_request = {});

  /// The maps, and then the others.
  [[nodiscard]] std::vector<const Raster*> rasters(std::span<const Raster> others) const;
  /// Over those, on the grid of the finest map.
  [[nodiscard]] ScanPlan plan(Reach reach, std::span<const Raster> others = {},
                              std::optional<Window> extent = {}) const;
  /// Lays the neighbours, the area of interest and the zones on a plan.
  void lay_regions(ScanPlan& plan, int workers, Tally& tally) const;
  /// Makes a pass, and leaves out the ground that belongs to a neighbour.
  [[nodiscard]] CrossTab run(const ScanPlan& plan, const PixelWeights& weights, bool weigh_shapes,
                             const Execution& execution, Tally& tally,
                             const PixelVisitor& visitor = {}) const;
  /// Counts all of the maps into the tally's totals.
  void measure(const Execution& execution, Tally& tally) const;

  std::span<const Raster> maps;
  std::size_t finest = 0;  ///< The first of the maps with the smallest pixels.
  const Settings& settings;
  Regions regions;
  CountRequest request;
};

/// The maps of a plan, with the units of the tally that are laid on it.
Rivals rivals_on(const Counting& job, const ScanPlan& plan, const Tally& tally);

// Whether two rasters can be compared, and on which grid.

/// The pixels of the map that the other raster may reach. Throws where the two cannot be placed on each
/// other or, unless `may_miss`, do not meet. Only a reference has options to place it.
Window shared_window(const Raster& map, const Raster& other, bool is_reference, bool may_miss);

/// Whether a raster has smaller pixels than another, in that window of the other.
bool is_finer(const Raster& raster, const Raster& other, const Window& overlap);

/// Which of the tally's units are laid on a grid, and whom a pixel under several counts for.
FootprintRules footprint_rules(const Tally& tally, const Settings& settings);

/// A pass over the maps and, after them, any strata, with the units laid on its grid.
struct ShapePass {
  ScanPlan plan;
  PixelWeights weights;
  bool by_stratum = false, census = false;
};

ShapePass plan_shape_pass(const Counting& job, const ShapeLayer& shapes, FootprintRules rules, Reach reach,
                          int workers, const Raster* strata, Tally& tally);
/// Fills a tally from what that counted of its maps.
void take_shape_counts(const Counting& job, CrossTab table, const ShapePass& pass, int workers, Tally& tally);

/// Makes a pass that gives each unit its counts and, where it reaches everywhere, the tally its totals and
/// the states that any `strata` have ground in.
void count_shapes(const Counting& job, const ShapeLayer& shapes, FootprintRules rules, Reach reach,
                  const Execution& execution, Counted& counted, const Raster* strata = nullptr);

/// How much of the maps the design needs.
Reach needed_reach(const Reference& reference, const Settings& settings);
/// What comes before any pass under features. Gives the rules to lay them by.
FootprintRules prepare_features(const Counting& job, const ReferenceData& data, int workers, Tally& tally);

void count_under_features(const Counting& job, const ReferenceData& data, const Execution& execution,
                          Counted& counted);
/// Two references are of two dates, and give the tally their transitions.
void count_against_rasters(const Counting& job, std::vector<Raster> references, const Execution& execution,
                           Counted& counted);
/// Fills a tally from a pass over all of its maps and then their references, which have one grid.
void take_raster_counts(const Counting& job, const CrossTab& table, const PixelWeights& weights,
                        Tally& tally);

/// Marks the units on or near the training data. It comes before they are laid on the maps.
void mark_training(const Counting& job, const ReferenceData& data, int workers, Tally& tally);

/// Makes a pass over each map for the votes in the window around each point.
void count_windows(const Counting& job, const ReferenceData& data, int threads, Tally& tally);

/// Gives each unit the stratum that it lies in, and measures the strata.
void stratify(ReferenceData& data, const LoadedOptions& options, const Execution& execution);

}  // namespace mapacc
