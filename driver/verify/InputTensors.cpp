// Makes tensors, and PyTorch's other values.
#include "checks/models/Models.h"
#include "checks/models/Traits.h"
#include "driver/verify/InputWriter.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using backend_tidy::model::Storage;
namespace key = backend_tidy::model::key;

namespace backend_tidy::verify {

using Numbers = SmallVector<int64_t>;

static std::string listOf(const Numbers &All) {
  return "{" + join(map_range(All, itostr), ", ") + "}";
}

/// An axis of size 1 has no stride that matters.
static Numbers shapeOf(const InputSpec &Sizes, bool IsStrided) {
  if (Sizes.isFree())
    return IsStrided ? Numbers{2, 3, 4, 5} : Numbers{2, 3};
  Numbers Listed(lengthOf(Sizes, 1));
  for (const auto [At, Size] : enumerate(Listed))
    Size = Sizes[static_cast<int64_t>(At)].Number.value_or(IsStrided ? 2 : 1);
  return Listed;
}

/// Channels last for an image, else with the axes in reverse.
static Numbers unusualStrides(const Numbers &Shape) {
  Numbers Strides(Shape.size());
  const Numbers Order = Shape.size() == 4
                            ? Numbers{1, 3, 2, 0}
                            : to_vector(seq<int64_t>(std::ssize(Shape)));
  int64_t Next = 1;
  for (const int64_t Axis : Order)
    Strides[Axis] = std::exchange(Next, Next * Shape[Axis]);
  return Strides;
}

bool InputWriter::isTorchValue(const CxxType &Ty) {
  return model::hasTrait(Ty.Name, model::Trait::WitnessTorchValue);
}

InputWriter::Code InputWriter::makeTorchValue(const CxxType &Ty,
                                              const InputSpec &Given,
                                              StringRef Name) {
  if (Ty.Name == "c10::TensorImpl")
    return "(*" + makeTensor(Given, Name) + ".unsafeGetTensorImpl())";
  if (StringRef(Ty.Name).starts_with("at::"))
    return makeTensor(Given, Name);
  if (Ty.Name == "torch::stable::Tensor") {
    Out.Headers.insert("ATen/ATen.h");
    return declare(Ty.Spelling, Name,
                   "((AtenTensorHandle) new at::Tensor(" +
                       makeTensor(Given, (Name + "_inner").str()) + "))");
  }
  std::string Value =
      itostr(Given.Number.value_or(Chosen.comparesValues() ? 2 : 1));
  if (Ty.Name == "c10::Device")
    Value = deviceFor(Given);
  else if (Ty.Name == "c10::TensorOptions")
    Value = deviceFor(Given[key::Device]);
  else if (Ty.Name == "c10::DispatchKeySet")
    Value = "c10::DispatchKey::CPU";
  else if (Ty.Name == "c10::Storage")
    Value =
        "c10::Storage::use_byte_size_t(), 0, c10::DataPtr(nullptr, c10::kCPU)";
  else if (Ty.Name == "caffe2::TypeMeta")
    Value = "caffe2::TypeMeta::Make<float>()";
  if (Given.Number || Given[key::Device].Number)
    Out.Facts.push_back((Name + " = " + Value).str());
  return declare(Ty.Spelling, Name, "{" + Value + "}");
}

std::string InputWriter::deviceFor(const InputSpec &Given) {
  if (Given.Number && Given.Kind.empty())
    return formatv("(c10::DeviceType){0}", *Given.Number);
  const std::string &Device = Given.Number ? Given.Kind : Chosen.Device;
  return "c10::DeviceType::" + (Device.empty() ? "CPU" : Device);
}

std::string InputWriter::provide(StringRef Device, bool LacksStorage) {
  const Storage Holds =
      LacksStorage ? Storage::None : Project.kind(Device)->Holds;
  if (!Chosen.UsesProbes && Holds == Project.kind(Device)->Holds) {
    if (Device == "CPU" || Device == "Meta")
      return "";
    // The project's kernels may take any tensor of their device for their own.
    if (const ParsedUnit *Own =
            Project.registering("aten::empty.memory_format", Device)) {
      Out.Needs.push_back(Own);
      return "";
    }
  }
  constexpr std::array<StringLiteral, 3> Names{"None", "Placeholder", "Real"};
  const std::string Arguments =
      formatv("(c10::DeviceType::{0}, backend_tidy::shim::Storage::{1}{2})",
              Device, Names[static_cast<size_t>(Holds)],
              Project.kind(Device)->HasStrides ? "" : ", /*HasStrides=*/false");
  if (!Scope.Shared.contains(Arguments)) {
    Out.UsesProbes = true;
    Out.Headers.insert("backend-tidy/Probe.h");
    Scope.Shared[Arguments] = declare("backend_tidy::shim::ProbeDevice",
                                      Device.lower() + "_probe", Arguments);
  }
  return Scope.Shared[Arguments];
}

static Numbers sizesFor(const InputSpec &Given, const Setting &Chosen,
                        bool IsOptional) {
  Numbers Sizes = shapeOf(Given[key::Sizes], Chosen.IsStrided);
  // An optional tensor is most often a bias.
  if (Chosen.Sizes && Given[key::Sizes].isFree())
    Sizes.assign(IsOptional ? 1 : Chosen.Sizes->first, 2);
  return Sizes;
}

static std::string scalarTypeOf(const std::string &Element) {
  return Element.empty() ? "at::kFloat"
                         : "c10::CppTypeToScalarType<" + Element + ">::value";
}

std::string InputWriter::elementFor(const InputSpec &Given) const {
  const std::string &Asked = Given[key::Element].Kind;
  return Asked.empty() ? Chosen.Element : Asked == "float" ? "" : Asked;
}

std::string InputWriter::makeCounting(const InputSpec &Given, StringRef Name) {
  constexpr std::array<std::pair<StringLiteral, StringLiteral>, 5> Skews{
      {{"", ""},
       {"withGaps", ", with gaps between its elements"},
       {"transposed", ", transposed in memory"},
       {"withOffset", ", with an offset in its storage"},
       {"", ", of which the call gets a copy"}}};
  const bool IsSubject = Given[key::Subject].Number.has_value();
  const Skew Changed =
      IsSubject && !(Chosen.comparesLayouts() && Expectation.empty())
          ? Chosen.Subject
          : Skew::None;
  const auto [Function, Words] = Skews[static_cast<size_t>(Changed)];
  const std::string Shape = listOf(sizesFor(Given, Chosen, IsOptional));
  const std::string Element = elementFor(Given);
  std::string Value = formatv("backend_tidy::witness::counting({0}, {1})",
                              Shape, scalarTypeOf(Element));
  if (!Function.empty())
    Value = formatv("backend_tidy::witness::{0}({1})", Function, Value);
  Out.Headers.insert("backend-tidy/Tensors.h");
  Out.HasTensors = true;
  Out.Facts.push_back(
      formatv("{0} = CPU tensor of sizes {1}{2}{3}", Name, Shape,
              Element.empty() ? "" : " and type " + Element, Words));
  Tensors.push_back(declare("at::Tensor", Name, " = " + Value));
  if (IsSubject)
    Subject = Tensors.back();
  return Changed == Skew::Cloned
             ? declare("at::Tensor", Name, " = " + Subject + ".clone()")
             : Tensors.back();
}

std::string InputWriter::makeTensor(const InputSpec &Given, StringRef Name) {
  if (!HandedTensor.empty())
    return std::exchange(HandedTensor, "");
  if (Chosen.comparesValues() &&
      is_contained({"", "CPU"}, Given[key::Device].Number
                                    ? Given[key::Device].Kind
                                    : Chosen.Device))
    return makeCounting(Given, Name);
  Numbers Sizes = sizesFor(Given, Chosen, IsOptional);
  const std::string Shape = listOf(Sizes);
  const std::string Strides =
      listOf(Chosen.IsStrided ? unusualStrides(Sizes) : Numbers());
  const std::string Named = elementFor(Given);
  const std::string Element = scalarTypeOf(Named);
  const model::TensorKind *Layout = Project.kind(Given[key::Layout].Kind);
  if (Layout && (Layout->Holds == Storage::Real || Layout->Conversions.empty()))
    Layout = nullptr;
  // Only the CPU has every layout.
  std::string Device =
      Layout                      ? ""
      : Given[key::Device].Number ? Given[key::Device].Kind
      // Beside the result of an earlier call, it is most often data to copy.
      : !EarlierTensor.empty() &&
              !takesAlternative("the device of other tensors")
          ? ""
          : Chosen.Device;
  if (Device.empty())
    Device = "CPU";
  const bool LacksStorage =
      (Given[key::HasStorage].Number.value_or(1) & 1) == 0;
  const std::string Probe = Layout ? "" : provide(Device, LacksStorage);

  std::string Value;
  std::string Words = Device;
  if (!Probe.empty()) {
    Value =
        formatv("{0}.tensor({1}, {2}, {3})", Probe, Shape, Strides, Element);
    Words += LacksStorage && Project.kind(Device)->Holds != Storage::None
                 ? " storage-less probe"
                 : " probe";
  } else if (Device != "CPU") {
    Out.Headers.insert("ATen/ops/empty.h");
    Value =
        formatv("at::empty({0}, at::device(c10::DeviceType::{1}).dtype({2}))",
                Shape, Device, Element);
  } else {
    Out.Headers.insert("ATen/ops/ones.h");
    // Only of a tensor with gaps does contiguous() make a copy, which can die.
    if (Chosen.Planned->Shows == Symptom::DeadMemory) {
      Sizes.push_back(2);
      Value =
          formatv("at::ones({0}, {1}).select(-1, 0)", listOf(Sizes), Element);
      Words = "non-contiguous CPU";
    } else {
      Value = formatv("at::ones({0}, {1})", Shape, Element);
    }
  }
  if (Layout) {
    const bool HasBlocks = StringRef(Layout->Name).starts_with("SparseB");
    Value +=
        "." + Layout->Conversions.front() + (HasBlocks ? "({1, 1})" : "()");
    Words = Layout->Label;
  }
  Out.Facts.push_back(formatv("{0} = {1} tensor of sizes {2}{3}{4}", Name,
                              Words, Shape,
                              Chosen.IsStrided ? " and strides " + Strides : "",
                              Named.empty() ? "" : " and type " + Named));
  const std::string Made = declare("at::Tensor", Name, " = " + Value);
  if (!std::exchange(Out.HasTensors, true))
    FirstTensor = Made;
  return Made;
}

} // namespace backend_tidy::verify
