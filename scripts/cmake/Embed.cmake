# Makes the text of a file a std::string_view called `name`, in the header embedded/FILENAME.hpp.
function(mapacc_embed target name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  get_filename_component(header ${file} NAME)
  file(CONFIGURE OUTPUT embedded/${header}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace mapacc::embedded {
inline constexpr std::string_view @name@ = R"embedded(@text@)embedded";
}
]])
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
