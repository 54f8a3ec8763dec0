# All but main() is a library, so that parsing and help are tested without starting a process.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(mapacc_app STATIC ${sources})
target_include_directories(mapacc_app PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(mapacc_app PUBLIC mapacc_commands PRIVATE Threads::Threads)

add_executable(mapacc_cli main.cpp)
set_target_properties(mapacc_cli PROPERTIES OUTPUT_NAME mapacc INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(mapacc_cli PRIVATE mapacc_app)
if(WIN32)
  # Makes the arguments and the environment UTF-8.
  target_sources(mapacc_cli PRIVATE utf8.manifest)
endif()
