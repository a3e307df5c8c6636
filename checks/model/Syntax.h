// Searches in one statement's tree, far cheaper to compile than AST matchers.
#pragma once

#include "checks/flow/lower/Lowering.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"

namespace backend_tidy::model {

/// The first node of a kind that \p Accept takes, in the order of the source.
template <class Node, class Predicate>
const Node *findFirst(const clang::Stmt *S, const Predicate &Accept,
                      bool EntersLambdas = true) {
  if (!S)
    return nullptr;
  if (const auto *Found = llvm::dyn_cast<Node>(S); Found && Accept(*Found))
    return Found;
  if (EntersLambdas || !llvm::isa<clang::LambdaExpr>(S))
    for (const clang::Stmt *Child : S->children())
      if (const Node *Found = findFirst<Node>(Child, Accept, EntersLambdas))
        return Found;
  return nullptr;
}

template <class Node, class Visitor>
void forEach(const clang::Stmt *S, const Visitor &Visit,
             bool EntersLambdas = true) {
  findFirst<Node>(
      S,
      [&](const Node &Found) {
        Visit(Found);
        return false;
      },
      EntersLambdas);
}

inline bool isClass(clang::QualType Ty, llvm::StringRef Name) {
  const clang::CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  return Class && Class->getIdentifier() && Name.ends_with(Class->getName()) &&
         flow::qualifiedName(*Class) == Name;
}

} // namespace backend_tidy::model
