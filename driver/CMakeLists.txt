file(GLOB_RECURSE embedded RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/configs/*.yaml ${PROJECT_SOURCE_DIR}/docs/rules/*.md
  ${PROJECT_SOURCE_DIR}/checks/python/*.py)
foreach(path IN LISTS embedded)
  file(READ ${PROJECT_SOURCE_DIR}/${path} text)
  string(APPEND embedded_entries "{\"${path}\", R\"embedded(${text})embedded\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/${path})
endforeach()
configure_file(config/Embedded.cpp.in Embedded.cpp @ONLY)
configure_file(Version.h.in generated/driver/Version.h @ONLY)

# What the command line, the plugin and clangd share.
add_library(frontend STATIC
  cache/Assembly.cpp
  cache/Encoding.cpp
  cache/Shelf.cpp
  cache/Store.cpp
  config/Configuration.cpp
  config/ConfigurationReader.cpp
  config/PathPattern.cpp
  config/RuleSelection.cpp
  config/Spelling.cpp
  project/Overlay.cpp
  project/SourceText.cpp
  report/Report.cpp
  system/Files.cpp
  system/Paths.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/Embedded.cpp)
target_link_libraries(frontend PUBLIC checks PRIVATE yaml-cpp)

add_library(commands STATIC
  Advice.cpp
  Check.cpp
  CommandLine.cpp
  Explain.cpp
  Fixes.cpp
  Init.cpp
  Python.cpp
  Summary.cpp
  Survey.cpp
  gate/Baseline.cpp
  gate/Gate.cpp
  gate/Mark.cpp
  gate/Repository.cpp
  gate/Stale.cpp
  parse/Compilation.cpp
  parse/Footing.cpp
  parse/Harvest.cpp
  parse/HeaderLog.cpp
  parse/Instantiations.cpp
  parse/Layers.cpp
  parse/ParseErrors.cpp
  parse/Parser.cpp
  parse/Scanner.cpp
  parse/Sharing.cpp
  parse/StandIns.cpp
  project/CompileCommands.cpp
  project/Database.cpp
  project/FileKinds.cpp
  project/UnreadFiles.cpp
  report/GitHub.cpp
  report/GitLab.cpp
  report/Json.cpp
  report/Lintrunner.cpp
  report/Sarif.cpp
  report/Text.cpp
  system/Process.cpp
  system/Remains.cpp
  system/Workers.cpp
  verify/Attribution.cpp
  verify/BuildCache.cpp
  verify/Builder.cpp
  verify/Declarations.cpp
  verify/InputContracts.cpp
  verify/InputHandles.cpp
  verify/InputLibraries.cpp
  verify/InputObjects.cpp
  verify/InputTensors.cpp
  verify/InputWriter.cpp
  verify/Linkage.cpp
  verify/Prove.cpp
  verify/Reproducer.cpp
  verify/Stubs.cpp
  verify/Toolchain.cpp
  verify/Trace.cpp
  verify/Trial.cpp
  verify/Units.cpp
  verify/Watch.cpp
  verify/Witness.cpp)
set_source_files_properties(verify/Toolchain.cpp PROPERTIES COMPILE_DEFINITIONS
  LLVM_TOOLS_FOLDER="${LLVM_TOOLS_BINARY_DIR}")
set_source_files_properties(parse/Compilation.cpp PROPERTIES COMPILE_DEFINITIONS
  CLANG_RESOURCE_FOLDER="${clang_resource_folder}")
target_include_directories(commands PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
# For NOLINT. The plugin finds the same code in clang-tidy itself.
target_link_libraries(commands PUBLIC frontend ${CLANG_TIDY_LIBRARY})

add_executable(backend-tidy main.cpp)
target_link_libraries(backend-tidy PRIVATE commands)
add_dependencies(backend-tidy shim witness)
install(TARGETS backend-tidy RUNTIME DESTINATION bin)

if(BACKEND_TIDY_SANITIZE)
  set_source_files_properties(cache/Encoding.cpp gate/Baseline.cpp verify/Trace.cpp
    PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link SKIP_PRECOMPILE_HEADERS ON)
endif()

add_subdirectory(tidy)

foreach(target frontend commands)
  target_precompile_headers(${target} REUSE_FROM flow)
endforeach()

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
