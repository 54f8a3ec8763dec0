#pragma once

#include <string>

#include "mapacc/model/continuous.hpp"
#include "mapacc/model/scores.hpp"
#include "mapacc/report/present.hpp"

// The reports of maps whose pixels are scores or measurements.

namespace mapacc {

std::string to_json(const ScoreAssessment& result);
std::string to_json(const ContinuousAssessment& result);

doc::Document present(const ScoreAssessment& result, const ReportOptions& options = {});
doc::Document present(const ContinuousAssessment& result, const ReportOptions& options = {});

}  // namespace mapacc
