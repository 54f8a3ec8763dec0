# The package is put together in python/mapacc of the build folder, where the tests import it.
set(package ${PROJECT_BINARY_DIR}/python/mapacc)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/mapacc mapacc/*.py mapacc/*.pyi mapacc/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/mapacc/${module} ${package}/${module} SYMBOLIC COPY_ON_ERROR)
endforeach()

Python_add_library(mapacc_python MODULE WITH_SOABI ${sources})
target_link_libraries(mapacc_python PRIVATE mapacc_commands pybind11::headers)
# None of our symbols may stand in for those of another module, such as one with its own GDAL.
target_link_options(mapacc_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
set_target_properties(mapacc_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY $<1:${package}>
                      CXX_VISIBILITY_PRESET hidden INSTALL_RPATH_USE_LINK_PATH ON)

if(SKBUILD)
  set(destination mapacc)
else()
  # The prefix may be chosen as late as `cmake --install`, and the folder depends on it.
  install(CODE "
    execute_process(COMMAND [[${Python_EXECUTABLE}]] [[${CMAKE_CURRENT_SOURCE_DIR}/site_folder.py]]
                    \"\${CMAKE_INSTALL_PREFIX}\" OUTPUT_VARIABLE site_folder COMMAND_ERROR_IS_FATAL ANY)"
          COMPONENT python)
  set(destination [[${site_folder}/mapacc]])
endif()
list(TRANSFORM modules PREPEND mapacc/)
install(FILES ${modules} DESTINATION ${destination} COMPONENT python)
install(TARGETS mapacc_python LIBRARY DESTINATION ${destination} COMPONENT python)
