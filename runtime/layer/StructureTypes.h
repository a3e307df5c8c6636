// Holds the sType of each structure that a command is given against its type.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#pragma GCC visibility push(default)
namespace backend_tidy::layer {

/// Only in a witness does the layer see every command of a device.
void watchStructureTypes();

/// If they are watched, records a violation for each wrong sType that can be
/// reached from the arguments. Returns whether there is none.
bool checkStructureTypes(std::string_view Command,
                         std::span<const uintptr_t> Arguments);

} // namespace backend_tidy::layer
#pragma GCC visibility pop
