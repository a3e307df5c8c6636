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

bool FunctionLowering::holdsDevice(QualType Ty, unsigned Depth) const {
  constexpr unsigned MaxDepth = 2;
  const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  if (!Class || !Class->getIdentifier())
    return false;
  if (Whole.Words.isDeviceGuard(Class->getName()))
    return true;
  if (Depth == MaxDepth)
    return false;
  if (Whole.isProjects(*Class))
    return llvm::any_of(Class->fields(), [&](const FieldDecl *Field) {
      return holdsDevice(Field->getType(), Depth + 1);
    });
  // An optional, or a smart pointer.
  const auto *Wrapper = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  return Wrapper && Wrapper->getTemplateArgs().size() != 0 &&
         Wrapper->getTemplateArgs()[0].getKind() == TemplateArgument::Type &&
         holdsDevice(Wrapper->getTemplateArgs()[0].getAsType(), Depth + 1);
}

void FunctionLowering::enterScopeOf(const VarDecl &Variable) {
  if (Variable.hasLocalStorage() && holdsDevice(Variable.getType())) {
    const Value Flag = addNamed(Opcode::Global, DeviceGuardKey);
    ScopeGuards.push_back({&Variable, add(Opcode::Load, Flag)});
    store(Flag, constant(1));
  } else if (cleanupOf(Variable)) {
    ScopeGuards.push_back({&Variable, NoValue});
  }
}

void FunctionLowering::lowerBlock(const CompoundStmt &Block,
                                  llvm::function_ref<void(const Stmt *)> Each) {
  const size_t Outer = ScopeGuards.size();
  for (const Stmt *S : Block.body()) {
    Each(S);
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *Declared : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Declared))
          enterScopeOf(*Variable);
  }
  lowerDroppedBefore(Block.getRBracLoc());
  runScopeGuards(Outer);
  ScopeGuards.truncate(Outer);
}

void FunctionLowering::runScopeGuards(size_t Kept) {
  for (const auto [Guard, Previous] : reverse(drop_begin(ScopeGuards, Kept)))
    if (Previous != NoValue)
      store(addNamed(Opcode::Global, DeviceGuardKey), Previous);
    else
      callOn(Variables.at(Guard), *cleanupOf(*Guard), Guard->getLocation());
}

} // namespace backend_tidy::flow
