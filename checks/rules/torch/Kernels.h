// What the rules about a kernel's arguments know of kernels.
#pragma once

#include "checks/rules/FlowRuleContext.h"

namespace backend_tidy {

/// The functions that call a tensor's method or an operator, and all that they
/// run on the host.
llvm::DenseSet<const flow::Function *>
tensorCode(const FlowRuleContext &Context);

/// Whether Python can call \p F, through the dispatcher or directly.
inline bool isKernel(const ProgramContext &Context, const flow::Function &F) {
  return !Context.Torch.entriesOf(F.Interface->Id).empty();
}

/// The position that a schema, or a call from Python, gives parameter \p Index.
unsigned positionInSchema(const flow::Signature &Kernel, unsigned Index);

/// Whether the schemas of \p F let it write its parameter \p Index; nothing if
/// none is in sight.
std::optional<bool> mayWrite(const ProgramContext &Context,
                             const flow::Function &F, unsigned Index);

/// Tells \p Planned what Python calls \p F, if that is a kernel.
void nameOperators(const ProgramContext &Context, const flow::Function &F,
                   Trigger &Planned);

/// Gives each tensor of the first call the type of elements that the code asks
/// of it.
void planElements(const ProgramContext &Context, const flow::Function &F,
                  Trigger &Planned);

} // namespace backend_tidy
