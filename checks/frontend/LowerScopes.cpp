// Lowers blocks, and what scope guards do where a block is left.
#include "checks/frontend/FunctionLowering.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace backend_tidy::flow {

/// Whether \p Field lets a destructor run a callback or change a size.
static bool reachesOut(const FieldDecl *Field) {
  const QualType Ty = Field->getType();
  const QualType Target = Ty->getPointeeType();
  const CXXRecordDecl *Class = Ty.getNonReferenceType()->getAsCXXRecordDecl();
  if (Class)
    return Class->isLambda() || isFunctionWrapper(Ty.getNonReferenceType());
  return !Target.isNull() && !Target.isConstQualified() &&
         Target->isIntegerType() && !Target->isCharType();
}

/// The function that runs where \p Variable dies, if it is a scope guard. Other
/// destructors seldom touch what later code reads, and would cost much.
const FunctionDecl *FunctionLowering::cleanupOf(const VarDecl &Variable) const {
  if (!Variable.hasLocalStorage() || Variable.isNRVOVariable())
    return nullptr;
  if (const auto *Cleanup = Variable.getAttr<CleanupAttr>())
    return Cleanup->getFunctionDecl();
  const CXXRecordDecl *Class = Variable.getType()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || !Whole.isProjects(*Class) ||
      llvm::none_of(Class->fields(), reachesOut))
    return nullptr;
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  return Destructor && Destructor->isUserProvided() ? Destructor : nullptr;
}

void FunctionLowering::lowerBlock(const CompoundStmt &Block,
                                  llvm::function_ref<void(const Stmt *)> Each) {
  const size_t Outer = ScopeGuards.size();
  for (const Stmt *S : Block.body()) {
    Each(S);
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *Declared : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Declared);
            Variable && cleanupOf(*Variable))
          ScopeGuards.push_back(Variable);
  }
  lowerDroppedBefore(Block.getRBracLoc());
  runScopeGuards(Outer);
  ScopeGuards.truncate(Outer);
}

void FunctionLowering::runScopeGuards(size_t Kept) {
  for (const VarDecl *Guard : reverse(drop_begin(ScopeGuards, Kept)))
    callOn(Variables.at(Guard), *cleanupOf(*Guard), Guard->getLocation());
}

} // namespace backend_tidy::flow
