#include "checks/models/Torch.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::model {

std::optional<int64_t> TorchFacts::valueOf(const TensorKind &Kind) const {
  const char *Enum =
      Kind.Axis == TensorKind::Device ? "DeviceType::" : "Layout::";
  const auto Found = Enumerators.find(Enum + Kind.Name);
  if (Kind.Axis == TensorKind::Wrapper || Found == Enumerators.end())
    return std::nullopt;
  return Found->second;
}

void TorchFacts::settleKernels() {
  sort(Kernels);
  Kernels.erase(unique(Kernels), Kernels.end());
  // One file may have seen the block that another knows nothing of.
  std::vector<Kernel> Settled;
  copy_if(Kernels, std::back_inserter(Settled), [&](const Kernel &K) {
    return !K.DispatchKey.empty() ||
           none_of(registrations(K.Id), [&](const Kernel &Other) {
             return &Other != &K &&
                    StringRef(Other.Operator).ends_with(K.Operator);
           });
  });
  Kernels = std::move(Settled);
}

ArrayRef<Kernel> TorchFacts::registrations(flow::FunctionId Id) const {
  const auto Found = std::ranges::equal_range(Kernels, Id, {}, &Kernel::Id);
  return {std::to_address(Found.begin()), Found.size()};
}

const TensorKind *TorchFacts::deviceOfKernel(flow::FunctionId Id,
                                             const Settings &Configured) const {
  for (const Kernel &Registered : registrations(Id))
    for (const TensorKind &Kind : Configured.Kinds)
      if (Kind.Axis == TensorKind::Device &&
          matchesAny(Kind.DispatchKeys, Registered.DispatchKey))
        return &Kind;
  return nullptr;
}

} // namespace backend_tidy::model
