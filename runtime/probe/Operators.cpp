// The probe device, and the one kernel that serves every operator on it.
#include "runtime/probe/ProbeImpl.h"
#include "runtime/trace/Trace.h"

#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_strided.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <torch/library.h>

#include <cstring>
#include <optional>

namespace backend_tidy::shim {

static thread_local const ProbeDevice *Innermost = nullptr;
static thread_local KernelTrace LastKernel;

KernelTrace lastKernel() { return LastKernel; }

/// A copy of all the memory behind \p Host.
static std::shared_ptr<Buffer> upload(const at::Tensor &Host) {
  const c10::Storage &From = Host.storage();
  auto Data = std::make_shared<Buffer>(Device::shared(), From.nbytes());
  if (From.nbytes() != 0)
    std::memcpy(Data->data(), From.data_ptr().get(), From.nbytes());
  return Data;
}

static at::Tensor makeProbe(c10::Device Presented, Storage Holds,
                            std::shared_ptr<Buffer> Data,
                            const at::Tensor &Shape) {
  return at::Tensor(c10::make_intrusive<ProbeImpl>(
      Presented, Holds, std::move(Data), *Shape.unsafeGetTensorImpl()));
}

/// Null unless the instrumented kernels can take \p Value.
static ProbeImpl *floatsIn(const c10::IValue &Value) {
  ProbeImpl *Probe =
      Value.isTensor() ? ProbeImpl::of(Value.toTensor()) : nullptr;
  return Probe && Probe->dtype() == c10::kFloat &&
                 Probe->sizes().size() <= View::MaxRank
             ? Probe
             : nullptr;
}

/// The result, if one of the instrumented kernels does this operator.
static std::optional<at::Tensor> runKernel(const c10::OperatorName &Operator,
                                           c10::ArrayRef<c10::IValue> Given) {
  ProbeImpl *Self = Given.size() < 2 ? nullptr : floatsIn(Given[0]);
  if (!Self)
    return std::nullopt;
  const std::string &Name = Operator.name;
  const auto Number = [&](size_t At) { return Given[At].toScalar().toFloat(); };
  const bool TakesScalar = Operator.overload_name == "Scalar";
  if (TakesScalar && Name == "aten::fill_") {
    LastKernel = fill(Self->view(), Number(1));
  } else if (TakesScalar && Name == "aten::add_") {
    LastKernel = update(Self->view(), 1, Number(1) * Number(2));
  } else if (TakesScalar && Name == "aten::mul_") {
    LastKernel = update(Self->view(), Number(1), 0);
  } else if (const ProbeImpl *Source = floatsIn(Given[1]);
             Name == "aten::copy_" && Source && Source->Data != Self->Data &&
             Source->sizes() == Self->sizes()) {
    LastKernel = copy(Self->view(), Source->view());
  } else if (Name == "aten::clone" && Given[1].isNone()) {
    const at::Tensor Shape = Self->onHost().clone().zero_();
    at::Tensor Clone =
        makeProbe(Self->device(), Self->Holds, upload(Shape), Shape);
    LastKernel = copy(ProbeImpl::of(Clone)->view(), Self->view());
    return Clone;
  } else {
    return std::nullopt;
  }
  return Given[0].toTensor();
}

/// Replaces each tensor in \p Value, which may be a list of them.
template <class Replacer>
static void replaceTensors(c10::IValue &Value, const Replacer &Replace) {
  if (Value.isTensor()) {
    Value = at::Tensor(Replace(Value.toTensor()));
  } else if (Value.isTensorList() || Value.isOptionalTensorList()) {
    c10::impl::GenericList Replaced(Value.toList().elementType());
    for (c10::IValue Element : Value.toListRef()) {
      replaceTensors(Element, Replace);
      Replaced.push_back(std::move(Element));
    }
    Value = Replaced;
  }
}

static bool liesIn(const at::Tensor &Host, const ProbeImpl &Probe) {
  return Host.storage().data_ptr().get() == Probe.Data->data();
}

namespace {

/// One operator, run on CPU tensors over the probes' memory.
class HostCall {
public:
  /// Replaces each probe tensor, and each probe device, by the CPU's.
  void lower(c10::IValue &Argument) {
    if (Argument.isDevice()) {
      const c10::Device Named = Argument.toDevice();
      Target = Named.is_cpu() ? nullptr : ProbeDevice::find(Named.type());
      NamesDevice = true;
      if (Target)
        Argument = c10::Device(c10::kCPU);
    }
    replaceTensors(Argument, [&](const at::Tensor &Given) {
      ProbeImpl *Probe = ProbeImpl::of(Given);
      return Probe ? Probes.emplace_back(Operand{Given, Probe, Probe->onHost()})
                         .Host
                   : Others.emplace_back(Given);
    });
  }

  [[nodiscard]] bool isForProbes() const { return !Probes.empty() || Target; }

  /// An in-place operator may have changed a shape, or needed more memory.
  void keepChanges() {
    for (const auto &[Given, Probe, Host] : Probes) {
      if (!liesIn(Host, *Probe))
        Probe->Data = upload(Host);
      Probe->takeShape(*Host.unsafeGetTensorImpl());
    }
  }

  [[nodiscard]] at::Tensor raise(const at::Tensor &Result) const {
    if (!Result.defined() || !Result.is_cpu() || !Result.has_storage())
      return Result;
    for (const at::Tensor &Other : Others)
      if (Result.is_same(Other))
        return Result;
    for (const Operand &One : Probes)
      if (Result.is_same(One.Host))
        return One.Given;
    for (const auto &[Given, Probe, Host] : Probes)
      if (liesIn(Result, *Probe))
        return Probe->viewAs(*Result.unsafeGetTensorImpl());
    if (Target)
      return makeProbe(Target->Presented, Target->Holds, upload(Result),
                       Result);
    if (NamesDevice)
      return Result;
    const ProbeImpl &First = *Probes.front().Probe;
    return makeProbe(First.device(), First.Holds, upload(Result), Result);
  }

private:
  struct Operand {
    at::Tensor Given;
    ProbeImpl *Probe;
    at::Tensor Host;
  };

  std::vector<Operand> Probes;
  std::vector<at::Tensor> Others;
  const ProbeDevice *Target = nullptr;
  bool NamesDevice = false;
};

/// While it lives, operators are plain ones on the CPU.
struct BelowProbes {
  c10::impl::ExcludeDispatchKeyGuard NoProbes{ProbeKey};
  at::AutoDispatchBelowADInplaceOrView NoAutograd;
};

} // namespace

static void checkStrides(const std::string &Operator,
                         const c10::IValue &Result) {
  if (!Result.isTensor() || Operator.find("_strided") == std::string::npos)
    return;
  const at::Tensor &Made = Result.toTensor();
  const ProbeDevice *On = ProbeDevice::find(Made.device().type());
  if (On && !On->HasStrides && !Made.is_contiguous())
    trace::record(trace::Event::Violation, trace::captureStack(), Operator,
                  trace::StridesCode,
                  c10::str(Operator, " asked ", Made.device(),
                           " for the sizes ", Made.sizes(),
                           " with the strides ", Made.strides(),
                           ", which are not contiguous"));
}

static void serve(const c10::OperatorHandle &Operator, c10::DispatchKeySet Keys,
                  torch::jit::Stack *Stack) {
  const c10::FunctionSchema &Schema = Operator.schema();
  const size_t Count = Schema.arguments().size();
  torch::jit::Stack Values = torch::jit::last(*Stack, Count).vec();
  HostCall Call;
  for (c10::IValue &Argument : Values)
    Call.lower(Argument);
  if (!Call.isForProbes()) {
    Operator.redispatchBoxed(
        Keys & c10::DispatchKeySet(c10::DispatchKeySet::FULL_AFTER, ProbeKey),
        Stack);
    return;
  }

  const BelowProbes Plain;
  if (std::optional<at::Tensor> Result =
          runKernel(Schema.operator_name(), torch::jit::last(*Stack, Count))) {
    Values = {std::move(*Result)};
  } else {
    Operator.callBoxed(&Values);
    Call.keepChanges();
    for (c10::IValue &Returned : Values)
      replaceTensors(Returned,
                     [&](const at::Tensor &Host) { return Call.raise(Host); });
  }
  if (!Values.empty())
    checkStrides(Schema.name(), Values.front());
  torch::jit::drop(*Stack, Count);
  Stack->insert(Stack->end(), Values.begin(), Values.end());
}

/// PyTorch wants to be able to switch to the device of any tensor.
template <size_t... Types>
static void provideGuard(c10::DeviceType Type,
                         std::index_sequence<Types...> /*All*/) {
  static const std::array<const c10::impl::DeviceGuardImplInterface *,
                          sizeof...(Types)>
      Guards{new c10::impl::NoOpDeviceGuardImpl<c10::DeviceType(Types)>...};
  const auto Index = static_cast<size_t>(Type);
  const c10::impl::DeviceGuardImplInterface *None = nullptr;
  c10::impl::device_guard_impl_registry[Index].compare_exchange_strong(
      None, Guards[Index]);
}

ProbeDevice::ProbeDevice(c10::DeviceType Type, Storage Holds, bool HasStrides)
    : Presented(Type, Type == c10::kCPU ? -1 : 0), Holds(Holds),
      HasStrides(HasStrides), Outer(std::exchange(Innermost, this)) {
  [[maybe_unused]] static const auto &Registration =
      (new torch::Library(torch::Library::IMPL, "_", ProbeKey, __FILE__,
                          __LINE__))
          ->fallback(torch::CppFunction::makeFromBoxedFunction<&serve>());
  provideGuard(Type, std::make_index_sequence<static_cast<size_t>(
                         c10::DeviceType::COMPILE_TIME_MAX_DEVICE_TYPES)>());
  c10::impl::tls_set_dispatch_key_included(ProbeKey, true);
}

ProbeDevice::~ProbeDevice() {
  Innermost = Outer;
  c10::impl::tls_set_dispatch_key_included(ProbeKey, Outer != nullptr);
}

const ProbeDevice *ProbeDevice::find(c10::DeviceType Type) {
  const ProbeDevice *Found = Innermost;
  while (Found && Found->Presented.type() != Type)
    Found = Found->Outer;
  return Found;
}

at::Tensor ProbeDevice::tensor(at::IntArrayRef Sizes, at::IntArrayRef Strides,
                               at::ScalarType Element) const {
  const BelowProbes Plain;
  const at::Tensor Host = Strides.empty()
                              ? at::empty(Sizes, Element)
                              : at::empty_strided(Sizes, Strides, Element);
  const auto Count =
      static_cast<int64_t>(Host.storage().nbytes() / Host.itemsize());
  Host.as_strided({Count}, {1}).copy_(at::arange(1, Count + 1));
  return makeProbe(Presented, Holds, upload(Host), Host);
}

} // namespace backend_tidy::shim
