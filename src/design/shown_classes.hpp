#pragma once

#include "design/assessed_sample.hpp"

// What the rasters rule out: the limits need not allow for a class in a stratum where the map never shows it.

namespace mapacc {

/// A class of the map that has ground in a stratum and a zone.
struct ShownClass {
  LabelId zone;
  std::int32_t place;  ///< Of the stratum, among the sampled.
  ClassIndex map;

  auto operator<=>(const ShownClass&) const = default;
};

/// All of them, in order. None where the map was not counted by stratum.
std::optional<std::vector<ShownClass>> shown_classes(const AssessedSample& assessed, const ClassOrder& order);

/// Allows each stratum of the sample only its classes among these.
void set_map_classes(std::span<const ShownClass> shown, Sample& sample);

}  // namespace mapacc
