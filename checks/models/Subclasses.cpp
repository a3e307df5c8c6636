// Finds the project's subclasses of TensorImpl.
#include "checks/frontend/Syntax.h"
#include "checks/models/Torch.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace backend_tidy::model {

/// Loads no other declarations from a precompiled header.
static void
forEachClass(const DeclContext &Scope, flow::Lowering &Lowered,
             llvm::function_ref<void(const CXXRecordDecl *)> Visit) {
  SmallVector<Decl *> Precompiled;
  if (Scope.hasExternalLexicalStorage())
    Scope.getParentASTContext().getExternalSource()->FindExternalLexicalDecls(
        &Scope,
        [](Decl::Kind Kind) {
          return llvm::is_contained({Decl::Namespace, Decl::LinkageSpec,
                                     Decl::CXXRecord, Decl::ClassTemplate},
                                    Kind);
        },
        Precompiled);
  llvm::append_range(Precompiled, Scope.noload_decls());
  for (const Decl *Declared : Precompiled) {
    const auto *Template = dyn_cast<ClassTemplateDecl>(Declared);
    if (isa<NamespaceDecl, LinkageSpecDecl>(Declared)) {
      forEachClass(*cast<DeclContext>(Declared), Lowered, Visit);
    } else if (Template && Template->isFirstDecl() &&
               Lowered.isProjects(*Template)) {
      for_each(Template->specializations(), Visit);
    } else if (const auto *Class = dyn_cast<CXXRecordDecl>(Declared);
               Class && !Class->isImplicit() && !Class->isTemplated() &&
               Lowered.isProjects(*Class)) {
      Visit(Class);
      forEachClass(*Class, Lowered, Visit);
    }
  }
}

std::vector<const CXXRecordDecl *> tensorImplsIn(ASTContext &AST,
                                                 flow::Lowering &Lowered) {
  std::vector<const CXXRecordDecl *> Found;
  const auto Add = [&](const CXXRecordDecl *Class) {
    if (Class && Class->isThisDeclarationADefinition() &&
        Class->getNumBases() != 0 && isTensorImpl(*Class) &&
        Lowered.isProjects(*Class))
      Found.push_back(Class);
  };
  forEachClass(*AST.getTranslationUnitDecl(), Lowered, Add);
  return Found;
}

} // namespace backend_tidy::model
