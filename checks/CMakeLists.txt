# The engine, which knows neither the AST nor any library.
file(GLOB flow_sources CONFIGURE_DEPENDS ir/*.cpp symbolic/*.cpp engine/*.cpp)
add_library(flow STATIC ${flow_sources})
target_link_libraries(flow PUBLIC clang-libraries PRIVATE ${Z3_LIBRARY})

file(GLOB_RECURSE check_sources CONFIGURE_DEPENDS
  frontend/*.cpp kernel/*.cpp models/*.cpp rules/*.cpp runner/*.cpp)
add_library(checks STATIC ${check_sources})
target_link_libraries(checks PUBLIC flow spirv PRIVATE yaml-cpp)

set(library_table ${PROJECT_SOURCE_DIR}/configs/libraries.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${library_table})
file(READ ${library_table} text)
file(CONFIGURE OUTPUT generated/checks/models/Libraries.inc
  CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
target_include_directories(checks PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

set(llvm_headers <functional> <map> <set> <llvm/ADT/DenseSet.h>
  <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h>
  <llvm/Support/Error.h>)
target_precompile_headers(flow PRIVATE ${llvm_headers})
target_precompile_headers(checks PRIVATE ${llvm_headers}
  <clang/AST/ASTContext.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h>
  <clang/Basic/SourceManager.h>)
