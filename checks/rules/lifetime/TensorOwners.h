// Finds the one tensor that keeps some memory alive.
#pragma once

#include "checks/rules/ASTRuleContext.h"
#include "checks/rules/lifetime/Owners.h"

namespace backend_tidy::lifetime {

bool isTensor(clang::QualType Ty);
/// The tensor that \p E points into, as `t.data_ptr()` and `t.storage().data()`
/// do; else null.
const clang::Expr *tensorBehind(const clang::Expr &E);

class TensorOwners {
public:
  TensorOwners(const ASTRuleContext &Unit, const clang::FunctionDecl &F)
      : Unit(Unit), F(F) {}

  /// The one tensor that keeps the memory of \p Tensor alive, if there is one.
  [[nodiscard]] Owner soleOwner(const clang::Expr *Tensor) const;

private:
  [[nodiscard]] bool isProjectsAllocator(const clang::Expr &Value) const;
  [[nodiscard]] bool isKnownToReturnItself(const clang::CallExpr &Call) const;
  [[nodiscard]] bool isShared(const clang::VarDecl &Local) const;

  const ASTRuleContext &Unit;
  const clang::FunctionDecl &F;
};

} // namespace backend_tidy::lifetime
