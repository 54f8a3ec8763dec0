# What each command takes and does, for the command line and for Python alike.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(mapacc_commands STATIC ${sources})
target_include_directories(mapacc_commands PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(mapacc_commands PUBLIC mapacc::mapacc fmt::fmt PRIVATE Boost::program_options)
