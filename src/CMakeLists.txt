# One library per layer, so that the linker enforces what each may use.
function(mapacc_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(mapacc_${name} STATIC ${sources})
  # Highway includes these files again for each instruction set.
  list(FILTER sources INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_compile_features(mapacc_${name} PUBLIC cxx_std_20)
  target_include_directories(mapacc_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(mapacc_${name} PRIVATE fmt::fmt ${ARGN})
endfunction()

mapacc_layer(model FastFloat::fast_float PkgConfig::utf8proc)
mapacc_layer(stats mapacc_model Eigen3::Eigen Boost::headers)
mapacc_layer(grid mapacc_model PkgConfig::hwy TBB::tbb)
mapacc_layer(io mapacc_model mapacc_grid GDAL::GDAL Iconv::Iconv PkgConfig::uchardet PkgConfig::xxhash)
mapacc_layer(workflow mapacc_model mapacc_stats mapacc_grid mapacc_io mapacc_report GDAL::GDAL
             Boost::headers nlohmann_json::nlohmann_json)
mapacc_layer(report mapacc_model Boost::headers nlohmann_json::nlohmann_json PNG::PNG ${MAPACC_PUGIXML}
             PkgConfig::utf8proc)

mapacc_embed(mapacc_report kPageHtml ${CMAKE_CURRENT_SOURCE_DIR}/report/html/page.html)
mapacc_embed(mapacc_report kPageCss ${CMAKE_CURRENT_SOURCE_DIR}/report/html/page.css)
mapacc_embed(mapacc_report kSortJs ${CMAKE_CURRENT_SOURCE_DIR}/report/html/sort.js)

target_compile_definitions(mapacc_model PRIVATE MAPACC_VERSION="${PROJECT_VERSION}")

add_library(mapacc INTERFACE)
add_library(mapacc::mapacc ALIAS mapacc)
target_link_libraries(mapacc INTERFACE mapacc_workflow mapacc_report mapacc_stats mapacc_model)
