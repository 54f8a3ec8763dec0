#pragma once

#include "mapacc/model/accuracy.hpp"
#include "mapacc/model/error.hpp"

namespace mapacc {

/// The solution of q = P prior, where q holds the map's class shares and P is P(map class given stratum).
struct SolvedPriors {
  std::vector<double> priors;  ///< By stratum.
  /// G, the inverse of P: how fast each stratum's prior changes with each map class's share.
  std::vector<std::vector<double>> inverse;
  std::vector<double> inverse_sums;  ///< By source, over the strata.
};

/// What each stratum of a sample counts for.
struct Weights {
  std::vector<StratumSummary> strata;  ///< Each with its share of all, or its solved prior.
  std::optional<SolvedPriors> solved;
};

/// Throws Error where priors are to be solved, and the sample does not determine them.
Weights weigh_strata(const Sample& sample, Warnings& warnings);

/// Throws unless the share of all strata that lies in the population is positive.
void require_population(double share);

}  // namespace mapacc
