execute_process(COMMAND ${Python_EXECUTABLE} -c "import osgeo.gdal, numpy, pytest" RESULT_VARIABLE failed
                OUTPUT_QUIET ERROR_QUIET)
if(failed)
  message(WARNING "No Python with GDAL, numpy and pytest was found, so the end-to-end tests will fail. "
                  "Run scripts/setup test, or set BUILD_TESTING=OFF.")
endif()

# One test per file, so that ctest runs them side by side; cases marked slow are one more.
function(mapacc_pytest name marks path)
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider -m ${marks} ${path})
  # pytest exits with 5 when it finds no test, as where QGIS is missing.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT MAPACC=$<TARGET_FILE:mapacc_cli> SKIP_RETURN_CODE 5)
endfunction()

file(GLOB files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "cli_\\1" name ${file})
  file(STRINGS ${file} all_slow REGEX "^pytestmark = pytest.mark.slow")
  if(NOT all_slow)
    mapacc_pytest(${name} "not slow" ${file})
  endif()
endforeach()
mapacc_pytest(cli_slow slow ${CMAKE_CURRENT_LIST_DIR})
# The longest tests start first.
set_tests_properties(cli_tiles PROPERTIES COST 900)
set_tests_properties(cli_slow PROPERTIES LABELS slow COST 1000)

mapacc_pytest(qgis slow ${PROJECT_SOURCE_DIR}/tests/qgis)
set_tests_properties(qgis PROPERTIES LABELS slow)

if(MAPACC_PYTHON)
  mapacc_pytest(python "not slow" ${PROJECT_SOURCE_DIR}/tests/python)
  set_tests_properties(python PROPERTIES COST 950)
endif()
