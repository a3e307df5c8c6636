// Decides a workgroup's size, which the host often leaves to the pipeline.
#pragma once

#include "checks/kernel/Program.h"

namespace backend_tidy::kernel {

/// What is assumed for a workgroup of one axis, and for each of several.
inline constexpr uint32_t LineLength = 64;
inline constexpr uint32_t SideLength = 4;

/// Sets the local size, and adds the constants that go with it to those that \p
/// Into has. With a \p Line, it assumes only one axis, of that length.
void chooseLocalSize(const spirv::Module &Of, Program &Into,
                     std::optional<uint32_t> Line);

} // namespace backend_tidy::kernel
