# The libraries are static, so whoever links mapacc::mapacc needs what they were built with.
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/mapaccTargets.cmake)
