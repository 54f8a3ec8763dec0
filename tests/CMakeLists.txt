find_package(GTest REQUIRED)

# One test program per layer, from the folder of the same name.
function(mapacc_layer_tests name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*_test.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(${name}_tests ${sources})
  target_include_directories(${name}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${name}_tests PRIVATE MAPACC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE mapacc_${name} mapacc_model fmt::fmt GTest::gmock_main ${ARGN})
  # Optimising test code costs more time than it saves.
  target_compile_options(${name}_tests PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
endfunction()

mapacc_layer_tests(model)
mapacc_layer_tests(stats nlohmann_json::nlohmann_json)
mapacc_layer_tests(grid GDAL::GDAL PkgConfig::hwy)
mapacc_layer_tests(io GDAL::GDAL)
mapacc_layer_tests(report nlohmann_json::nlohmann_json)
mapacc_layer_tests(workflow mapacc_io GDAL::GDAL)
set_tests_properties(workflow PROPERTIES LABELS slow)
mapacc_layer_tests(app)

include(cli/Pytest.cmake)

add_subdirectory(coverage)
add_subdirectory(bench)
