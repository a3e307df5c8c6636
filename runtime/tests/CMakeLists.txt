add_executable(runtime-tests
  DeviceTableTest.cpp KernelsTest.cpp LayerTest.cpp ProbeTest.cpp)
target_compile_definitions(runtime-tests PRIVATE
  SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_compile_options(runtime-tests PRIVATE -O0 -g1)
# libtorch 1.13 is older than C++20.
set_target_properties(runtime-tests PROPERTIES CXX_STANDARD 17)
target_link_libraries(runtime-tests PRIVATE
  probe torch_cpu c10 "$<$<NOT:$<BOOL:${BACKEND_TIDY_PORTABLE}>>:glog;gflags>" yaml-cpp GTest::gmock GTest::gtest_main)
gtest_discover_tests(runtime-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120
  NO_PRETTY_VALUES)

add_executable(allocation-loop AllocationLoop.cpp)
target_compile_options(allocation-loop PRIVATE -O0)
target_link_libraries(allocation-loop PRIVATE shim)

add_custom_command(OUTPUT sum.inc DEPENDS sum.comp VERBATIM
  COMMAND Vulkan::glslc -Werror -mfmt=num ${CMAKE_CURRENT_SOURCE_DIR}/sum.comp -o sum.inc)
add_executable(shader-loop ShaderLoop.cpp sum.inc)
target_include_directories(shader-loop PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(shader-loop PRIVATE shim)
