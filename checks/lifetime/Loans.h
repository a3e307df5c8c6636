// Follows pointers and views through one function, to a use after their owner's
// death. Rules say what borrows from what, and what counts as a use.
#pragma once

#include "checks/Inspection.h"

#include "clang/AST/Expr.h"

namespace backend_tidy::lifetime {

/// What a pointer or view leads into.
struct Owner {
  /// A local variable, or else a temporary that dies with its statement.
  const clang::VarDecl *Variable = nullptr;
  const clang::Expr *Temporary = nullptr;

  explicit operator bool() const { return Variable || Temporary; }
};

/// The local or temporary that the object \p E is, or is a field or element of.
Owner ownerOf(const clang::Expr *E);
/// A container whose elements die with it.
bool ownsElements(clang::QualType Ty);

class Borrowing {
public:
  virtual ~Borrowing() = default;

  /// The owner that \p E takes a new pointer or view from, if any.
  [[nodiscard]] virtual Owner borrows(const clang::Expr &E) const = 0;
  /// Whether a value of this type passes on the loans that it is made from.
  [[nodiscard]] virtual bool carries(clang::QualType Ty) const = 0;
  /// The operands of \p E whose targets it needs.
  [[nodiscard]] virtual llvm::SmallVector<const clang::Expr *>
  uses(const clang::Expr &E) const = 0;
  /// \p Whose is such as "'workspace'" or "a temporary".
  [[nodiscard]] virtual std::string message(llvm::StringRef Whose) const = 0;
};

/// Reports each loan in \p F that some path uses or returns after its owner has
/// died, where it is taken.
void checkLoans(Inspection &Unit, const clang::FunctionDecl &F,
                const Borrowing &Rule);

} // namespace backend_tidy::lifetime
