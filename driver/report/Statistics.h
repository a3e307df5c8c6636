// `--statistics`: where the search has spent its work.
#pragma once

#include "checks/runner/SearchOptions.h"

namespace backend_tidy {

/// Sums \p Costs by the reason for which queries ended, and by function.
void writeStatistics(llvm::raw_ostream &Out, llvm::ArrayRef<QueryCost> Costs);

} // namespace backend_tidy
