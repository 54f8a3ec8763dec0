#pragma once

#include <string>

#include "mapacc/model/sample_plan.hpp"
#include "mapacc/report/present.hpp"

namespace mapacc {

std::string to_json(const SamplePlan& plan);
doc::Document present(const SamplePlan& plan, const ReportOptions& options = {});

}  // namespace mapacc
