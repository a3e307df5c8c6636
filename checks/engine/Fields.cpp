#include "checks/engine/Fields.h"

#include "checks/ir/FieldKey.h"
#include "checks/support/Budget.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace backend_tidy::flow {

/// The method whose object \p Object is, or null.
static const Signature *methodOf(const Program &Code, Term Object) {
  if (!Object->is(Op::Contents) || !(*Object)[0]->is(Op::Parameter) ||
      Terms::parameterIndex((*Object)[0]) != 0)
    return nullptr;
  const Signature &Owner =
      *Code.functions()[Terms::parameterOwner((*Object)[0])].Interface;
  return Owner.HasObject ? &Owner : nullptr;
}

static bool isKept(const AnalysisContext &Ctx, Term Part) {
  const FieldKey Key = FieldKey::parse(Ctx.T.keyOf(Part));
  return Key.Access != Visibility::Public ||
         (Key.hasClass() && methodOf(Ctx.Code, (*Part)[0]));
}

Term keptField(const AnalysisContext &Ctx, Term Place) {
  Term Outermost = nullptr;
  for (Term Part = Place; Part; Part = parentOf(Part))
    if (Part->is(Op::Select) && isKept(Ctx, Part))
      Outermost = Part;
  return Outermost;
}

bool isInputSource(const AnalysisContext &Ctx, Term Part) {
  return Part->is(Op::Source) && isInput(Part) && !keptField(Ctx, Part);
}

/// The field whose writers decide what \p Place holds, or null.
static Term decidingField(const AnalysisContext &Ctx, Term Place) {
  const bool IsFar = isFar(Ctx, Place);
  Term Found = nullptr;
  // The class of the last object on the way knows best.
  for (; Place && !(Place->is(Op::Contents) && (Found || IsFar));
       Place = parentOf(Place))
    if (Place->is(Op::Select) && isKept(Ctx, Place) && !(Found && IsFar))
      Found = Place;
  return Found;
}

bool isFar(const AnalysisContext &Ctx, Term Place) {
  if (isBehind(Ctx.T, Place, budget::MaxPointers) ||
      (isInput(Place) && !isSmall(Place, budget::MaxPlaceTerms)))
    return true;
  unsigned Owners = 0;
  for (Term Part = Place; Part; Part = parentOf(Part))
    if (Part->is(Op::Select) && FieldKey::parse(Ctx.T.keyOf(Part)).hasClass())
      ++Owners;
  return (Owners > budget::MaxOwners ||
          isBehind(Ctx.T, Place, budget::MaxPointersToField)) &&
         keptField(Ctx, Place);
}

SmallVector<Term> keptFieldsIn(const AnalysisContext &Ctx,
                               ArrayRef<Term> Values) {
  SmallSetVector<Term, 4> Fields;
  for (Term Variable : variablesIn(Values)) {
    Term Field = decidingField(Ctx, Variable);
    Term Root = rootOf(Variable);
    if (!Field || !isSmall(Variable, budget::MaxPlaceTerms) ||
        Root->is(Op::Object) || Root->isConstant() ||
        (Root->is(Op::Unknown) && Root->Why != UnknownKind::Foreign))
      continue;
    // Before its constructor has run, an object holds nothing.
    const Signature *Method = methodOf(Ctx.Code, (*Field)[0]);
    if (!Method || !Method->IsConstructor)
      Fields.insert(Field);
  }
  return to_vector(Fields);
}

bool isBehind(const Terms &T, Term Place, unsigned Pointers) {
  unsigned Passed = 0;
  for (; parentOf(Place); Place = parentOf(Place))
    if (Place->is(Op::Contents) && !T.keyOf((*Place)[0]).starts_with("(field"))
      ++Passed;
  return Passed > (Place->Why == UnknownKind::Widened ? 0 : Pointers);
}

bool isOpenToCallers(Term Variable, const Function *Of) {
  Term Root = rootOf(Variable);
  if (Root->is(Op::Parameter))
    return !Of || Terms::parameterOwner(Root) == Of->Index;
  return Variable->HasInput &&
         (!Root->is(Op::Unknown) || Root->Why == UnknownKind::Foreign);
}

bool dependsOnCallers(ArrayRef<Term> Values, const Function *Of) {
  bool Depends = false;
  walk(Values, [&](Term Part) {
    Depends |= Part->isVariable() && isOpenToCallers(Part, Of);
    return !Depends && Part->HasInput && Part->isComputed();
  });
  return Depends;
}

/// Whether \p F stores to the field \p Key, or hands it on to be written by a
/// callee that \p Counts takes.
static bool writes(const Function &F, StringRef Key,
                   function_ref<bool(const Signature &)> Counts = nullptr) {
  const auto IsInField = [&](Value Address) {
    for (; is_contained({Opcode::Field, Opcode::Element, Opcode::Offset},
                        F.Code[Address].Code);
         Address = F.Code[Address].A)
      if (F.Code[Address].Code == Opcode::Field &&
          F.Names[F.Code[Address].Immediate] == Key)
        return true;
    return false;
  };
  if (!is_contained(F.Names, Key))
    return false;
  for (const Instruction &I : F.Code)
    if (I.Code == Opcode::Store && (IsInField(I.A) || IsInField(I.B)))
      return true;
  for (const Call &Made : F.Calls)
    for (const auto &[P, Argument] :
         zip(Made.Callee->Parameters, Made.Arguments))
      if (P.Type.IsMutable && IsInField(Argument) &&
          (!Counts || Counts(*Made.Callee)))
        return true;
  return false;
}

bool isSetter(const Program &Code, const Library &Models,
              const Function &Writer, StringRef Key) {
  if (Writer.Interface->IsConstructor ||
      Writer.Interface->baseName() == "operator=")
    return false;
  const auto Replaces = [&](const Signature &Callee) {
    return Callee.InProject || Callee.IsConstructor || !Callee.HasObject ||
           Models.replacesObject(Callee);
  };
  // One that does not name the field leaves it to a private method.
  return !is_contained(Writer.Names, Key)
             ? any_of(Code.callees(Writer),
                      [&](const Function *Callee) {
                        return !Callee->Interface->IsConstructor &&
                               writes(*Callee, Key, Replaces);
                      })
             : writes(Writer, Key, Replaces);
}

bool hasWrittenConstructor(ArrayRef<const Function *> Writers) {
  return any_of(Writers, [](const Function *F) {
    return F->Interface->IsConstructor && F->IsWritten;
  });
}

SmallVector<const Function *> writersOf(const Program &Code, StringRef Key) {
  const FieldKey Field = FieldKey::parse(Key);
  const auto IsMethod = [&](const Function &F) {
    return F.Interface->Class == Field.Class;
  };
  if (Field.Access != Visibility::Private &&
      any_of(Code.users(Key), [&](const Function *F) {
        return !IsMethod(*F) && writes(*F, Key);
      }))
    return {};

  SmallSetVector<const Function *, 8> Writers;
  for (const Function *Method : Code.methods(Field.Class))
    if (writes(*Method, Key))
      Writers.insert(Method);
  // What a private method leaves counts once the method that called it is done.
  for (size_t I = 0; I < Writers.size(); ++I)
    if (!Writers[I]->IsPublic)
      for (const Function *Caller : Code.callers(*Writers[I]))
        if (IsMethod(*Caller))
          Writers.insert(Caller);
  // A factory that goes on to set the field hides what its constructor left.
  const auto SetsItAgain = [&](const Function *Factory) {
    return writes(*Factory, Key) ||
           any_of(Code.callees(*Factory), [&](const Function *Callee) {
             return !Callee->Interface->IsConstructor &&
                    Writers.contains(Callee);
           });
  };
  SmallVector<const Function *> Seen;
  copy_if(Writers, std::back_inserter(Seen), [&](const Function *F) {
    if (F->IsPublic)
      return !F->Interface->baseName().starts_with("~");
    return F->Interface->IsConstructor &&
           (Code.callers(*F).empty() || !all_of(Code.callers(*F), SetsItAgain));
  });
  return Seen;
}

} // namespace backend_tidy::flow
