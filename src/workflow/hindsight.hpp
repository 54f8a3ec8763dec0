#pragma once

#include <deque>
#include <optional>

#include "workflow/observations.hpp"
#include "workflow/reference.hpp"

namespace mapacc {

/// The pass that compared a map with its reference, kept so that it can be made again.
class KeptPass {
 public:
  explicit KeptPass(const ScanPlan& original);
  KeptPass(const KeptPass&) = delete;
  KeptPass& operator=(const KeptPass&) = delete;

  /// Over the map, and then the reference if that is a raster.
  [[nodiscard]] const ScanPlan& plan() const { return *plan_; }

 private:
  std::deque<Raster> rasters_;
  std::optional<ScanPlan> plan_;
};

/// How one reference feature fared.
struct FeatureVerdict {
  std::optional<Exclusion> excluded;
  const ClassInfo* reference = nullptr;
  const ClassInfo* map = nullptr;     ///< The commonest under it.
  double pixels = 0;                  ///< Those that were compared.
  double share_correct = kUndefined;  ///< Of those pixels.
  /// What it adds to the accuracy. That is 0 or 1 for a point, and for a plot, which counts as a whole.
  double score = kUndefined;
};

/// What the counting rules made of each part of a comparison, which outlives this.
class Hindsight {
 public:
  Hindsight(const Comparison& comparison, const Options& options);
  Hindsight(const Hindsight&) = delete;
  Hindsight& operator=(const Hindsight&) = delete;

  [[nodiscard]] FeatureVerdict verdict(std::size_t subject) const;

  const Evidence& evidence;
  const ClassScheme scheme;
  ClassTable classes;
  std::vector<Trace> traces;
  Observations observations;
};

}  // namespace mapacc
