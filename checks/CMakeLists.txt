# The flow engine, which knows neither the AST nor any library.
add_library(flow STATIC
  flow/Adoption.cpp
  flow/BitVectorSolver.cpp
  flow/Components.cpp
  flow/Evaluation.cpp
  flow/Fields.cpp
  flow/LocalSearch.cpp
  flow/Machine.cpp
  flow/MachineCalls.cpp
  flow/MachineLoops.cpp
  flow/Memory.cpp
  flow/Program.cpp
  flow/Ranges.cpp
  flow/Search.cpp
  flow/Solver.cpp
  flow/Term.cpp
  flow/TermArithmetic.cpp
  flow/Trust.cpp
  flow/Versions.cpp
  flow/Zero.cpp)
target_link_libraries(flow PUBLIC clang-libraries PRIVATE ${Z3_LIBRARY})

add_library(checks STATIC
  Analysis.cpp
  Finding.cpp
  Inquiry.cpp
  Inspection.cpp
  Investigation.cpp
  Recall.cpp
  Silence.cpp
  Tracer.cpp
  flow/lower/FunctionLowering.cpp
  flow/lower/LowerCalls.cpp
  flow/lower/LowerExpressions.cpp
  flow/lower/LowerObjects.cpp
  flow/lower/LowerOperators.cpp
  flow/lower/LowerStatements.cpp
  flow/lower/Lowering.cpp
  flow/lower/Recovery.cpp
  flow/lower/Signatures.cpp
  flow/lower/Sources.cpp
  lifetime/Loans.cpp
  model/Algorithms.cpp
  model/Arithmetic.cpp
  model/Containers.cpp
  model/Inputs.cpp
  model/Libraries.cpp
  model/NamePattern.cpp
  model/Placement.cpp
  model/Tensors.cpp
  model/Torch.cpp
  model/Triggers.cpp
  model/VulkanHpp.cpp
  model/Wrappers.cpp)
file(GLOB rule_sources CONFIGURE_DEPENDS torch/*.cpp vulkan/*.cpp)
target_sources(checks PRIVATE ${rule_sources})
target_link_libraries(checks PUBLIC flow)

set(llvm_headers <functional> <map> <set> <llvm/ADT/DenseSet.h>
  <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h>
  <llvm/Support/Error.h>)
target_precompile_headers(flow PRIVATE ${llvm_headers})
target_precompile_headers(checks PRIVATE ${llvm_headers}
  <clang/AST/ASTContext.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h>
  <clang/Basic/SourceManager.h>)
