#pragma once

#include "design/assessed_sample.hpp"
#include "stats/values/residual_totals.hpp"
#include "stats/values/score_totals.hpp"

namespace mapacc {

// What an assessed sample says of a map of scores or measurements. Results lack their provenance.

/// From the values that the tally holds.
ScoreAssessment estimate_score_accuracy(AssessedSample assessed, const Settings& settings,
                                        const ScoreOptions& options);
ContinuousAssessment estimate_continuous_accuracy(AssessedSample assessed, const Settings& settings,
                                                  const ContinuousOptions& options);

// The steps that those share with a reference whose pixels are too many to hold.

/// The position of a class among the map's scores, or kNoCandidate.
std::int32_t candidate_of(const ClassTable& classes, ClassId id, std::size_t scores);

/// The weights of a sample's strata, where a census shows as one stratum of all that was used.
Weights weigh_values(const AssessedSample& assessed, const Sample& sample, Warnings& warnings);

/// A result that has no figures yet. Throws where the scores, by their `sums`, do not suit the design.
ScoreAssessment begin_scores(const AssessedSample& assessed, const ScoreSums& sums, const Settings& settings,
                             const ScoreOptions& options);
/// Adds the figures. Those of the `map` are needed only where there is a design.
void finish_scores(const AssessedSample& assessed, ScoreFigures sample, ScoreFigures map, Weights weights,
                   ScoreAssessment& result);

/// A result with the figures of the sample. Throws where the values seem to hold gaps.
ContinuousAssessment begin_continuous(const AssessedSample& assessed, const ResidualTotals& totals,
                                      const Settings& settings, const ContinuousOptions& options);

}  // namespace mapacc
