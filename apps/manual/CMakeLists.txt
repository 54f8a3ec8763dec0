# The man pages and the bash completion are drawn from the declarations of commands and options.
add_executable(mapacc_manual main.cpp completion.cpp man_page.cpp)
target_link_libraries(mapacc_manual PRIVATE mapacc_app)

add_custom_command(TARGET mapacc_manual POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${PROJECT_BINARY_DIR}/manual
  COMMAND mapacc_manual ${PROJECT_BINARY_DIR}/manual VERBATIM)
