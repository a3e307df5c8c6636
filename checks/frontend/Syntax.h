// Searches in the AST, far cheaper to compile than AST matchers.
#pragma once

#include "checks/frontend/Lowering.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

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

/// Enters those namespaces and classes for which \p Visit returns true, but
/// neither functions nor templates. Of the latter, it visits those of classes.
inline void
forEachDeclaration(const clang::DeclContext &Scope,
                   llvm::function_ref<bool(const clang::Decl &)> Visit) {
  using namespace clang;
  for (const Decl *Declared : Scope.decls()) {
    if (Declared->isImplicit() || Declared->isInvalidDecl() ||
        (Declared->isTemplated() && !isa<ClassTemplateDecl>(Declared)))
      continue;
    if (Visit(*Declared) &&
        isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, RecordDecl>(Declared))
      forEachDeclaration(*cast<DeclContext>(Declared), Visit);
  }
}

/// Whether \p Class is TensorImpl, or derives from it.
inline bool isTensorImpl(const clang::CXXRecordDecl &Class) {
  if (Class.getIdentifier() && Class.getName() == "TensorImpl" &&
      flow::qualifiedName(Class) == "c10::TensorImpl")
    return true;
  return Class.hasDefinition() &&
         llvm::any_of(Class.bases(), [](const clang::CXXBaseSpecifier &Base) {
           const clang::CXXRecordDecl *Parent =
               Base.getType()->getAsCXXRecordDecl();
           return Parent && isTensorImpl(*Parent);
         });
}

/// The identifier of what \p Call calls; empty for an operator or a pointer.
inline llvm::StringRef calleeName(const clang::CallExpr &Call) {
  const clang::FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && Callee->getIdentifier() ? Callee->getName() : "";
}

/// Qualified, without template arguments; empty for other types than classes.
inline std::string className(clang::QualType Ty) {
  const clang::RecordDecl *Class = Ty.getNonReferenceType()->getAsRecordDecl();
  return Class ? flow::qualifiedName(*Class) : "";
}

inline bool isClass(clang::QualType Ty, llvm::StringRef Name) {
  const clang::CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  return Class && Class->getIdentifier() && Name.ends_with(Class->getName()) &&
         flow::qualifiedName(*Class) == Name;
}

} // namespace backend_tidy::model
