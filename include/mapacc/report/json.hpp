#pragma once

#include <string>

#include "mapacc/model/assessment.hpp"
#include "mapacc/report/long_text.hpp"

namespace mapacc {

/// The whole result, as docs/json.md describes it.
std::string to_json(const Assessment& result);
std::string to_json(const MappedAreas& result);

/// The same in pieces, for any result that has a to_json().
template <class Result>
void write_json(const Result& result, const TextSink& sink);

}  // namespace mapacc
