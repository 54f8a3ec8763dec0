# Two components: the program, which is also the Debian package, and the library.
install(TARGETS mapacc_cli COMPONENT program)
install(DIRECTORY ${PROJECT_BINARY_DIR}/manual/man1 TYPE MAN COMPONENT program)
install(DIRECTORY ${PROJECT_BINARY_DIR}/manual/completions DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion
        COMPONENT program)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC COMPONENT program)
install(DIRECTORY docs sample_rasters TYPE DOC COMPONENT program PATTERN __pycache__ EXCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/mapacc)
get_property(layers GLOBAL PROPERTY MAPACC_LAYERS)
install(TARGETS mapacc ${layers} EXPORT mapaccTargets COMPONENT library)
install(DIRECTORY include/mapacc TYPE INCLUDE COMPONENT library)
install(EXPORT mapaccTargets NAMESPACE mapacc:: DESTINATION ${package_folder} COMPONENT library)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(mapaccConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES scripts/cmake/mapaccConfig.cmake scripts/cmake/Dependencies.cmake
              ${PROJECT_BINARY_DIR}/mapaccConfigVersion.cmake
        DESTINATION ${package_folder} COMPONENT library)

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} mapacc program /)
set(CPACK_PACKAGE_CONTACT "The mapacc project" CACHE STRING "The maintainer of the Debian package")
set(CPACK_PACKAGE_DESCRIPTION
  "Counts the error matrix of a classified raster against reference data, weights\n"
  "it for how that data was chosen, and reports accuracy, kappa and class areas\n"
  "with confidence limits.")
string(JOIN "" CPACK_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
