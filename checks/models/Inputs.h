// Puts the values that trigger a fault in the words of the user's code.
#pragma once

#include "checks/engine/SymbolicExecutor.h"
#include "checks/symbolic/Evaluation.h"

namespace backend_tidy::model {

/// An expression for \p Place, such as `self.size(2)`; empty if there is none.
std::string spell(flow::AnalysisContext &Ctx, flow::Term Place,
                  const flow::Assignment &Values);

/// The values of \p Causes, and of \p Start's own parameters that matter, such
/// as `sizes = {2, 1, 0}`.
std::string describeInput(flow::AnalysisContext &Ctx,
                          const flow::Function &Start,
                          llvm::ArrayRef<flow::Term> Causes,
                          const flow::Assignment &Values);

} // namespace backend_tidy::model
