#include "checks/frontend/FunctionLowering.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace backend_tidy::flow {

Function FunctionLowering::lower(const NamedDecl &Defined) {
  Out.Where = Whole.Files.locate(Defined.getLocation());
  if (const auto *F = dyn_cast<FunctionDecl>(&Defined)) {
    lowerFunction(*F);
  } else if (const auto *Class = dyn_cast<CXXRecordDecl>(&Defined)) {
    lowerDefaultConstructor(*Class);
  } else {
    const auto &Global = cast<VarDecl>(Defined);
    Out.Interface = initializerOf(Global);
    const Value Object = add(Opcode::Allocate);
    initializeAs(Object, Global.getType(), Global.getInit());
    add(Opcode::Return, add(Opcode::Load, Object));
  }
  resolveLabels();
  return std::move(Out);
}

Function FunctionLowering::lowerBroken(const FunctionDecl &F) {
  Out.Where = Whole.Files.locate(F.getLocation());
  Out.IsBroken = true;
  describe(F);
  noteLoss(F.getTemplateInstantiationPattern()->getSourceRange(),
           IncompleteReason::ParseError,
           "an instantiation of '" + Out.name() + "'");
  return std::move(Out);
}

std::shared_ptr<const Signature>
FunctionLowering::initializerOf(const VarDecl &Global) {
  auto Made = std::make_shared<Signature>();
  Made->Id = Whole.idOf(Global);
  Made->Name = qualifiedName(Global);
  return Made;
}

/// Whether the source says that \p F is there for other programs to call.
static bool isExported(const FunctionDecl &F) {
  const auto *Visible = F.getAttr<VisibilityAttr>();
  return F.isExternallyVisible() &&
         ((F.isExternC() && F.getASTContext().getLangOpts().CPlusPlus &&
           !F.isInlined()) ||
          (Visible && !Visible->isImplicit() &&
           Visible->getVisibility() == VisibilityAttr::Default));
}

void FunctionLowering::describe(const FunctionDecl &F) {
  Out.Interface = Whole.signatureOf(F);
  Out.IsWritten = !F.isImplicit() && !F.isDefaulted();
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (isExported(F))
    Out.Bindings.push_back({ExportSlot, Out.Interface->Id});
  // An inline one may be meant for files that are not in sight.
  Out.IsInternal =
      !Method && !F.isExternallyVisible() && !F.isInlineSpecified();
  if (!Method)
    return;
  Out.IsPublic = Method->getAccess() != AS_private;
  Out.IsInternal = Method->getAccess() != AS_public;
  Out.IsOverride = Method->size_overridden_methods() != 0;
  if (!Method->isVirtual())
    return;
  for (SmallVector<const CXXMethodDecl *> Work{Method}; !Work.empty();) {
    const CXXMethodDecl *Overridden = Work.pop_back_val();
    Out.Bindings.push_back({Whole.idOf(*Overridden), Out.Interface->Id});
    append_range(Work, Overridden->overridden_methods());
  }
}

void FunctionLowering::lowerFunction(const FunctionDecl &F) {
  describe(F);
  Dropped = Whole.droppedIn(F);
  for (const DroppedCode &One : Dropped)
    if (One.HasCall) {
      noteLoss(One.Range, IncompleteReason::ParseError,
               "a statement of '" + Out.name() + "'");
      Whole.noteMentions(One.Names, Out.Where);
    }
  ResultType = F.getReturnType();
  int64_t Next = 0;
  if (Out.Interface->HasObject) {
    Self = addImmediate(Opcode::Argument, Next++);
    if (const CXXRecordDecl *Class = cast<CXXMethodDecl>(F).getParent();
        Class->isLambda())
      bindCaptures(*Class);
  }
  for (const ParmVarDecl *P : F.parameters())
    Variables[P] = temporary(addImmediate(Opcode::Argument, Next++));
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
    lowerInitializers(*Constructor);
  statement(F.getBody());
}

void FunctionLowering::bindCaptures(const CXXRecordDecl &Closure) {
  const Value Object = std::exchange(Self, NoValue);
  for (const auto &[Capture, Field] :
       zip(Closure.captures(), Closure.fields())) {
    const Value Address = fieldAddress(Object, *Field);
    if (Capture.capturesVariable()) {
      const ValueDecl *Captured = Capture.getCapturedVar();
      const bool IsHeldByReference = Field->getType()->isReferenceType();
      if (IsHeldByReference == Captured->getType()->isReferenceType())
        Variables[Captured] = Address;
      else
        Variables[Captured] =
            IsHeldByReference ? add(Opcode::Load, Address) : temporary(Address);
    } else if (Capture.capturesThis()) {
      Self = Field->getType()->isPointerType() ? add(Opcode::Load, Address)
                                               : Address;
    }
  }
}

void FunctionLowering::lowerInitializers(
    const CXXConstructorDecl &Constructor) {
  for (const CXXCtorInitializer *Initializer : Constructor.inits()) {
    if (Initializer->isAnyMemberInitializer())
      continue;
    // Bases share one object with the class, so an empty one must not reset it.
    const Expr *Init = Initializer->getInit();
    const CXXRecordDecl *Base =
        Initializer->getTypeSourceInfo()->getType()->getAsCXXRecordDecl();
    if (isUnresolved(*Init))
      noteUnresolvedConstructor(Initializer->getTypeSourceInfo()->getType());
    initialize(Base && Base->isEmpty() ? add(Opcode::Allocate) : Self, Init);
  }
  fillVirtualSlots(*Constructor.getParent());
  for (const CXXCtorInitializer *Initializer : Constructor.inits()) {
    if (!Initializer->isAnyMemberInitializer())
      continue;
    Value Object = Self;
    if (const IndirectFieldDecl *Nested = Initializer->getIndirectMember())
      for (const NamedDecl *Outer : Nested->chain().drop_back())
        Object = fieldAddress(Object, *cast<FieldDecl>(Outer));
    initializeField(Object, *Initializer->getAnyMember(),
                    Initializer->getInit());
  }
}

void FunctionLowering::lowerDefaultConstructor(const CXXRecordDecl &Class) {
  auto Made = std::make_shared<Signature>();
  Made->Id = Whole.idOf(Class);
  Made->Class = qualifiedName(Class);
  Made->Name = Made->Class + "::" + Class.getNameAsString();
  Made->Parameters.push_back({"this", {}});
  Made->HasObject = Made->IsConstructor = Made->InProject = true;
  Out.Interface = std::move(Made);
  Self = addImmediate(Opcode::Argument, 0);
  for (const FieldDecl *Field : Class.fields()) {
    const CXXRecordDecl *Held = Field->getType()->getAsCXXRecordDecl();
    if (const Expr *Init = Field->getInClassInitializer())
      initializeField(Self, *Field, Init);
    else if (Held && !Held->isAggregate() && !Whole.isProjects(*Held))
      store(fieldAddress(Self, *Field), constant(0)); // An empty container.
  }
}

/// An object holds the address of each virtual method under this key.
std::string FunctionLowering::virtualKey(const CXXMethodDecl &Method) {
  const CXXMethodDecl *First = &Method;
  while (First->size_overridden_methods() != 0)
    First = *First->begin_overridden_methods();
  return "(virtual " + std::to_string(Whole.idOf(*First)) + ")";
}

void FunctionLowering::fillVirtualSlots(const CXXRecordDecl &Class) {
  for (const CXXMethodDecl *Method : Class.methods())
    if (Method->isVirtual() && !isa<CXXDestructorDecl>(Method))
      store(addNamed(Opcode::Field, virtualKey(*Method), Self),
            functionAddress(*Method));
}

Value FunctionLowering::add(Opcode Code, Value A, Value B) {
  Out.Code.push_back({.Code = Code, .A = A, .B = B});
  return Out.Code.size() - 1;
}

Value FunctionLowering::addImmediate(Opcode Code, int64_t Immediate, Value A) {
  Out.Code.push_back({.Code = Code, .A = A, .Immediate = Immediate});
  return Out.Code.size() - 1;
}

Value FunctionLowering::addNamed(Opcode Code, StringRef Name, Value A) {
  const auto [Entry, IsNew] = NameIndices.try_emplace(Name, Out.Names.size());
  if (IsNew)
    Out.Names.emplace_back(Name);
  return addImmediate(Code, Entry->second, A);
}

Value FunctionLowering::constant(int64_t Number) {
  return addImmediate(Opcode::Constant, Number);
}

Value FunctionLowering::binary(Op Operator, Value A, Value B) {
  const Value Result = add(Opcode::Binary, A, B);
  Out.Code[Result].Operator = Operator;
  return Result;
}

Value FunctionLowering::isZero(Value A) {
  return binary(Op::Equal, A, constant(0));
}

Value FunctionLowering::convert(Value A, QualType Ty) {
  IntegerType Width = Int64Type;
  if (Ty->isIntegralOrEnumerationType())
    Width = {static_cast<uint8_t>(std::min(AST.getIntWidth(Ty), 64U)),
             Ty->isSignedIntegerOrEnumerationType()};
  else if (!Ty->isRealFloatingType())
    return A;
  const Value Result = add(Opcode::Convert, A);
  Out.Code[Result].Width = Width;
  return Result;
}

Value FunctionLowering::unknown(QualType Ty) {
  return convert(add(Opcode::Unknown), Ty);
}

Value FunctionLowering::load(Value Address, QualType Ty) {
  return convert(add(Opcode::Load, Address), Ty);
}

void FunctionLowering::store(Value Address, Value Stored) {
  add(Opcode::Store, Address, Stored);
}

void FunctionLowering::forget(Value Address) {
  store(Address, add(Opcode::Unknown));
}

Value FunctionLowering::temporary(Value Stored) {
  const Value Object = add(Opcode::Allocate);
  store(Object, Stored);
  return Object;
}

FunctionLowering::Label FunctionLowering::newLabel() {
  LabelPositions.push_back(0);
  return LabelPositions.size() - 1;
}

void FunctionLowering::place(Label L) { LabelPositions[L] = Out.Code.size(); }

void FunctionLowering::jump(Label To) { add(Opcode::Jump, NoValue, To); }

void FunctionLowering::jumpUnless(Value Condition, Label To) {
  add(Opcode::Branch, Condition, To);
}

void FunctionLowering::resolveLabels() {
  for (const auto [Position, I] : llvm::enumerate(Out.Code)) {
    if (I.Code < Opcode::Jump || I.Code > Opcode::Loop)
      continue;
    I.B = LabelPositions[I.B];
    // Paths that take a backward goto are not followed.
    if (I.B <= Position)
      I = {.Code = Opcode::Stop};
  }
}

} // namespace backend_tidy::flow
