#pragma once

#include <string>
#include <string_view>

namespace mapacc {

/// Text that stays text, also at the start of a row or an item.
std::string latex_text(std::string_view raw);

/// The lines of a preamble that let any engine compile the letters of this `body`, which latex_text() made.
std::string latex_fonts(std::string_view body);

}  // namespace mapacc
