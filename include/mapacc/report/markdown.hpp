#pragma once

#include <string>

#include "mapacc/report/document.hpp"

namespace mapacc {

/// GitHub's Markdown, without the charts.
std::string to_markdown(const doc::Document& document);

}  // namespace mapacc
