// Models of devices, layouts and the options that choose them.
#include "checks/models/Models.h"
#include "checks/models/Torch.h"
#include "checks/models/Traits.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::model {

/// Both enumerations are 8 bits wide.
constexpr flow::IntegerType EnumType{8, true};
constexpr std::array<StringLiteral, 2> Keys{key::Device, key::Layout};
constexpr std::array<StringLiteral, 2> GivenKeys{key::HasDevice,
                                                 key::HasLayout};

Term deviceOf(flow::Terms &T, Term Tensor) {
  return T.convert(T.select(Tensor, key::Device), EnumType);
}

Term layoutOf(flow::Terms &T, Term Tensor) {
  return T.convert(T.select(Tensor, key::Layout), EnumType);
}

static std::optional<TensorKind::Category> axisOf(StringRef TypeName) {
  if (TypeName == "c10::Device" || TypeName == "c10::DeviceType")
    return TensorKind::Device;
  if (TypeName == "c10::Layout")
    return TensorKind::Layout;
  return std::nullopt;
}

static Term setAxis(flow::Terms &T, Term Placed, unsigned Axis, Term IsGiven,
                    Term Value) {
  IsGiven = T.convert(IsGiven, flow::BoolType);
  Term Marked =
      T.update(Placed, GivenKeys[Axis],
               T.choice(IsGiven, T.True, T.select(Placed, GivenKeys[Axis])));
  return T.update(Marked, Keys[Axis],
                  T.choice(IsGiven, Value, T.select(Placed, Keys[Axis])));
}

Term place(Invocation &I, Term Placed, unsigned First) {
  flow::Terms &T = I.T;
  for (unsigned Index = First; Index < I.size(); ++Index) {
    const flow::Type &Ty = I.type(Index);
    Term Value = I.value(Index);
    if (Ty.Name == "c10::TensorOptions") {
      for (const unsigned Axis : {TensorKind::Device, TensorKind::Layout})
        Placed = setAxis(T, Placed, Axis, T.select(Value, GivenKeys[Axis]),
                         T.select(Value, Keys[Axis]));
    } else if (const auto Axis = axisOf(Ty.Name)) {
      Placed = setAxis(T, Placed, *Axis, T.True, Value);
    } else if (const auto Axis =
                   isOptional(Ty) ? axisOf(Ty.Element) : std::nullopt) {
      Placed = setAxis(T, Placed, *Axis, T.select(Value, key::Engaged),
                       T.select(Value, key::Value));
    }
  }
  return Placed;
}

static bool modelOptions(Invocation &I, StringRef Name) {
  flow::Terms &T = I.T;
  const bool IsMethod = I.Callee.HasObject && !I.Callee.IsConstructor;
  const unsigned First = I.Callee.HasObject ? 1 : 0;
  if (IsMethod && isTensor(I.type(0))) {
    Term Options = T.unknown(UnknownKind::Derived);
    for (const unsigned Axis : {TensorKind::Device, TensorKind::Layout})
      Options =
          setAxis(T, Options, Axis, T.True, T.select(I.value(0), Keys[Axis]));
    return I.yield(Options);
  }
  if (IsMethod ? I.type(0).Name != "c10::TensorOptions"
               : !hasTrait(Name, Trait::MakesOptions))
    return false;
  Term Options = IsMethod ? I.value(0) : T.False;
  // A device may also be given as text, or as a backend.
  if (I.size() > First &&
      (I.type(First).Kind == flow::Type::Pointer ||
       isContainer(I.type(First)) || I.type(First).Name == "c10::Backend"))
    Options = setAxis(T, Options, TensorKind::Device, T.True,
                      T.unknown(UnknownKind::Derived));
  if (I.size() > First &&
      is_contained({I.type(First).Name, I.type(First).Element},
                   "c10::MemoryFormat"))
    Options = T.update(Options, key::HasFormat, T.True);
  return I.yield(place(I, Options, First));
}

/// Whether the value \p Of, a tensor or like one, is of the kind \p Kind.
static Term isOfKind(flow::Terms &T, Term Of, const TensorKind &Kind,
                     const TorchFacts &Torch) {
  const std::optional<int64_t> Value = Torch.valueOf(Kind);
  if (!Value)
    return nullptr;
  return T.equal(Kind.Axis == TensorKind::Device ? deviceOf(T, Of)
                                                 : layoutOf(T, Of),
                 *Value);
}

static bool modelKeyTest(Invocation &I, const Settings &Configured,
                         const TorchFacts &Torch) {
  Term Key = I.value(1);
  for (const auto &[Enumerator, Value] : Torch.Enumerators) {
    StringRef Name = Enumerator;
    if (!Key->isConstant() || Key->Value != Value ||
        !Name.consume_front("DispatchKey::"))
      continue;
    for (const TensorKind &Kind : Configured.Kinds)
      if (Term Test = Kind.Name == Name ? isOfKind(I.T, I.value(0), Kind, Torch)
                                        : nullptr)
        return I.yield(Test);
  }
  return I.yieldUnknown(UnknownKind::Opaque);
}

bool modelPlacement(Invocation &I, const Settings &Configured,
                    const TorchFacts &Torch) {
  flow::Terms &T = I.T;
  const StringRef Name = I.Callee.baseName();
  const StringRef Class = I.type(0).Name;
  if (I.Callee.Result.Name == "c10::TensorOptions" ||
      (I.Callee.IsConstructor && Class == "c10::TensorOptions"))
    return modelOptions(I, Name);
  if (Class == "c10::DispatchKeySet" && Name.starts_with("has") &&
      I.size() == 2)
    return modelKeyTest(I, Configured, Torch);
  const bool IsDevice = Class == "c10::Device";
  if (!I.Callee.HasObject ||
      !(IsDevice || isTensor(I.type(0)) || Class == "c10::TensorOptions"))
    return false;
  if (I.Callee.IsConstructor)
    return IsDevice && I.type(1).Name == "c10::DeviceType" &&
           I.yield(I.value(1));

  Term Placed =
      IsDevice ? T.update(T.False, key::Device, I.value(0)) : I.value(0);
  if (Name == "key_set")
    return I.yield(Placed);
  if (const auto Axis = axisOf(I.Callee.Result.Name); Axis && I.size() == 1)
    return I.yield(T.select(Placed, Keys[*Axis]));
  if (IsDevice && I.size() == 2) {
    Term Left = deviceOf(T, Placed);
    Term Result = applyOperator(I, Left, T.convert(I.value(1), EnumType), true);
    return Result && I.yield(Result);
  }
  if (hasTrait(Name, Trait::TestsStrides)) {
    Term Lacks = T.False;
    for (const TensorKind &Kind : Configured.Kinds)
      if (Term Is =
              Kind.HasStrides ? nullptr : isOfKind(T, Placed, Kind, Torch))
        Lacks = T.either(Lacks, Is);
    return I.yield(T.negate(Lacks));
  }
  for (const TensorKind &Kind : Configured.Kinds)
    if (Term Test = is_contained(Kind.Tests, Name)
                        ? isOfKind(T, Placed, Kind, Torch)
                        : nullptr)
      return I.yield(Test);
  return IsDevice && I.Callee.Result.Width == flow::BoolType &&
         I.yieldUnknown(UnknownKind::Opaque);
}

} // namespace backend_tidy::model
