// Asks AddressSanitizer about memory that only uninstrumented code will read.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#pragma GCC visibility push(default)
namespace backend_tidy::layer {

/// Whether the program runs under AddressSanitizer.
bool isSanitized();

/// Records a violation for each pointer to dead memory in the structures that
/// \p Command is given, and in those that they point to.
void checkArguments(std::string_view Command,
                    std::span<const uintptr_t> Arguments);

/// Likewise for an object of unknown layout, any word of which may be a
/// pointer. Messages call it \p Name.
void checkObject(std::string_view Name, const void *Object, size_t Bytes);

} // namespace backend_tidy::layer
#pragma GCC visibility pop
