// What the PyTorch headers and registrations of a project say.
#pragma once

#include "checks/ir/Function.h"
#include "checks/models/Settings.h"

#include <map>

namespace backend_tidy::flow {
class Lowering;
} // namespace backend_tidy::flow
namespace clang {
class ASTContext;
class CXXRecordDecl;
} // namespace clang

namespace backend_tidy::model {

struct Kernel {
  flow::FunctionId Id;
  std::string Operator;    ///< Such as `aten::empty.memory_format`.
  std::string DispatchKey; ///< Empty if there is none, or it is not known.

  /// A bit for each argument that the operator's schema lets it write. Unset
  /// while no schema is in sight.
  std::optional<uint64_t> Mutable = {};
  /// PyTorch generates its registration, with a wrapper that sets the device.
  bool IsGenerated = false;

  auto operator<=>(const Kernel &) const = default;
};

/// As Kernel::Mutable. Nothing unless \p Schema is whole.
std::optional<uint64_t> mutableArgumentsOf(llvm::StringRef Schema);

struct TorchFacts {
  std::vector<Kernel> Kernels;
  /// The functions that Python calls with no dispatcher between, each under its
  /// name there.
  std::vector<Kernel> Bindings;
  /// For each operator, what Kernel::Mutable will be.
  std::map<std::string, uint64_t> Schemas;
  /// Such as `DeviceType::IPU`. The values differ between releases.
  std::map<std::string, int64_t> Enumerators;

  void add(const TorchFacts &Other);
  /// Sorts the kernels, drops repeats, and gives them their schemas.
  void settleKernels();
  /// The value of a device or layout, if the project's PyTorch has it.
  [[nodiscard]] std::optional<int64_t> valueOf(const TensorKind &Kind) const;
  /// These need Kernels settled.
  /// @{
  [[nodiscard]] llvm::ArrayRef<Kernel> registrations(flow::FunctionId Id) const;
  /// Those and the bindings.
  [[nodiscard]] llvm::SmallVector<const Kernel *, 1>
  entriesOf(flow::FunctionId Id) const;
  /// The first device that the function is a kernel for, or null.
  [[nodiscard]] const TensorKind *
  deviceOfKernel(flow::FunctionId Id, const Settings &Configured) const;
  /// @}
};

/// PyTorch generates the class `KEYNativeFunctions` for a backend, and
/// registers each of its methods for that dispatch key.
inline constexpr llvm::StringLiteral KernelClassSuffix = "NativeFunctions";
Kernel generatedKernel(flow::FunctionId Id, llvm::StringRef Class,
                       llvm::StringRef Method);

/// The project's subclasses of TensorImpl, those in a precompiled header too.
std::vector<const clang::CXXRecordDecl *>
tensorImplsIn(clang::ASTContext &AST, flow::Lowering &Lowered);

TorchFacts readTorchFacts(clang::ASTContext &AST, flow::Lowering &Lowered);

} // namespace backend_tidy::model
