#pragma once

#include <string>

#include "mapacc/report/document.hpp"

namespace mapacc {

/// One page that needs no other file and no network.
std::string to_html(const doc::Document& document);

}  // namespace mapacc
