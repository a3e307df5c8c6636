# The one that has the packages which scripts/setup installs.
find_program(PYTHON python3 REQUIRED HINTS /usr/bin)
cmake_path(GET VULKAN_REGISTRY PARENT_PATH registry_folder)

add_executable(tests
  BaselineTest.cpp
  BuildsTest.cpp
  CacheTest.cpp
  CasesTest.cpp
  CommandLineTest.cpp
  CompareTest.cpp
  ConfigurationTest.cpp
  DamageTest.cpp
  DebuggingTest.cpp
  EditSeriesTest.cpp
  ExplainTest.cpp
  FixTest.cpp
  FormatTest.cpp
  GateTest.cpp
  IncompleteTest.cpp
  InitTest.cpp
  InstrumentationTest.cpp
  IntegrationTest.cpp
  LayeringTest.cpp
  LimitsTest.cpp
  MissingSdkTest.cpp
  Project.cpp
  PythonTest.cpp
  ReleasedTest.cpp
  SetupTest.cpp
  ShaderTest.cpp
  SharingTest.cpp
  UnbuiltTest.cpp
  VerifyCasesTest.cpp
  VerifyTest.cpp
  VulkanTableTest.cpp
  WatchTest.cpp
  WrappersTest.cpp
  ${PROJECT_SOURCE_DIR}/checks/tests/EngineTest.cpp
  ${PROJECT_SOURCE_DIR}/checks/tests/PredicateTest.cpp
  ${PROJECT_SOURCE_DIR}/checks/tests/ProgramGenerator.cpp
  ${PROJECT_SOURCE_DIR}/checks/tests/SolverTest.cpp
  ${PROJECT_SOURCE_DIR}/checks/tests/TablesTest.cpp)
target_compile_definitions(tests PRIVATE
  BUILD_FOLDER="${PROJECT_BINARY_DIR}"
  CMAKE_PROGRAM="${CMAKE_COMMAND}"
  LLVM_TOOLS_FOLDER="${LLVM_TOOLS_BINARY_DIR}"
  PYTHON_PROGRAM="${PYTHON}"
  REGISTRY_FOLDER="${registry_folder}"
  SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_compile_options(tests PRIVATE -O0)
target_precompile_headers(tests PRIVATE <gmock/gmock.h> <llvm/Support/JSON.h>)
target_link_libraries(tests PRIVATE commands instrument shim ${spirv_tools}
  GTest::gmock GTest::gtest_main)
add_dependencies(tests backend-tidy BackendTidy)
gtest_discover_tests(tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120
  NO_PRETTY_VALUES)

add_test(NAME Page COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/page_test.py ${PROJECT_BINARY_DIR})
# Without Chromium and its driver.
set_tests_properties(Page PROPERTIES SKIP_RETURN_CODE 77)

if(BACKEND_TIDY_CLANGD)
  add_test(NAME Editor
    COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/editor_test.py ${PROJECT_BINARY_DIR})
  set_tests_properties(Editor PROPERTIES TIMEOUT 600)
endif()

# Without libFuzzer these are only compiled, so that they do not fall behind.
foreach(reader Baseline Cache Trace)
  if(BACKEND_TIDY_SANITIZE)
    add_executable(Fuzz${reader} Fuzz${reader}.cpp)
    target_link_options(Fuzz${reader} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(Fuzz${reader} OBJECT Fuzz${reader}.cpp)
  endif()
  target_link_libraries(Fuzz${reader} PRIVATE commands)
endforeach()
