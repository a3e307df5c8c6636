# The flow engine, which knows neither the AST nor any library.
file(GLOB flow_sources CONFIGURE_DEPENDS flow/*.cpp)
add_library(flow STATIC ${flow_sources})
target_link_libraries(flow PUBLIC clang-libraries PRIVATE ${Z3_LIBRARY})

file(GLOB check_sources CONFIGURE_DEPENDS
  *.cpp flow/lower/*.cpp lifetime/*.cpp model/*.cpp torch/*.cpp vulkan/*.cpp)
add_library(checks STATIC ${check_sources})
target_link_libraries(checks PUBLIC flow)

set(llvm_headers <functional> <map> <set> <llvm/ADT/DenseSet.h>
  <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h>
  <llvm/Support/Error.h>)
target_precompile_headers(flow PRIVATE ${llvm_headers})
target_precompile_headers(checks PRIVATE ${llvm_headers}
  <clang/AST/ASTContext.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h>
  <clang/Basic/SourceManager.h>)
