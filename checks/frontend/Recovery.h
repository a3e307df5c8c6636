// Finds what Clang's error recovery has dropped from the AST, and reads what it
// has kept.
#pragma once

#include "checks/frontend/Sources.h"
#include "checks/ir/Function.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace clang {
class ASTContext;
class Decl;
class Expr;
class FunctionDecl;
class NamedDecl;
} // namespace clang

namespace backend_tidy::flow {

/// Ends the name of a declaration that stands in for an undeclared one. No
/// source can spell such a name.
inline constexpr char StandInMark = '?';

/// Tokens that no node of the AST covers.
struct DroppedCode {
  clang::SourceRange Range;
  /// The start of the statement that it comes before, or the end of its block.
  /// For a whole function, its name.
  clang::SourceLocation Anchor;
  std::vector<Mention> Names = {};
  /// Without a call, it holds no sink and leads to none.
  bool HasCall = false;

  [[nodiscard]] bool mentions(llvm::StringRef Name) const {
    return llvm::any_of(Names,
                        [&](const Mention &One) { return One.Name == Name; });
  }
};

/// Those of its lambdas are their own.
std::vector<DroppedCode> findDroppedStatements(const clang::FunctionDecl &F,
                                               Sources &Files);
/// The function bodies in the project's files that lie in none of \p Parsed.
std::vector<DroppedCode>
findDroppedFunctions(const clang::ASTContext &AST,
                     llvm::ArrayRef<const clang::Decl *> Parsed,
                     Sources &Files);

/// Whether an error has kept Clang from checking \p E itself. Its operands then
/// lack their conversions, and its type means nothing.
bool isUnresolved(const clang::Expr &E);

/// An unresolved expression that is written as a call.
struct UnresolvedCall {
  std::string Name; ///< Without its scope; empty if it has none.
  /// As in Mention, if there is no candidate.
  std::string Qualifier = {};
  bool IsMember = false;
  /// The declarations that take so many arguments, templates too.
  llvm::SmallVector<const clang::FunctionDecl *, 2> Candidates = {};
  /// A method's object, or else a callee that is a value. May be null.
  const clang::Expr *Object = nullptr;
  bool IsOnThis = false; ///< The object is an unwritten `this`.
  llvm::SmallVector<const clang::Expr *> Arguments = {};
};
std::optional<UnresolvedCall> asUnresolvedCall(const clang::Expr &E,
                                               const clang::ASTContext &AST);

} // namespace backend_tidy::flow
