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

/// " (95% limits: 69.2 to 74.6%)", or nothing for a number without limits.
std::string limits_remark(const doc::Number& number, const FigureOptions& options);

/// "1,234 ha", for a result's `area_unit`.
std::string area_text(double area, std::string_view unit);

}  // namespace mapacc
