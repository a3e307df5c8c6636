// Finds the input that makes a function under `sources` give 0. The search does
// not look into such a function, but a witness must.
#pragma once

#include "checks/engine/SymbolicExecutor.h"

namespace backend_tidy::model {

/// The number behind the arguments of \p Applied, a call of a source, whose
/// zero makes the result 0. Null if no single one does.
flow::Term inputThatEmpties(flow::AnalysisContext &Ctx, flow::Term Applied);

} // namespace backend_tidy::model
