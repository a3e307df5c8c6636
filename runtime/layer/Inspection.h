// Holds a call's argument against the table of sinks, and records the call.
#pragma once

#include <string_view>

#pragma GCC visibility push(default)
namespace backend_tidy::layer {

/// \p Value is a structure of the type \p Type. Returns whether it is valid.
bool inspect(std::string_view Function, std::string_view Type,
             const void *Value);

bool refusesInvalidCalls();

} // namespace backend_tidy::layer
#pragma GCC visibility pop
