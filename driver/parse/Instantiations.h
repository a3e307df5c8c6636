// Spares Clang the instantiation of library functions that no rule will read.
#pragma once

#include "checks/frontend/Lowering.h"

namespace clang {
class Sema;
class TemplateArgument;
} // namespace clang

namespace backend_tidy {

class InstantiationFilter {
public:
  InstantiationFilter(clang::Sema &Actions, flow::Lowering &Names)
      : Actions(Actions), Names(Names) {}

  /// Drops the needless ones among those that Clang has put off until the end.
  void prune();

private:
  bool isNeeded(const clang::FunctionDecl &F);
  bool leadsToProject(const clang::DeclContext &Instance);
  bool leadsToProject(llvm::ArrayRef<clang::TemplateArgument> Arguments);
  bool leadsToProject(clang::QualType Ty);

  clang::Sema &Actions;
  flow::Lowering &Names;
  llvm::DenseSet<const clang::Decl *> Kept;
  llvm::DenseMap<const clang::DeclContext *, bool> Leads;
};

} // namespace backend_tidy
