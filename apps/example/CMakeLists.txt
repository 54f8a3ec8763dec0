cmake_minimum_required(VERSION 3.25)
project(assess LANGUAGES C CXX)

find_package(mapacc 0.1 REQUIRED)
add_executable(assess main.cpp)
target_link_libraries(assess PRIVATE mapacc::mapacc)
