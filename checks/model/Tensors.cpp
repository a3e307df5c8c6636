// Models of a tensor's sizes, and of the operators that make one from another.
#include "checks/model/Models.h"
#include "checks/model/Torch.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::model {

bool isTensor(const flow::Type &Ty) {
  return is_contained({"at::Tensor", "at::TensorBase", "c10::TensorImpl"},
                      Ty.Name);
}

Term sizesOf(flow::Terms &T, Term Tensor) {
  return T.source(T.select(Tensor, key::Sizes));
}

Term numelOf(flow::Terms &T, Term Tensor) {
  return T.convert(T.product(sizesOf(T, Tensor)), flow::Int64Type);
}

Term hasStorage(flow::Terms &T, Term Tensor) {
  return T.convert(T.select(Tensor, key::HasStorage), flow::BoolType);
}

/// From 1 to 16 bytes.
static Term itemSizeOf(flow::Terms &T, Term Tensor) {
  return T.binary(
      Op::Add, T.convert(T.select(Tensor, key::ItemSize), {4, false}), T.True);
}

static bool modelSize(Invocation &I, Term Tensor) {
  flow::Terms &T = I.T;
  Term Sizes = sizesOf(T, Tensor);
  Term Rank = T.length(Sizes);
  Term Axis = I.value(1);
  Axis = T.choice(T.less(Axis, T.False), T.binary(Op::Add, Rank, Axis), Axis);
  I.assume(T.binary(Op::ULess, Axis, Rank));
  return I.yield(T.select(Sizes, Axis));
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
  if (is_contained(
          {"unsafeGetTensorImpl", "getIntrusivePtr", "expect_contiguous"},
          Name))
    return I.yield(I.argument(0));
  if (Name == "sizes")
    return I.yield(sizesOf(T, Tensor));
  if (Name == "strides")
    return I.yield(T.select(Tensor, key::Strides));
  if (Name == "size" && I.size() == 2 && I.type(1).Kind == flow::Type::Integer)
    return modelSize(I, Tensor);
  if (Name == "dim" || Name == "ndimension")
    return I.yield(T.length(sizesOf(T, Tensor)));
  if (Name == "numel")
    return I.yield(numelOf(T, Tensor));
  if (Name == "is_empty")
    return I.yield(T.equal(numelOf(T, Tensor), T.False));
  if (Name == "element_size" || Name == "itemsize")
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
  // Either may stand for a test of the sizes or the device.
  if (Name == "is_same_size" || Name == "is_nonzero" || Name == "type" ||
      (!I.Callee.HasObject && I.Callee.Result.Width == flow::BoolType))
    return I.yieldUnknown(Ignorance::Unseen);
  return false;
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
  return (Name.starts_with("at::infer_size") ||
          Name.starts_with("at::TensorIterator") ||
          Name.starts_with("at::TensorArg::")) &&
         I.yieldUnknown(Ignorance::Unseen);
}

static bool keepsSizes(StringRef Name) {
  return Name.ends_with("_like") ||
         is_contained({"_to_copy", "abs", "alias", "clone", "contiguous",
                       "detach", "neg", "relu", "to", "toType", "type_as",
                       "tensor_data", "variable_data"},
                      Name);
}

static bool keepsNumel(StringRef Name) {
  return is_contained({"flatten", "permute", "ravel", "reshape", "squeeze", "t",
                       "transpose", "unsqueeze", "view"},
                      Name);
}

static bool isFactory(StringRef Name) {
  Name.consume_front("new_");
  Name.consume_back("_symint");
  return is_contained(
      {"empty", "empty_strided", "full", "ones", "rand", "randn", "zeros"},
      Name);
}

/// The shape in the first argument that is a list of integers, or null.
static Term shapeArgument(Invocation &I) {
  for (unsigned Index = 0; Index < I.size(); ++Index)
    if (isContainer(I.type(Index)))
      return listIn(I, Index);
  return nullptr;
}

static bool modelInPlace(Invocation &I, StringRef Name) {
  flow::Terms &T = I.T;
  const bool Resizes = Name.contains("resize");
  if (Resizes || Name.starts_with("set_") ||
      is_contained(
          {"as_strided_", "squeeze_", "t_", "transpose_", "unsqueeze_"},
          Name)) {
    Term Shape =
        Resizes || Name.starts_with("set_sizes") ? shapeArgument(I) : nullptr;
    if (Name == "resize_as_")
      Shape = T.select(I.value(1), key::Sizes);
    I.store(I.argument(0),
            T.update(I.value(0), key::Sizes,
                     Shape ? Shape : T.unknown(Ignorance::Derived)));
  }
  return I.Callee.Result.IsReference ? I.yieldObject(I.argument(0))
                                     : I.yield(T.unknown(Ignorance::Derived));
}

bool modelTensorOperator(Invocation &I, const Settings &Configured,
                         const TorchFacts &Torch) {
  flow::Terms &T = I.T;
  const StringRef Name = I.Callee.baseName();
  const bool TakesTensor = isTensor(I.type(0)) && I.type(0).IsReference;
  if (TakesTensor && (Name.ends_with("_") || Name.contains("resize") ||
                      Name.starts_with("set_size") || Name == "set_data"))
    return modelInPlace(I, Name);
  const StringRef Scope = StringRef(I.Callee.Name).drop_back(Name.size());
  if (!isTensor(I.Callee.Result) ||
      I.Callee.Result.Kind != flow::Type::Record ||
      I.Callee.Result.IsReference ||
      !(I.Callee.HasObject ? TakesTensor
                           : Scope == "at::" || Scope == "torch::"))
    return false;

  Term Result = T.unknown(Ignorance::Derived);
  Term Source = TakesTensor ? I.value(0) : T.False;
  const auto Keep = [&](StringRef Key, Term From) {
    Result = T.update(Result, Key, T.select(From, Key));
  };
  const auto *Converted =
      find_if(ArrayRef(Configured.Kinds), [&](const TensorKind &Kind) {
        return is_contained(Kind.Conversions, Name);
      });
  const bool Converts = Converted != ArrayRef(Configured.Kinds).end();
  if (TakesTensor ? !Name.contains("copy_from") : isFactory(Name))
    Keep(key::Device, Source);
  if (keepsSizes(Name) || keepsNumel(Name) || isFactory(Name) || Converts)
    Keep(key::Layout, Source);
  if (keepsSizes(Name) || Converts) {
    Keep(key::Sizes, Source);
  } else if (keepsNumel(Name) && I.type(1).Name != "c10::ScalarType") {
    Result = T.update(Result, key::Sizes,
                      T.update(T.unknown(Ignorance::Derived), T.ProductKey,
                               numelOf(T, Source)));
  } else if (Term Shape = isFactory(Name) ? shapeArgument(I) : nullptr) {
    Result = T.update(Result, key::Sizes, Shape);
  }
  if ((Name == "to" || Name == "type_as") && isTensor(I.type(1)))
    Keep(key::Device, I.value(1));
  if (Name == "toBackend")
    Result = T.update(Result, key::Device, T.unknown(Ignorance::Derived));
  if (Converts) {
    const std::optional<int64_t> Value = Torch.valueOf(*Converted);
    Result = T.update(
        Result,
        Converted->Axis == TensorKind::Device ? key::Device : key::Layout,
        Value ? T.constant(*Value) : T.unknown(Ignorance::Derived));
  }
  return I.yield(place(I, Result, 0));
}

} // namespace backend_tidy::model
