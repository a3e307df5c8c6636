// Drops the origins whose fault the project's own Python rules out.
#pragma once

#include "checks/rules/Finding.h"
#include "driver/facts/FactCache.h"

namespace backend_tidy {

/// Those are kernels that each Python wrapper hands a dense tensor, or calls
/// with the device set. Returns a note at each finding that has lost one.
std::vector<Note> dropWrappedOrigins(std::vector<Finding> &Findings,
                                     const Configuration &Config,
                                     FactCache &Kept);

} // namespace backend_tidy
