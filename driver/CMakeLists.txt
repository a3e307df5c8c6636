file(GLOB_RECURSE embedded RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/configs/*.yaml ${PROJECT_SOURCE_DIR}/docs/rules/*.md
  ${PROJECT_SOURCE_DIR}/checks/rules/python/*.py ${PROJECT_SOURCE_DIR}/driver/report/page/*
  ${PROJECT_SOURCE_DIR}/docs/examples/*)
foreach(path IN LISTS embedded)
  file(READ ${PROJECT_SOURCE_DIR}/${path} text)
  string(APPEND embedded_entries "{\"${path}\", R\"embedded(${text})embedded\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/${path})
endforeach()
configure_file(config/Embedded.cpp.in Embedded.cpp @ONLY)
configure_file(support/Version.h.in generated/driver/support/Version.h @ONLY)

# What the command line, the plugin and clangd share.
file(GLOB shared_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
  cache/*.cpp config/*.cpp)
list(APPEND shared_sources
  analysis/ProjectSearch.cpp
  facts/Encoding.cpp
  facts/FactCache.cpp
  project/SourceText.cpp
  report/Report.cpp
  support/Files.cpp
  support/Installation.cpp
  support/Overlay.cpp
  support/Paths.cpp)
add_library(driver-core STATIC ${shared_sources}
  ${CMAKE_CURRENT_BINARY_DIR}/Embedded.cpp)
target_link_libraries(driver-core PUBLIC checks PRIVATE yaml-cpp)
set_source_files_properties(support/Installation.cpp PROPERTIES COMPILE_DEFINITIONS
  BACKEND_TIDY_LLVM_PREFIX="${llvm_prefix}")

file(GLOB command_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
  support/*.cpp project/*.cpp catalogue/*.cpp parse/*.cpp facts/*.cpp analysis/*.cpp
  verify/*.cpp gate/*.cpp report/*.cpp init/*.cpp cli/*.cpp)
list(REMOVE_ITEM command_sources ${shared_sources} cli/main.cpp)
add_library(commands STATIC ${command_sources})
target_include_directories(commands PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
# For NOLINT. The plugin finds the same code in clang-tidy itself.
target_link_libraries(commands PUBLIC driver-core ${CLANG_TIDY_LIBRARY}
  PRIVATE glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits
  ${spirv_tools})

add_executable(backend-tidy cli/main.cpp)
target_link_libraries(backend-tidy PRIVATE commands)
add_dependencies(backend-tidy shim witness run-shader)
install(TARGETS backend-tidy RUNTIME DESTINATION bin)

if(BACKEND_TIDY_SANITIZE)
  set_source_files_properties(facts/Encoding.cpp gate/Baseline.cpp verify/Trace.cpp
    PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link SKIP_PRECOMPILE_HEADERS ON)
endif()

add_subdirectory(tidy)

foreach(target driver-core commands)
  target_precompile_headers(${target} REUSE_FROM flow)
endforeach()

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
