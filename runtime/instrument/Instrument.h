// Rewrites a compute shader so that it records its barriers, its uses of shared
// memory, and each index that is out of range.
#pragma once

#include "checks/spirv/Module.h"
#include "runtime/instrument/Log.h"

namespace backend_tidy::instrument {

struct Instrumented {
  std::vector<uint32_t> Code;
  std::vector<Site> Sites;
};

/// The log is a storage buffer at \p Set and \p Binding. Out of range, a read
/// gets the first element and a write is left out. It throws a std::exception
/// for a module that it cannot rewrite.
Instrumented instrument(const spirv::Module &Of, uint32_t Set,
                        uint32_t Binding);

} // namespace backend_tidy::instrument
