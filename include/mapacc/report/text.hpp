#pragma once

#include <string>

#include "mapacc/report/document.hpp"

namespace mapacc {

/// Plain UTF-8 for a terminal. A table that is too wide continues below.
std::string to_text(const doc::Document& document);

}  // namespace mapacc
