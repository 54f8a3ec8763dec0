# Chooses the Python that the package is built for and the tests run in, unless Python_EXECUTABLE names it.
# The first on the path is often not the one that has the user's libraries.
function(mapacc_check_python usable candidate)
  execute_process(COMMAND ${candidate} -c "import ${modules}" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${usable} FALSE PARENT_SCOPE)
  endif()
endfunction()

foreach(modules "osgeo.gdal, numpy, pytest" numpy sys)
  find_program(Python_EXECUTABLE NAMES python3 python VALIDATOR mapacc_check_python
               DOC "The Python for the package and the end-to-end tests")
endforeach()

set(can_build_package OFF)
if(NOT DEFINED MAPACC_PYTHON OR MAPACC_PYTHON)
  if(MAPACC_PYTHON)
    set(insist REQUIRED)
  else()
    set(insist QUIET)
  endif()
  find_package(Python 3.10 ${insist} COMPONENTS Interpreter Development.Module)
  if(Python_FOUND)
    find_package(pybind11 2.10 ${insist} CONFIG)
  endif()
  if(pybind11_FOUND)
    set(can_build_package ON)
  else()
    message(STATUS "The Python package is left out, for lack of Python's headers or pybind11")
  endif()
endif()
option(MAPACC_PYTHON "Build the Python package. The default is to, where Python's headers and pybind11 are found"
       ${can_build_package})
