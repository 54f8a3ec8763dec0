#pragma once

#include <string>

#include "mapacc/model/batch.hpp"
#include "mapacc/model/change.hpp"
#include "mapacc/model/continuous.hpp"
#include "mapacc/model/sample_plan.hpp"
#include "mapacc/model/scores.hpp"
#include "mapacc/report/number.hpp"

// What a result comes to, in the sentences that open its page. They claim a difference only where its limits
// show one, and say so where they speak of the sample alone.

namespace mapacc {

std::string finding_of(const Assessment& result);
std::string finding_of(const MappedAreas& result);
std::string finding_of(const BatchSummary& summary);
std::string finding_of(const SamplePlan& plan);
std::string finding_of(const ChangeAssessment& result);
std::string finding_of(const ScoreAssessment& result);
std::string finding_of(const ContinuousAssessment& result);

/// A sentence to end a finding with, where its figures rest on priors.
std::string_view priors_caveat(const Provenance& provenance);

/// How far the mapped areas and the estimated ones differ in their sums, as where a class is ignored.
double gap_between_totals(const MapAccuracy& map);

/// "72.0% (95% limits: 69.2 to 74.6%)", or the number alone.
std::string with_limits_text(const doc::Number& number, const FigureOptions& options);

/// A difference without its sign, which words then carry.
Figure magnitude_of(const Figure& difference);

/// "1,234 ha", for a result's `area_unit`.
std::string area_text(double area, std::string_view unit);

}  // namespace mapacc
