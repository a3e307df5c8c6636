# A user's own test suite, built on an installed shim.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

find_package(GTest REQUIRED)
find_package(backend-tidy REQUIRED)

add_executable(suite suite.cpp)
target_link_libraries(suite PRIVATE backend-tidy::probe GTest::gtest_main torch_cpu c10)
# Debian builds libtorch with these.
find_library(GLOG glog)
if(GLOG)
  target_link_libraries(suite PRIVATE glog gflags)
endif()
