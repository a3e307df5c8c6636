// Models of a tensor's sizes and data.
#include "checks/models/Models.h"
#include "checks/models/Traits.h"
#include "checks/symbolic/Subterms.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::model {

bool isTensor(const flow::Type &Ty) { return hasTrait(Ty.Name, Trait::Tensor); }

Term sizesOf(flow::Terms &T, Term Tensor) {
  return T.source(T.select(Tensor, key::Sizes));
}

Term numelOf(flow::Terms &T, Term Tensor) {
  return T.convert(T.product(sizesOf(T, Tensor)), flow::Int64Type);
}

bool isTensorSize(const flow::Terms &T, Term Place) {
  return (Place->is(Op::Product) ||
          (Place->is(Op::Select) && T.keyOf(Place).empty())) &&
         T.keyOf((*Place)[0]) == key::Sizes;
}

Term hasStorage(flow::Terms &T, Term Tensor) {
  return T.convert(T.select(Tensor, key::HasStorage), flow::BoolType);
}

/// From 1 to 16 bytes.
static Term itemSizeOf(flow::Terms &T, Term Tensor) {
  return T.binary(
      Op::Add, T.convert(T.select(Tensor, key::ItemSize), {4, false}), T.True);
}

Term sizeOf(Invocation &I, Term Tensor, Term Axis) {
  flow::Terms &T = I.T;
  Term Sizes = sizesOf(T, Tensor);
  Term Rank = T.length(Sizes);
  Axis = T.choice(T.less(Axis, T.False), T.binary(Op::Add, Rank, Axis), Axis);
  I.assume(T.binary(Op::ULess, Axis, Rank));
  return T.select(Sizes, Axis);
}

void requireOfSizes(Invocation &I, Term Condition) {
  if (none_of(flow::variablesIn(Condition), [](Term Size) {
        return flow::rootOf(Size)->Why == UnknownKind::Opaque;
      }))
    I.assume(Condition);
}

/// An empty tensor has no data.
static bool modelData(Invocation &I) {
  flow::Terms &T = I.T;
  Term Data = T.apply(I.Callee.Name, UnknownKind::Derived, I.value(0));
  requireOfSizes(I, T.implies(T.truth(Data), T.truth(numelOf(T, I.value(0)))));
  return I.yield(Data);
}

bool modelTensor(Invocation &I) {
  flow::Terms &T = I.T;
  StringRef Name = I.Callee.baseName();
  Name.consume_front("sym_");
  if (!I.type(0).IsReference)
    return false;
  if (I.Callee.IsConstructor || Name == "operator=") {
    if (I.size() != 2 || !(isTensor(I.type(1)) || isSmartPointer(I.type(1))))
      return false;
    I.store(I.argument(0),
            isTensor(I.type(1)) ? I.value(1) : I.load(I.value(1)));
    return I.yieldObject(I.argument(0));
  }
  Term Tensor = I.value(0);
  if (hasTrait(Name, Trait::GivesImpl))
    return I.yield(I.argument(0));
  if (Name == "expect_contiguous")
    return I.yield(I.allocate(withSharedMemory(I, Tensor)));
  if (Name == "is_contiguous" && (I.size() == 1 || I.value(1)->isFalse()))
    return I.yield(T.select(Tensor, key::Contiguous));
  if (Name == "sizes")
    return I.yield(sizesOf(T, Tensor));
  if (Name == "strides")
    return I.yield(T.select(Tensor, key::Strides));
  if (Name == "size" && I.size() == 2 && I.type(1).Kind == flow::Type::Integer)
    return I.yield(sizeOf(I, Tensor, I.value(1)));
  if (hasTrait(Name, Trait::GivesRank))
    return I.yield(T.length(sizesOf(T, Tensor)));
  if (Name == "numel")
    return I.yield(numelOf(T, Tensor));
  if (Name == "is_empty")
    return I.yield(T.equal(numelOf(T, Tensor), T.False));
  if (hasTrait(Name, Trait::GivesItemSize))
    return I.yield(itemSizeOf(T, Tensor));
  if (Name == "nbytes") {
    Term Count = numelOf(T, Tensor);
    I.noteRead(Count);
    return I.yield(T.binary(Op::Mul, Count, itemSizeOf(T, Tensor)));
  }
  if (Name == "storage")
    return I.yield(Tensor);
  if (Name == "has_storage")
    return I.yield(hasStorage(T, Tensor));
  if (Name.contains("data") && I.Callee.Result.Kind == flow::Type::Pointer)
    return modelData(I);
  if (Name == "item")
    requireOfSizes(I, T.equal(numelOf(T, Tensor), T.True));
  // A test of what these give may stand for one of the sizes or the device.
  return (hasTrait(Name, Trait::MayTestTensor) ||
          (StringRef(I.Callee.Name).starts_with("at::") &&
           I.Callee.Result.Element == "at::Tensor")) &&
         I.yieldUnknown(UnknownKind::Opaque);
}

bool modelTensorSupport(Invocation &I) {
  flow::Terms &T = I.T;
  const StringRef Name = I.Callee.Name;
  // These two stand for the true number of bytes, which is 0 just when they
  // are.
  if (Name == "c10::Storage::nbytes") {
    Term Count = numelOf(T, I.value(0));
    I.noteRead(Count);
    return I.yield(T.binary(Op::Mul, Count, itemSizeOf(T, I.value(0))));
  }
  if (I.Callee.Class == "c10::Storage" &&
      hasTrait(I.Callee.baseName(), Trait::GivesData))
    return modelData(I);
  if (Name.starts_with("at::detail::computeStorageNbytes") && I.size() > 2) {
    Term Count = T.convert(T.product(listIn(I, 0)), flow::Int64Type);
    Term Offset = I.value(I.size() - 1);
    I.noteRead(Count);
    if (Name.ends_with("Contiguous"))
      return I.yield(
          T.binary(Op::Mul, T.binary(Op::Add, Count, Offset), I.value(1)));
    return I.yield(T.binary(Op::Mul, Count, I.value(2)));
  }
  // A test of what these give may stand for one of their operands.
  return hasTrait(Name, Trait::MayTestOperands) &&
         I.yieldUnknown(UnknownKind::Opaque);
}

} // namespace backend_tidy::model
