add_executable(coverage_study main.cpp ground.cpp)
target_link_libraries(coverage_study PRIVATE mapacc_stats mapacc_model fmt::fmt TBB::tbb)

add_test(NAME coverage COMMAND coverage_study --quick)
set_tests_properties(coverage PROPERTIES LABELS slow)
