// Models of the operators that make one tensor from others.
#include "checks/models/Models.h"
#include "checks/models/Torch.h"
#include "checks/models/Traits.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::model {

static bool isFactory(StringRef Name) {
  Name.consume_front("new_");
  Name.consume_back("_symint");
  return hasTrait(Name, Trait::Factory);
}

/// The shape in the first argument that is a list of integers, or null.
static Term shapeArgument(Invocation &I) {
  for (unsigned Index = 0; Index < I.size(); ++Index)
    if (isContainer(I.type(Index)))
      return listIn(I, Index);
  return nullptr;
}

/// Sizes that are not followed, though a test of one may stand for a test of an
/// operand's. \p Product is theirs, or null if that is no better known.
static Term sizesFromOperands(Invocation &I, Term Product) {
  flow::Terms &T = I.T;
  SmallVector<Term> Operands;
  for (unsigned Index = 0; Index < I.size(); ++Index)
    if (isTensor(I.type(Index)) && I.type(Index).Kind == flow::Type::Record)
      Operands.push_back(T.select(I.value(Index), key::Sizes));
    else if (isContainer(I.type(Index)))
      Operands.push_back(I.value(Index));
  Term Sizes = T.unknown(UnknownKind::Opaque, Operands);
  if (!Product)
    Product = T.product(Sizes);
  return T.update(T.update(Sizes, T.Length, T.unknown(UnknownKind::Derived)),
                  T.ProductKey, Product);
}

/// Ends the paths on which the operator throws, for want of an element.
static void requireElements(Invocation &I, StringRef Name) {
  flow::Terms &T = I.T;
  Term Tensor = I.value(0);
  const bool TakesNumber = I.type(1).Kind == flow::Type::Integer;
  if (TakesNumber && (Name == "select" || Name == "operator[]"))
    requireOfSizes(
        I, T.truth(sizeOf(I, Tensor, Name == "select" ? I.value(1) : T.False)));
  Term Shape = hasTrait(Name, Trait::TakesShape) ? shapeArgument(I) : nullptr;
  Term Count = Shape ? T.product(Shape) : T.False;
  if ((Count->isConstant() && Count->Value > 0) ||
      (I.size() == 1 && hasTrait(Name, Trait::NeedsAnElement)))
    requireOfSizes(I, T.truth(numelOf(T, Tensor)));
}

static bool modelInPlace(Invocation &I, StringRef Name) {
  flow::Terms &T = I.T;
  if (onlyReshapes(I.Callee)) {
    Term Shape = Name.contains("resize") || Name.starts_with("set_sizes")
                     ? shapeArgument(I)
                     : nullptr;
    if (Name == "resize_as_")
      Shape = T.select(I.value(1), key::Sizes);
    I.store(I.argument(0),
            T.update(I.value(0), key::Sizes,
                     Shape ? Shape : T.unknown(UnknownKind::Derived)));
  }
  return I.Callee.Result.IsReference ? I.yieldObject(I.argument(0))
                                     : I.yield(T.unknown(UnknownKind::Derived));
}

bool modelTensorOperator(Invocation &I, const Settings &Configured,
                         const TorchFacts &Torch) {
  flow::Terms &T = I.T;
  const StringRef Name = I.Callee.baseName();
  const bool TakesTensor = isTensor(I.type(0)) && I.type(0).IsReference;
  if (TakesTensor && hasTrait(Name, Trait::InPlace))
    return modelInPlace(I, Name);

  if (!isTensor(I.Callee.Result) ||
      I.Callee.Result.Kind != flow::Type::Record ||
      I.Callee.Result.IsReference ||
      !(I.Callee.HasObject
            ? TakesTensor
            : hasTrait(I.Callee.scope(), Trait::OperatorNamespace)))
    return false;

  if (TakesTensor)
    requireElements(I, Name);
  Term Result = T.unknown(UnknownKind::Derived);
  Term Source = TakesTensor ? I.value(0) : T.False;
  const auto Keep = [&](StringRef Key, Term From) {
    Result = T.update(Result, Key, T.select(From, Key));
  };
  const auto *Converted =
      find_if(ArrayRef(Configured.Kinds), [&](const TensorKind &Kind) {
        return is_contained(Kind.Conversions, Name);
      });
  const bool Converts = Converted != ArrayRef(Configured.Kinds).end();
  const bool KeepsSizes = hasTrait(Name, Trait::KeepsSizes);
  const bool KeepsNumel = hasTrait(Name, Trait::KeepsNumel);
  if (TakesTensor ? !Name.contains("copy_from") : isFactory(Name))
    Keep(key::Device, Source);
  if (KeepsSizes || KeepsNumel || isFactory(Name) || Converts)
    Keep(key::Layout, Source);
  if (KeepsSizes || Converts) {
    Keep(key::Sizes, Source);
  } else if (KeepsNumel && I.type(1).Name != "c10::ScalarType") {
    Result =
        T.update(Result, key::Sizes, sizesFromOperands(I, numelOf(T, Source)));
  } else {
    Term Shape = isFactory(Name) ? shapeArgument(I) : nullptr;
    Result = T.update(Result, key::Sizes,
                      Shape ? Shape : sizesFromOperands(I, nullptr));
  }
  if (hasTrait(Name, Trait::TakesDevice) && isTensor(I.type(1)))
    Keep(key::Device, I.value(1));
  if (Name == "toBackend")
    Result = T.update(Result, key::Device, T.unknown(UnknownKind::Derived));
  if (Converts) {
    const std::optional<int64_t> Value = Torch.valueOf(*Converted);
    Result = T.update(
        Result,
        Converted->Axis == TensorKind::Device ? key::Device : key::Layout,
        Value ? T.constant(*Value) : T.unknown(UnknownKind::Derived));
  }
  if (copiesShape(I.Callee))
    if (Term Replaced = replacedTensor(T, I.Callee, I.value(0), I.condition()))
      Result = T.update(Result, key::Original, T.select(Replaced, key::Memory));
  return I.yield(
      place(I, TakesTensor ? withSharedMemory(I, Result) : Result, 0));
}

} // namespace backend_tidy::model
