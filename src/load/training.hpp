#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <span>

#include "io/raster/raster.hpp"
#include "io/vector/features.hpp"
#include "options/settings.hpp"

namespace mapacc {

/// The points and polygons of the file that the options name as the training data.
Features read_training(const Options& options);

/// Training data, to be held against one reference on any number of maps. Any thread may use it.
class TrainingData {
 public:
  TrainingData(std::shared_ptr<const Features> features, VariantRules rules)
      : features_(std::move(features)), rules_(std::move(rules)) {}

  [[nodiscard]] const Features& features() const { return *features_; }

  /// By feature of the reference: whether it lies within the distance. The map only lends its CRS to a side
  /// that has none. Throws where that leaves the two without a common place.
  [[nodiscard]] const std::vector<bool>& within_distance(const Features& reference, const Raster& map,
                                                         int workers) const;

  /// Some of its features, to be held against these `units` of the reference on one map.
  [[nodiscard]] std::unique_ptr<TrainingData> part(std::span<const std::uint32_t> own,
                                                   const Features& reference,
                                                   std::span<const std::uint32_t> units,
                                                   const Raster& map) const;

 private:
  struct Found {
    Crs lent;
    std::vector<bool> by_feature;
  };

  [[nodiscard]] Crs lent_crs(const Features& reference, const Raster& map) const {
    return reference.crs.known() && features_->crs.known() ? Crs() : map.crs;
  }

  std::shared_ptr<const Features> features_;
  VariantRules rules_;
  mutable std::mutex mutex_;
  mutable std::deque<Found> found_;
};

}  // namespace mapacc
