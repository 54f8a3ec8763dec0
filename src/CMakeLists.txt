# The layers, from the bottom up. docs/architecture.md tells what each is for.
mapacc_layer(base API model/*.hpp EXPOSES fmt::fmt LINKS FastFloat::fast_float PkgConfig::utf8proc)
mapacc_layer(options USES base)

mapacc_layer(grid/raster USES base LINKS PkgConfig::hwy TBB::tbb)
mapacc_layer(grid/polygons USES grid/raster LINKS Boost::headers PkgConfig::hwy)

mapacc_layer(io/files API workflow/libraries.hpp workflow/output_file.hpp USES base
             EXPOSES GDAL::GDAL LINKS Iconv::Iconv PkgConfig::uchardet PkgConfig::xxhash)
mapacc_layer(io/table USES io/files options)
mapacc_layer(io/crs USES io/files grid/polygons)
mapacc_layer(io/raster USES io/crs io/table)
mapacc_layer(io/vector USES io/crs io/table)

mapacc_layer(stats/design USES base LINKS Boost::headers Eigen3::Eigen)
mapacc_layer(stats/classes API stats/*.hpp USES stats/design LINKS Boost::headers)
mapacc_layer(stats/values USES stats/design LINKS Eigen3::Eigen)

# g++ would load a score as one vector just after storing its halves, which stalls the processor.
foreach(layer design classes values)
  target_compile_options(mapacc_stats_${layer} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
endforeach()

mapacc_layer(report/document API report/*.hpp USES base LINKS PkgConfig::utf8proc)
mapacc_layer(report/sections USES report/document)
mapacc_layer(report/present USES report/sections)
mapacc_layer(report/data USES report/present EXPOSES nlohmann_json::nlohmann_json)
mapacc_layer(report/text USES report/document)
mapacc_layer(report/html USES report/document LINKS Boost::headers PNG::PNG ${MAPACC_PUGIXML})
mapacc_layer(report/latex USES report/document LINKS PkgConfig::utf8proc)
mapacc_layer(report/xlsx USES report/document io/files)

mapacc_layer(report/formats USES report/data report/text report/html report/latex report/xlsx)

# The rules, which never see GDAL.
mapacc_layer(classes USES options)
mapacc_layer(tally USES classes grid/raster)
mapacc_layer(design USES tally stats/design)
mapacc_layer(doubts USES design stats/values)
mapacc_layer(estimate USES doubts stats/classes)

# From the inputs to a tally.
mapacc_layer(pass USES tally io/raster io/vector EXPOSES Boost::headers LINKS PkgConfig::hwy)
mapacc_layer(load USES pass stats/values)
mapacc_layer(count USES load)

# The jobs that take more than one count.
mapacc_layer(stream USES count estimate)
mapacc_layer(sampling API workflow/sample.hpp USES count estimate)
mapacc_layer(disagreement API workflow/locate_errors.hpp USES pass design)
mapacc_layer(masks USES count design)

mapacc_layer(workflow API workflow/*.hpp USES stream sampling disagreement masks)
mapacc_layer(tiles USES workflow LINKS nlohmann_json::nlohmann_json)
mapacc_layer(batch USES tiles report/data)

mapacc_embed(mapacc_report_html kPageHtml ${CMAKE_CURRENT_SOURCE_DIR}/report/html/page.html)
mapacc_embed(mapacc_report_html kPageCss ${CMAKE_CURRENT_SOURCE_DIR}/report/html/page.css)
mapacc_embed(mapacc_report_html kSortJs ${CMAKE_CURRENT_SOURCE_DIR}/report/html/sort.js)
mapacc_embed(mapacc_report_html kCopyJs ${CMAKE_CURRENT_SOURCE_DIR}/report/html/copy.js)
mapacc_embed(mapacc_report_html kSaveJs ${CMAKE_CURRENT_SOURCE_DIR}/report/html/save.js)
target_compile_definitions(mapacc_base PRIVATE MAPACC_VERSION="${PROJECT_VERSION}")

# Programs, the command line among them, link every layer and see the public headers alone.
add_library(mapacc INTERFACE)
add_library(mapacc::mapacc ALIAS mapacc)
target_compile_features(mapacc INTERFACE cxx_std_20)
target_include_directories(mapacc INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
get_property(layers GLOBAL PROPERTY MAPACC_LAYERS)
list(TRANSFORM layers REPLACE ".+" "$<LINK_ONLY:\\0>")
target_link_libraries(mapacc INTERFACE ${layers})
