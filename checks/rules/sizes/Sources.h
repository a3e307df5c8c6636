// Tells which numbers are sizes from outside, beyond those that models mark.
#pragma once

#include "checks/rules/QueryContext.h"

namespace backend_tidy {

/// Whether \p Place is a size that callers outside the project pass in, or one
/// that the configuration makes a source.
bool isSizeSource(const QueryContext &Context, flow::Term Place);

/// `Class::field`, if \p Place is a field of a class that keeps invariants.
std::string fieldNameOf(const flow::Terms &T, flow::Term Place);

} // namespace backend_tidy
