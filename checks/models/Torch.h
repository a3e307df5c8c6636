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

  auto operator<=>(const Kernel &) const = default;
};

struct TorchFacts {
  std::vector<Kernel> Kernels;
  /// Such as `DeviceType::IPU`. The values differ between releases.
  std::map<std::string, int64_t> Enumerators;

  /// Sorts the kernels, and drops repeats.
  void settleKernels();
  /// The value of a device or layout, if the project's PyTorch has it.
  [[nodiscard]] std::optional<int64_t> valueOf(const TensorKind &Kind) const;
  /// These need Kernels settled.
  /// @{
  [[nodiscard]] llvm::ArrayRef<Kernel> registrations(flow::FunctionId Id) const;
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
