cmake_minimum_required(VERSION 3.25)
project(mapacc VERSION 0.2.0 DESCRIPTION "How accurate a remote-sensing map really is" LANGUAGES C CXX)

option(BUILD_TESTING "Build the tests" ON)
option(MAPACC_FUZZ "Build the libFuzzer targets, with Clang" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Most of the compiler's time goes to library headers, so it takes many files at once.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile several files as one")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16 CACHE STRING "How many")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(MSVC)
  add_compile_options(/W3 /utf-8 /Zc:__cplusplus)
  add_compile_definitions(NOMINMAX _CRT_SECURE_NO_WARNINGS)
else()
  # Fused multiply-add would move pixel-edge ties, and so change counts, from one processor to the next.
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -ffp-contract=off
                      $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
endif()

if(MAPACC_FUZZ)
  add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer-no-link,address,undefined
                      -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # It warns of every "text" + std::string.
  add_compile_options(-Wno-restrict)
endif()

include(GNUInstallDirs)
include(scripts/cmake/Dependencies.cmake)
include(scripts/cmake/Python.cmake)
include(scripts/cmake/Embed.cmake)
include(scripts/cmake/Layer.cmake)

add_subdirectory(src)
add_subdirectory(apps/commands)
add_subdirectory(apps/mapacc)
add_subdirectory(apps/manual)
if(MAPACC_PYTHON)
  add_subdirectory(apps/python)
endif()
include(scripts/cmake/Install.cmake)

if(MAPACC_FUZZ)
  add_subdirectory(tests/fuzz)
endif()

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
