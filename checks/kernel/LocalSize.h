// Decides a workgroup's size, which the host often leaves to the pipeline.
#pragma once

#include "checks/kernel/Program.h"

namespace backend_tidy::kernel {

/// Sets the local size, and adds the constants that go with it to those that \p
/// Into has. With \p AsLine, it assumes only one axis.
void chooseLocalSize(const spirv::Module &Of, Program &Into, bool AsLine);

} // namespace backend_tidy::kernel
