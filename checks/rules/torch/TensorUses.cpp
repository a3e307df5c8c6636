#include "checks/rules/torch/TensorUses.h"

#include "checks/models/Models.h"
#include "checks/models/Traits.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;
using backend_tidy::model::hasTrait;
using backend_tidy::model::Trait;

namespace backend_tidy {

TensorUses::TensorUses(const Program &Code)
    : ValueTracker(Code, ~(Read | Written | Indexed | Lent)) {}

StringRef TensorUses::elementFor(Uses Found) {
  for (const auto [Index, Name] :
       enumerate(model::namesWith(Trait::ElementType)))
    if ((Found & (FirstElement << Index)) != 0)
      return Name;
  return "";
}

/// Whether it holds what it is given, and hands that out again.
static bool isCarrier(const Type &Ty) {
  return model::isOptional(Ty) || model::isSmartPointer(Ty) ||
         model::isContainer(Ty) || model::isIterator(Ty) ||
         hasTrait(Ty.Name, Trait::Carrier);
}

bool TensorUses::holdsTensors(const Type &Ty) {
  return hasTrait(isCarrier(Ty) ? Ty.Element : Ty.Name, Trait::TensorHandle);
}

const TensorUses::Route *TensorUses::routeIn(const Type &Ty) {
  const Route *By = nullptr;
  if (hasTrait(Ty.Name, Trait::Accessor))
    By = Accessor;
  else if (model::isTensor(Ty) || isCarrier(Ty) ||
           hasTrait(Ty.Name, Trait::StorageHandle))
    By = Tensor;
  return By && (Ty.IsReference || Ty.Kind == Type::Pointer) ? route(Pointee, By)
                                                            : By;
}

TensorUses::Uses TensorUses::ofResult(const Function &In, const Call &Made) {
  return usesOf(In, {Made.Position, routeIn(Made.Callee->Result)});
}

TensorUses::Uses TensorUses::ofParameter(const Function &F, unsigned Index) {
  return usesOfArgument(F,
                        {Index, routeIn(F.Interface->Parameters[Index].Type)});
}

/// Whether the count that a function such as memcpy is given is a constant.
static bool hasFixedCount(const Function &In, const Call &Made) {
  for (auto [P, Count] : zip(Made.Callee->Parameters, Made.Arguments))
    if (P.Type.Alias == "size_t") {
      Value Bare = Count;
      while (In.Code[Bare].Code == Opcode::Convert)
        Bare = In.Code[Bare].A;
      return In.Code[Bare].Code == Opcode::Constant;
    }
  return false;
}

TensorUses::Uses TensorUses::ofPointer(const Function &In, const Call &Made,
                                       unsigned Index) {
  const Signature &Callee = *Made.Callee;
  const Type &Ty = Callee.Parameters[Index].Type;
  const StringRef Name = Callee.baseName();
  // An element of a class, such as c10::Half.
  if (Ty.IsReference)
    return Index == 0 && Ty.IsMutable && Name.starts_with("operator") &&
                   Name.ends_with("=")
               ? Written
               : Read;
  const bool IsLastPointer =
      none_of(drop_begin(Callee.Parameters, Index + 1),
              [](const Parameter &P) { return P.Type.Kind == Type::Pointer; });
  Uses Found = 0;
  if (hasTrait(Name, Trait::WalksRange))
    Found = hasFixedCount(In, Made) ? Read : Read | Indexed;
  if (Ty.IsMutable &&
      (Index == 0 ? hasTrait(Name, Trait::WritesFirst)
                  : IsLastPointer && hasTrait(Name, Trait::WritesLast)))
    Found |= Written;
  return Found;
}

TensorUses::Uses TensorUses::ofTensor(const Signature &Callee, unsigned Index,
                                      bool &Gives) {
  const StringRef Name = Callee.baseName();
  const Type &Result = Callee.Result;
  if (model::writesTensor(Callee, Index)) {
    Gives = Result.IsReference;
    return model::onlyReshapes(Callee) ? 0 : Written;
  }
  if (model::hasWord(Name, Trait::DenseWord))
    return hasTrait(Name, Trait::CopiesStrided) ? MadeDense : TestedForDensity;
  if (hasTrait(Name, Trait::ComparesTensors))
    return Compared;
  if (Index != 0)
    return model::writesTensor(Callee, 0) ? CopiedFrom : 0;
  if (hasTrait(Name, Trait::GivesStrides))
    return StridesRead;
  if (hasTrait(Callee.Class, Trait::StorageHandle)) {
    Gives = Result.Kind == Type::Pointer ||
            hasTrait(Result.Name, Trait::StorageHandle);
    return Name.ends_with("nbytes") ? OffsetRead : 0;
  }
  if (hasTrait(Name, Trait::GivesOffset))
    return OffsetRead;
  if (!model::lendsElements(Callee)) {
    Gives = hasTrait(Name, Trait::GivesView) || Name == "operator[]" ||
            hasTrait(Name, Trait::KeepsStrides) ||
            hasTrait(Name, Trait::GivesImpl) || Name == "storage";
    return 0;
  }
  Gives = true;
  const bool IsPointer = Result.Kind == Type::Pointer;
  const ArrayRef<StringRef> Elements = model::namesWith(Trait::ElementType);
  const auto *Element =
      find(Elements, IsPointer ? Result.Name : Result.Element);
  return (!IsPointer || Result.IsMutable ? Lent : 0) |
         (Element == Elements.end()
              ? 0
              : FirstElement << (Element - Elements.begin()));
}

TensorUses::Uses TensorUses::inLibrary(const Function &In, const Call &Made,
                                       unsigned Index, const Holder &Given,
                                       SmallVectorImpl<Holder> &Next) {
  const Signature &Callee = *Made.Callee;
  const Type &Ty = Callee.Parameters[Index].Type;
  if (!Given.By)
    return ofPointer(In, Made, Index);
  const Route *Held = Given.By;
  if (Held->Step == Pointee && (Ty.IsReference || Ty.Kind == Type::Pointer))
    Held = Held->Rest;
  bool IsVague = Given.IsVague;
  for (; Held && Held->Step.starts_with("["); Held = Held->Rest)
    IsVague = true;
  const Type &Result = Callee.Result;

  // These go by the strides, or hand the tensor to code that is not followed.
  if (hasTrait(Callee.Name, Trait::MayTestOperands) &&
      !hasTrait(Callee.Class, Trait::Carrier))
    return Escapes;
  if (Held == Accessor && hasTrait(Ty.Name, Trait::Accessor)) {
    if (Callee.IsConstructor)
      Next.push_back({Made.Arguments[0], route(Pointee, Held), 1, IsVague});
    else if (Result.Kind != Type::Integer || Result.IsReference)
      Next.push_back({Made.Position, routeIn(Result), 0, IsVague});
    return 0;
  }
  const Type &First = Callee.Parameters.front().Type;
  const bool Stores =
      Index != 0 && Callee.HasObject && First.IsMutable &&
      (isCarrier(First) || (Callee.IsConstructor && model::isTensor(First)));
  const bool Carries = !Callee.HasObject && isCarrier(Result) &&
                       StringRef(Callee.Name).starts_with("std::");
  const bool HandsOut =
      Index == 0 && isCarrier(Ty) && !Callee.IsConstructor &&
      (Result.IsReference || Result.Kind == Type::Pointer ||
       (Result.Kind == Type::Record &&
        (Callee.HasObject || StringRef(Callee.Name).starts_with("std::"))));
  if (Stores || Carries || HandsOut) {
    const Type &Into = Stores ? First : Carries ? Result : Ty;
    IsVague |= !model::isOptional(Into) && !model::isSmartPointer(Into) &&
               !model::isTensor(Into);
    if (Stores)
      Next.push_back({Made.Arguments[0], route(Pointee, Held), 1, IsVague});
    else
      Next.push_back({Made.Position,
                      Result.IsReference || Result.Kind == Type::Pointer
                          ? route(Pointee, Held)
                          : Held,
                      0, IsVague});
    return 0;
  }
  if (Held != Tensor)
    return 0;
  bool Gives = false;
  const Uses Found = ofTensor(Callee, Index, Gives);
  if (Gives)
    Next.push_back({Made.Position, routeIn(Result), 0, IsVague});
  return Found;
}

} // namespace backend_tidy
