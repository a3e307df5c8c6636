// What a method does, together with all that it calls in its translation unit.
#pragma once

#include "checks/frontend/Lowering.h"

#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace backend_tidy {

/// As `TORCH_CHECK(false, ...)` does.
bool onlyThrows(flow::Lowering &Lowered, const clang::FunctionDecl &F);

/// Whether a parameter may end up anywhere, other than in a test or a callee
/// that ignores it.
bool isPassedOn(flow::Lowering &Lowered, const clang::FunctionDecl &F,
                unsigned Index);

class Reach {
public:
  Reach(flow::Lowering &Lowered, const clang::CXXMethodDecl &Start);

  /// Whether it builds a \p Class, or calls a hook of the project's that \p
  /// Class overrides.
  [[nodiscard]] bool involves(const clang::CXXRecordDecl &Class) const;

  /// Those that are read or written, or that a constructor takes from its
  /// arguments.
  llvm::SmallPtrSet<const clang::FieldDecl *, 8> Fields;
  /// False if some of the project's code that is handed the object is out of
  /// sight.
  bool IsWhole = true;

private:
  void enter(const clang::FunctionDecl &Callee);
  void visit(const clang::Stmt *S);

  flow::Lowering &Lowered;
  llvm::SmallPtrSet<const clang::Decl *, 16> Entered;
  llvm::SmallPtrSet<const clang::Decl *, 4> Built;
};

} // namespace backend_tidy
