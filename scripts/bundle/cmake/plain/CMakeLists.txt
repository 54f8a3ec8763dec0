# Builds a library whose own build does not suit, from its `plain` table in libraries.toml.
cmake_minimum_required(VERSION 3.25)
project(plain C CXX)

file(GLOB sources ${PLAIN_sources})
add_library(${PLAIN_name} STATIC ${sources})
target_compile_definitions(${PLAIN_name} PRIVATE ${PLAIN_definitions})
install(TARGETS ${PLAIN_name})

# Before the build, as the sources include them from there.
file(GLOB headers ${PLAIN_headers})
file(COPY ${headers} DESTINATION ${CMAKE_INSTALL_PREFIX}/include/${PLAIN_folder})
