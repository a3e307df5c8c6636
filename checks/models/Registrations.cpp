// Reads which functions are kernels, and the values of PyTorch's enumerators.
#include "checks/frontend/FunctionLowering.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/Types.h"
#include "checks/models/Torch.h"
#include "checks/models/Traits.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace backend_tidy::model {

static void readEnumerators(ASTContext &AST, TorchFacts &Facts) {
  for (const NamedDecl *Scope :
       AST.getTranslationUnitDecl()->lookup(&AST.Idents.get("c10")))
    if (const auto *C10 = dyn_cast<NamespaceDecl>(Scope))
      for (const StringRef Name : namesWith(Trait::KindEnum))
        for (const NamedDecl *Found : C10->lookup(&AST.Idents.get(Name)))
          if (const auto *Enum = dyn_cast<EnumDecl>(Found->getUnderlyingDecl()))
            for (const EnumConstantDecl *Value : Enum->enumerators())
              Facts.Enumerators[(Name + "::" + Value->getName()).str()] =
                  Value->getInitVal().getExtValue();
}

static std::string firstString(const Stmt *S) {
  const auto *Literal = findFirst<StringLiteral>(
      S, [](const StringLiteral &L) { return L.isOrdinary(); });
  return Literal ? Literal->getString().str() : "";
}

static std::string dispatchKeyIn(const Stmt *S) {
  const auto *Key = findFirst<DeclRefExpr>(
      S,
      [](const DeclRefExpr &E) {
        const TagDecl *Enum = E.getType()->getAsTagDecl();
        return isa<EnumConstantDecl>(E.getDecl()) && Enum &&
               Enum->getIdentifier() && Enum->getName() == "DispatchKey";
      },
      /*EntersLambdas=*/false);
  return Key ? Key->getDecl()->getNameAsString() : "";
}

/// The function that a type such as `CompileTimeFunctionPointer` stands for.
static const FunctionDecl *functionInType(QualType Ty) {
  if (const auto *Class = dyn_cast_if_present<ClassTemplateSpecializationDecl>(
          Ty->getAsCXXRecordDecl()))
    for (const TemplateArgument &Argument : Class->getTemplateArgs().asArray())
      if (Argument.getKind() == TemplateArgument::Declaration)
        return dyn_cast<FunctionDecl>(Argument.getAsDecl());
  return nullptr;
}

/// The kernel in an argument of `impl`, inside any wrapping calls.
static const FunctionDecl *kernelIn(const Expr *E) {
  if (const FunctionDecl *F = flow::calleeIn(E)) {
    // TORCH_BOX gives a static method of a template that names the kernel.
    const auto *Method = dyn_cast<CXXMethodDecl>(F);
    const FunctionDecl *Boxed =
        Method ? functionInType(typeOf(Method->getParent())) : nullptr;
    return Boxed ? Boxed : F;
  }
  if (const FunctionDecl *F = functionInType(E->getType()))
    return F;
  E = E->IgnoreUnlessSpelledInSource();
  if (const auto *Call = dyn_cast<CallExpr>(E); Call && Call->getNumArgs() != 0)
    return kernelIn(Call->getArg(Call->getNumArgs() - 1));
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return kernelIn(Cast->getSubExpr());
  return nullptr;
}

namespace {

/// The arguments of a `TORCH_LIBRARY_IMPL`.
struct Block {
  std::string Namespace;
  std::string DispatchKey;
};

} // namespace

static Block blockOf(const VarDecl &Registrar) {
  Block Found{firstString(Registrar.getInit()),
              dispatchKeyIn(Registrar.getInit())};
  // The stable ABI gives the key as text, after the namespace.
  if (const auto *Built = findFirst<CXXConstructExpr>(
          Registrar.getInit(), [](const Expr &) { return true; });
      Built && Built->getNumArgs() > 3 && Found.DispatchKey.empty())
    Found.DispatchKey = firstString(Built->getArg(3));
  return Found;
}

static bool takesLibrary(const FunctionDecl &F) {
  return any_of(F.parameters(), [](const ParmVarDecl *P) {
    return hasTrait(className(P->getType()), Trait::KernelLibrary);
  });
}

static void readRegistrations(const FunctionDecl &Registrar, const Block &In,
                              flow::Lowering &Lowered, TorchFacts &Facts,
                              llvm::SmallPtrSetImpl<const Decl *> &Active) {
  if (!Active.insert(Registrar.getCanonicalDecl()).second)
    return;
  forEach<CallExpr>(Registrar.getBody(), [&](const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!Callee)
      return;
    if (takesLibrary(*Callee))
      readRegistrations(*Callee, In, Lowered, Facts, Active);
    const std::string Name = flow::qualifiedName(*Callee);
    if (!hasTrait(Name, Trait::Registers) || Call.getNumArgs() == 0)
      return;
    const std::string Schema = firstString(Call.getArg(0));
    Kernel Found{0, StringRef(Schema).split('(').first.trim().str(),
                 In.DispatchKey};
    if (!In.Namespace.empty() && !StringRef(Found.Operator).contains("::"))
      Found.Operator.insert(0, In.Namespace + "::");
    for (const Expr *Argument : drop_begin(Call.arguments())) {
      if (std::string Key = dispatchKeyIn(Argument); !Key.empty())
        Found.DispatchKey = std::move(Key);
      if (const FunctionDecl *F = kernelIn(Argument))
        Found.Id = Lowered.idOf(*F);
    }
    // A schema that PyTorch infers from the kernel marks no argument.
    if (const std::optional<uint64_t> Mutable = mutableArgumentsOf(Schema))
      Facts.Schemas[Found.Operator] |= *Mutable;
    else if (calleeName(Call) == "def" && Found.Id != 0 &&
             isa<StringLiteral>(Call.getArg(0)->IgnoreParenImpCasts()))
      Facts.Schemas.try_emplace(Found.Operator);
    if (Found.Id != 0)
      Facts.Kernels.push_back(std::move(Found));
  });
}

/// Those of a PYBIND11_MODULE, or of a function that it hands its module.
static void readBindings(const FunctionDecl &F, flow::Lowering &Lowered,
                         TorchFacts &Facts) {
  if (none_of(F.parameters(), [](const ParmVarDecl *P) {
        return hasTrait(className(P->getType()), Trait::PythonModule);
      }))
    return;
  forEach<CallExpr>(F.getBody(), [&](const CallExpr &Call) {
    if (Call.getDirectCallee() && Call.getNumArgs() > 1 &&
        hasTrait(flow::qualifiedName(*Call.getDirectCallee()), Trait::Exports))
      if (const FunctionDecl *Bound = kernelIn(Call.getArg(1)))
        Facts.Bindings.push_back(
            {Lowered.idOf(*Bound), firstString(Call.getArg(0)), ""});
  });
}

Kernel generatedKernel(flow::FunctionId Id, StringRef Class, StringRef Method) {
  return {Id, ("aten::" + Method).str(),
          Class.drop_back(KernelClassSuffix.size()).str(), std::nullopt,
          /*IsGenerated=*/true};
}

TorchFacts readTorchFacts(ASTContext &AST, flow::Lowering &Lowered) {
  TorchFacts Facts;
  readEnumerators(AST, Facts);
  llvm::SmallPtrSet<const Decl *, 8> Read;
  for (const Decl *Defined : Lowered.definitions()) {
    const auto *Variable = dyn_cast<VarDecl>(Defined);
    if (!Variable ||
        !hasTrait(className(Variable->getType()), Trait::KernelRegistrar))
      continue;
    const Block In = blockOf(*Variable);
    llvm::SmallPtrSet<const Decl *, 8> Active;
    forEach<DeclRefExpr>(Variable->getInit(), [&](const DeclRefExpr &E) {
      if (const auto *F = dyn_cast<FunctionDecl>(E.getDecl());
          F && takesLibrary(*F))
        readRegistrations(*F, In, Lowered, Facts, Active);
    });
    llvm::set_union(Read, Active);
  }
  // Generated registrations are often not in the database.
  for (const Decl *Defined : Lowered.definitions())
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Defined);
        Method && Method->isStatic() && Method->getIdentifier() &&
        Method->getParent()->getIdentifier() &&
        Method->getParent()->getName().ends_with(KernelClassSuffix))
      Facts.Kernels.push_back(generatedKernel(Lowered.idOf(*Method),
                                              Method->getParent()->getName(),
                                              Method->getName()));
  // These are called from a block in another file, under a key unknown here.
  for (const Decl *Defined : Lowered.definitions())
    if (const auto *F = dyn_cast<FunctionDecl>(Defined);
        F && !F->isTemplated() && takesLibrary(*F))
      readRegistrations(*F, {}, Lowered, Facts, Read);
    else if (F && !F->isTemplated())
      readBindings(*F, Lowered, Facts);
  return Facts;
}

} // namespace backend_tidy::model
