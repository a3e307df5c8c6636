// Models which tensors share their memory, and which are copies of others.
#include "checks/models/Models.h"
#include "checks/models/Traits.h"
#include "checks/symbolic/Subterms.h"

using namespace llvm;

namespace backend_tidy::model {

static bool isTorch(const flow::Signature &Callee) {
  return !Callee.InProject && hasTrait(StringRef(Callee.Name).split("::").first,
                                       Trait::TorchNamespace);
}

bool writesTensor(const flow::Signature &Callee, unsigned Index) {
  const flow::Type &Ty = Callee.Parameters[Index].Type;
  if (!Ty.IsReference || !hasTrait(Ty.Name, Trait::TensorHandle) ||
      Callee.IsConstructor || !isTorch(Callee))
    return false;
  const StringRef Name = Callee.baseName();
  if (Name.ends_with("_out") || Name.ends_with("_outf"))
    return Ty.IsMutable;
  return Index == 0 && !hasTrait(Name, Trait::LeavesValues) &&
         (hasTrait(Name, Trait::InPlace) ||
          hasTrait(Name, Trait::AssignsElements));
}

bool onlyReshapes(const flow::Signature &Callee) {
  return Callee.baseName().contains("resize") ||
         hasTrait(Callee.baseName(), Trait::ReshapesInPlace);
}

bool lendsElements(const flow::Signature &Callee) {
  return Callee.HasObject && isTensor(Callee.Parameters.front().Type) &&
         (hasTrait(Callee.baseName(), Trait::NeedsData) ||
          (Callee.Result.Kind == flow::Type::Pointer &&
           hasTrait(Callee.baseName(), Trait::GivesData)));
}

/// When no argument asks for another memory format than the default.
static Term hasUsualFormat(Invocation &I) {
  flow::Terms &T = I.T;
  for (unsigned Index = 1; Index < I.size(); ++Index)
    if (I.type(Index).Name == "c10::MemoryFormat")
      return T.equal(I.value(Index), T.False);
    else if (I.type(Index).Name == "c10::TensorOptions" &&
             T.select(I.value(Index), key::HasFormat)->isTrue())
      return T.False;
    else if (I.type(Index).Element == "c10::MemoryFormat")
      return T.equal(T.select(I.value(Index), key::Engaged), T.False);
  return T.True;
}

Term withSharedMemory(Invocation &I, Term Result) {
  flow::Terms &T = I.T;
  const StringRef Name = I.Callee.baseName();
  Term Source = I.value(0);
  Term Memory = T.select(Source, key::Memory);
  Term Original = T.select(Source, key::Original);
  Term Density = T.select(Source, key::Contiguous);
  if (hasTrait(Name, Trait::GivesView) || Name == "operator[]" ||
      hasTrait(Name, Trait::KeepsStrides)) {
    Result = T.update(T.update(Result, key::Memory, Memory), key::Original,
                      Original);
    return hasTrait(Name, Trait::KeepsStrides)
               ? T.update(Result, key::Contiguous, Density)
               : Result;
  }
  const bool Copies = hasTrait(Name, Trait::CopiesStrided);
  const bool MayKeep = hasTrait(Name, Trait::MayReturnItself);
  if ((!Copies && !MayKeep && !hasTrait(Name, Trait::CopyLike)) ||
      !hasUsualFormat(I)->isTrue())
    return Result;
  if (!Copies) {
    // A new tensor keeps the order of the axes, but no gaps.
    Term Rank = T.length(sizesOf(T, Source));
    return T.update(Result, key::Contiguous,
                    T.choice(T.less(T.True, Rank), Density, T.True));
  }
  Term IsDense = T.convert(Density, flow::BoolType);
  Term Own = T.choice(IsDense, Memory, T.unknown(UnknownKind::Derived));
  Result = T.update(T.update(Result, key::Memory, Own), key::Original,
                    T.choice(IsDense, Original, Memory));
  return T.update(Result, key::Contiguous, T.True);
}

bool copiesShape(const flow::Signature &Callee) {
  return isTorch(Callee) && !Callee.HasObject && !Callee.Parameters.empty() &&
         (hasTrait(Callee.baseName(), Trait::Factory) ||
          Callee.baseName().ends_with("_like"));
}

Term replacedTensor(flow::Terms &T, const flow::Signature &Callee, Term First,
                    Term Condition) {
  Term Tensor = First;
  if (!isTensor(Callee.Parameters.front().Type)) {
    Term Sizes = flow::bareValue(First);
    if (T.keyOf(Sizes) != key::Sizes)
      return nullptr;
    Tensor = (*Sizes)[0];
  }
  return is_contained(flow::conjunctsOf(Condition),
                      T.negate(T.convert(T.select(Tensor, key::Contiguous),
                                         flow::BoolType)))
             ? Tensor
             : nullptr;
}

/// A tensor that a library has made is nobody's output.
static void setState(Invocation &I, Term Memory, CopyState State) {
  flow::Terms &T = I.T;
  Memory = flow::mapArms(T, Memory, [&](Term Arm) {
    return flow::rootOf(Arm)->is(Op::Parameter) ? Arm : T.False;
  });
  I.store(T.member(Memory, T.name(key::Copy)), T.constant(State));
}

void trackCopies(Invocation &I) {
  for (unsigned Index = 0; Index < I.size(); ++Index) {
    const bool Writes =
        writesTensor(I.Callee, Index) && !onlyReshapes(I.Callee);
    if (Writes || (Index == 0 && lendsElements(I.Callee)))
      setState(I, I.T.select(I.value(Index), key::Original), CopyUsed);
    if (Writes)
      setState(I, I.T.select(I.value(Index), key::Memory), OriginalWritten);
  }
}

} // namespace backend_tidy::model
