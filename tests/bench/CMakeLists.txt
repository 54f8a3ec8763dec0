add_executable(bench_floor floor.cpp)
target_link_libraries(bench_floor PRIVATE GDAL::GDAL TBB::tbb)
