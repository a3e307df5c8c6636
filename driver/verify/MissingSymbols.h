// Defines the symbols that neither the project nor a library does.
#pragma once

#include "driver/verify/Units.h"

#include <set>

namespace backend_tidy::verify {

/// C++ source in which each of \p Symbols is zeroed data, or a function that
/// records its call and gives a harmless result.
std::string writeStandIns(const Units &Project,
                          const std::set<std::string> &Symbols);

} // namespace backend_tidy::verify
