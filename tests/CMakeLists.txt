find_package(GTest REQUIRED)

# One test program per folder, which sees the layers that it names.
function(mapacc_layer_tests name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*_test.cpp)
  add_executable(${name}_tests ${sources})
  target_include_directories(${name}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${name}_tests PRIVATE MAPACC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE GTest::gmock_main ${ARGN})
  # Optimising test code costs more time than it saves.
  target_compile_options(${name}_tests PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
endfunction()

mapacc_layer_tests(options mapacc_options)
mapacc_layer_tests(stats mapacc_stats_classes mapacc_stats_values nlohmann_json::nlohmann_json)
mapacc_layer_tests(grid mapacc_grid_polygons GDAL::GDAL PkgConfig::hwy)
mapacc_layer_tests(io mapacc_io_raster mapacc_io_vector)
mapacc_layer_tests(report mapacc_report_data mapacc_report_text mapacc_report_html mapacc_report_latex
                   mapacc_report_xlsx)
mapacc_layer_tests(rules mapacc_estimate)
mapacc_layer_tests(library mapacc::mapacc GDAL::GDAL)
mapacc_layer_tests(workflow mapacc_workflow)
set_tests_properties(workflow PROPERTIES LABELS slow)
mapacc_layer_tests(app mapacc_app)

include(cli/Pytest.cmake)

add_subdirectory(coverage)
add_subdirectory(bench)
