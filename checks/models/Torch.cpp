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

std::optional<uint64_t> mutableArgumentsOf(StringRef Schema) {
  uint64_t Mutable = 0;
  uint64_t Bit = 1;
  unsigned Depth = 0;
  char Last = 0;
  for (const char Next : Schema.drop_until([](char C) { return C == '('; })) {
    if (Next == '(' || Next == '[')
      ++Depth;
    else if ((Next == ')' || Next == ']') && --Depth == 0)
      return Mutable;
    else if (Next == '!')
      Mutable |= Bit;
    else if (Next == ',' && Depth == 1 && Last != '*') // That is no argument.
      Bit <<= 1;
    Last = Next == ' ' ? Last : Next;
  }
  return std::nullopt;
}

void TorchFacts::add(const TorchFacts &Other) {
  append_range(Kernels, Other.Kernels);
  append_range(Bindings, Other.Bindings);
  Enumerators.insert(Other.Enumerators.begin(), Other.Enumerators.end());
  for (const auto &[Operator, Mutable] : Other.Schemas)
    Schemas[Operator] |= Mutable;
}

void TorchFacts::settleKernels() {
  sort(Bindings);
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
  for (Kernel &One : Kernels)
    // A helper that registers for a block elsewhere knows no namespace.
    for (const StringRef Name :
         {StringRef(One.Operator).split("::").second, StringRef(One.Operator)})
      if (const auto Found = Schemas.find(Name.str()); Found != Schemas.end())
        One.Mutable = Found->second;
}

SmallVector<const Kernel *, 1>
TorchFacts::entriesOf(flow::FunctionId Id) const {
  auto All = to_vector<1>(make_pointer_range(registrations(Id)));
  for (const Kernel &One :
       std::ranges::equal_range(Bindings, Id, {}, &Kernel::Id))
    All.push_back(&One);
  return All;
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
