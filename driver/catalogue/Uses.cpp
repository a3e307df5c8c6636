// Notes how the project calls its own functions, and what it needs from others.
#include "checks/frontend/Syntax.h"
#include "checks/models/Traits.h"
#include "checks/rules/ASTRuleContext.h"
#include "driver/catalogue/Catalogue.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Mangle.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace backend_tidy::verify {

/// As source text; empty unless \p Argument is a number, a string or null.
static std::string literalIn(const Expr &Argument, ASTContext &AST) {
  if (Argument.isInstantiationDependent() || Argument.containsErrors())
    return "";
  const Expr *Written = Argument.IgnoreUnlessSpelledInSource();
  if (const auto *Text = dyn_cast<StringLiteral>(Written);
      Text && Text->isOrdinary()) {
    std::string Quoted;
    llvm::raw_string_ostream Out(Quoted);
    Text->outputString(Out);
    return Quoted;
  }
  if (Argument.getType()->isPointerType() &&
      isa<CXXNullPtrLiteralExpr, GNUNullExpr>(Written))
    return "0";
  Expr::EvalResult Known;
  return Argument.getType()->isIntegralOrEnumerationType() &&
                 Argument.EvaluateAsInt(Known, AST)
             ? llvm::toString(Known.Val.getInt(), /*Radix=*/10)
             : "";
}

/// The variable or field that \p Call is made on, through a pointer too.
static const Decl *objectOf(const CXXMemberCallExpr &Call) {
  const Expr *Object = Call.getImplicitObjectArgument()->IgnoreParenImpCasts();
  if (const auto *Arrow = dyn_cast<CXXOperatorCallExpr>(Object))
    Object = Arrow->getArg(0)->IgnoreParenImpCasts();
  return Object->getReferencedDeclOfCallee();
}

namespace {

class UseDescriber {
public:
  UseDescriber(const ASTRuleContext &Unit, Catalogue &Out)
      : Unit(Unit), AST(Unit.AST), Out(Out), Names(AST) {}

  void add(const FunctionDecl &F) {
    CallsOn.clear();
    const auto Visit = [&](const Expr &E) {
      if (const auto *Call = dyn_cast<CallExpr>(&E))
        addCall(F, Call->getDirectCallee(), E,
                isa<CXXOperatorCallExpr>(E)
                    ? ArrayRef<const Expr *>()
                    : ArrayRef(Call->getArgs(), Call->getNumArgs()));
      else if (const auto *Built = dyn_cast<CXXConstructExpr>(&E))
        addCall(F, Built->getConstructor(), E,
                {Built->getArgs(), Built->getNumArgs()});
      else if (const auto *Lambda = dyn_cast<LambdaExpr>(&E))
        addCall(F, Lambda->getCallOperator(), E, {});
      else if (const auto *Use = dyn_cast<DeclRefExpr>(&E))
        addImport(*Use->getDecl());
    };
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
      for (const CXXCtorInitializer *Member : Constructor->inits())
        model::forEach<Expr>(Member->getInit(), Visit);
    model::forEach<Expr>(F.getBody(), Visit);
  }

private:
  void addCall(const FunctionDecl &Caller, const FunctionDecl *Callee,
               const Expr &Call, ArrayRef<const Expr *> Arguments) {
    if (!Callee || Callee->isTemplated() || Callee->isInvalidDecl())
      return;
    addImport(*Callee);
    if (!Unit.Lowered.isProjects(*Callee))
      return;
    Usage &Known = Out.Usages[Unit.Lowered.idOf(*Callee)];
    ++Known.Calls;
    Known.Callers.insert(Unit.Lowered.idOf(Caller));
    Known.Literals.resize(std::max(Known.Literals.size(), Arguments.size()));
    for (auto [Literal, Argument] : zip(Known.Literals, Arguments))
      if (Literal.empty())
        Literal = literalIn(*Argument, AST);
    // What is called first on a parameter says nothing of how it was set up.
    if (const auto *Method = dyn_cast<CXXMemberCallExpr>(&Call);
        Method && !Method->getMethodDecl()->isConst())
      if (const Decl *Object = objectOf(*Method);
          Object && (isa<FieldDecl>(Object) ? isSetUp(Caller)
                                            : !isa<ParmVarDecl>(Object)))
        if (const unsigned Earlier = CallsOn[Object]++; Earlier < 2)
          ++(Earlier == 0 ? Known.AsFirstCall : Known.AsSecondCall);
  }

  static bool isSetUp(const FunctionDecl &F) {
    return isa<CXXConstructorDecl>(F) ||
           (F.getIdentifier() &&
            model::hasWord(F.getName(), model::Trait::SetUpWord));
  }

  [[nodiscard]] unsigned bytesOf(QualType Ty) const {
    return Ty->isIncompleteType() || Ty->isDependentType() ||
                   Ty->containsErrors() ||
                   (Ty->isRecordType() &&
                    Ty->getAsRecordDecl()->isInvalidDecl())
               ? 0
               : AST.getTypeSizeInChars(Ty).getQuantity();
  }

  void addImport(const ValueDecl &Used) {
    if (Used.isTemplated() || Used.isInvalidDecl() ||
        !Seen.insert(&Used).second)
      return;
    if (const auto *Global = dyn_cast<VarDecl>(&Used);
        Global && Global->hasGlobalStorage() && !Global->hasDefinition())
      Out.Imports[Names.getName(Global)] = {Import::Variable,
                                            bytesOf(Global->getType())};
    const auto *F = dyn_cast<FunctionDecl>(&Used);
    if (!F || F->isDefined() || F->isInlined() || F->getBuiltinID() != 0 ||
        F->isImplicit())
      return;
    const QualType Result = F->getReturnType();
    const StringRef Name = F->getIdentifier() ? F->getName() : "";
    Import Made{.Stops = F->isNoReturn(),
                .MayGuard = model::hasTrait(Name, model::Trait::Stops) ||
                            model::hasWord(Name, model::Trait::GuardWord)};
    if (Result->isBooleanType())
      Made.Gives = Import::Boolean;
    else if (Result->isPointerType() || Result->isReferenceType())
      Made.Gives = Import::Pointer;
    else if (Result->isRealFloatingType())
      Made.Gives = Import::Real;
    else if (const RecordDecl *Record = Result->getAsRecordDecl();
             Record && bytesOf(Result) != 0)
      Made = {Record->canPassInRegisters() ? Import::PlainObject
                                           : Import::Object,
              bytesOf(Result), Made.Stops, Made.MayGuard};
    Out.Imports[Names.getName(F)] = Made;
  }

  const ASTRuleContext &Unit;
  ASTContext &AST;
  Catalogue &Out;
  ASTNameGenerator Names;
  llvm::DenseSet<const Decl *> Seen;
  /// In the function at hand.
  llvm::DenseMap<const Decl *, unsigned> CallsOn;
};

} // namespace

void describeUses(const ASTRuleContext &Unit, Catalogue &Out) {
  UseDescriber Uses(Unit, Out);
  for (const FunctionDecl *F : Unit.functions())
    if (const auto *Method = dyn_cast<CXXMethodDecl>(F);
        Unit.Lowered.isProjects(*F) &&
        !(Method && Method->getParent()->isLambda()))
      Uses.add(*F);
}

} // namespace backend_tidy::verify
