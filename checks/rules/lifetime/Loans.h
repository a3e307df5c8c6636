// Follows pointers and views through one function, to a use after their owner's
// death. Rules say what borrows from what, and what counts as a use.
#pragma once

#include "checks/rules/ASTRuleContext.h"
#include "checks/rules/lifetime/Owners.h"

namespace clang {
class CXXMemberCallExpr;
} // namespace clang

namespace backend_tidy::lifetime {

class Borrowing {
public:
  virtual ~Borrowing() = default;

  /// The owner that \p E takes a new pointer or view from, if any.
  [[nodiscard]] virtual Owner borrows(const clang::Expr &E) const = 0;
  /// Whether a value of this type passes on the loans that it is made from.
  [[nodiscard]] virtual bool carries(clang::QualType Ty) const = 0;
  /// Whether the result of a library's method has the loans of its object.
  [[nodiscard]] virtual bool
  passesOn(const clang::CXXMemberCallExpr & /*Call*/) const {
    return true;
  }
  /// The operands of \p E whose targets it needs.
  [[nodiscard]] virtual llvm::SmallVector<const clang::Expr *>
  uses(const clang::Expr &E) const = 0;
  /// Whether a call that did not resolve needs the targets of its arguments.
  [[nodiscard]] virtual bool isUsedBy(llvm::StringRef /*Callee*/) const {
    return true;
  }
  /// \p Whose is such as "'workspace'" or "a temporary".
  [[nodiscard]] virtual std::string message(llvm::StringRef Whose) const = 0;
};

/// Reports each loan in \p F that some path uses or returns after its owner has
/// died, where it is taken.
void checkLoans(ASTRuleContext &Unit, const clang::FunctionDecl &F,
                const Borrowing &Rule);

} // namespace backend_tidy::lifetime
