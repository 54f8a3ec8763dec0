#pragma once

#include <string>

#include "mapacc/report/document.hpp"

namespace mapacc {

/// An article with booktabs tables, without the charts.
std::string to_latex(const doc::Document& document);

}  // namespace mapacc
