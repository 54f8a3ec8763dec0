#pragma once

#include <string>
#include <string_view>

#include "base/priors_from.hpp"
#include "mapacc/model/change.hpp"
#include "mapacc/model/comparison.hpp"
#include "mapacc/model/continuous.hpp"
#include "mapacc/model/scores.hpp"
#include "mapacc/report/document.hpp"

namespace mapacc {

inline constexpr std::string_view kMethodsTitle = "Methods";

/// A paragraph that can go into a paper, with the works that it cites.
doc::Section methods_section(const Assessment& result);
doc::Section methods_section(const ScoreAssessment& result);
doc::Section methods_section(const ContinuousAssessment& result);
doc::Section methods_section(const MapComparison& result, std::string_view test_sentences);
doc::Section methods_section(const ChangeAssessment& result);

/// How the figures of the whole map came about.
std::string_view design_sentence(Design design, PriorsFrom priors);

/// Why the map's overall accuracy is not the sample's, or why it is. Needs a result with a design.
std::string difference_sentence(const Assessment& result);

}  // namespace mapacc
