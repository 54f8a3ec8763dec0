#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "workflow/strata.hpp"

namespace mapacc {

/// One way that a unit or a pixel can turn out, and how often it did.
struct Outcome {
  StratumId stratum = kNoStratum;  ///< kNoStratum where it counts nowhere.
  ClassId map = kOutside, reference = kOutside;
  std::int32_t source = 0;  ///< See Cell.
  LabelId zone = kNoLabel;
  std::uint32_t ground = 0;  ///< In the evidence, unless it is excluded.
  std::optional<Exclusion> excluded;

  double units = 0;      ///< Independent ones.
  double weight = 0;     ///< Of those units.
  double clustered = 0;  ///< Pixels in clusters.
  double area = 0;
};

struct Piece {
  std::uint32_t outcome;
  double count;
};

/// Where some ground under a subject went.
struct Trace {
  std::uint32_t subject, outcome;
  /// The subject's count that it is, or null where the whole subject is one unit.
  const Count* count;
  std::uint32_t unit;  ///< Shared by the subjects of a cluster.
};

/// The evidence after the counting rules: sampling units with their classes and strata.
struct Observations {
  std::vector<Outcome> outcomes;
  /// The pixels of polygons, cluster by cluster. Empty in a census, and where polygons are plots.
  std::vector<Piece> pieces;
  std::vector<std::size_t> cluster_ends;
  ReferenceAccount account;
  /// Only with traces: by subject that is one feature, the reason that the account has it under.
  std::vector<std::optional<Exclusion>> fates;
  UnitKind unit = UnitKind::kPoints;

  [[nodiscard]] std::span<const Piece> cluster(std::size_t i) const {
    const std::size_t begin = i == 0 ? 0 : cluster_ends[i - 1];
    return {pieces.data() + begin, cluster_ends[i] - begin};
  }
};

/// Applies the counting rules, and accounts for every feature. Fills `traces`, if given, unit by unit.
Observations observe(const Evidence& evidence, const ClassTable& classes, const Strata& strata,
                     Unit polygon_unit, bool census, std::vector<Trace>* traces = nullptr);

/// The ground that stands for a plot: the one with most of its pixels in the plot's majority class. Nodata
/// counts only where there is nothing else, and a tie goes to the lowest code. Null where the plot has no
/// pixel of its own. Where `strata` come from the map, the majority stratum goes first, so that recoding
/// moves no plot to another.
const Ground* majority_ground(const Evidence& evidence, const ClassTable& classes,
                              std::span<const Count> counts, const Strata* strata = nullptr);

}  // namespace mapacc
