#pragma once

#include <string>

#include "mapacc/model/assessment.hpp"

namespace mapacc {

/// The whole result, as docs/json.md describes it.
std::string to_json(const Assessment& result);
std::string to_json(const MappedAreas& result);

}  // namespace mapacc
