// Visits the declarations of a translation unit that have names outside it.
#pragma once

#include "clang/AST/DeclCXX.h"

namespace backend_tidy::verify {

/// Enters namespaces and classes, but neither functions nor templates.
inline void
forEachDeclaration(const clang::DeclContext &Scope,
                   llvm::function_ref<void(const clang::NamedDecl &)> Visit) {
  using namespace clang;
  for (const Decl *Declared : Scope.decls()) {
    if (Declared->isImplicit() || Declared->isInvalidDecl() ||
        Declared->isTemplated())
      continue;
    if (const auto *Named = dyn_cast<NamedDecl>(Declared))
      Visit(*Named);
    if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, RecordDecl>(Declared))
      forEachDeclaration(*cast<DeclContext>(Declared), Visit);
  }
}

} // namespace backend_tidy::verify
