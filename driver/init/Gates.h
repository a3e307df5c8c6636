// Offers the gate for each CI system that a project uses.
#pragma once

#include "driver/config/Configuration.h"

namespace backend_tidy::init {

/// Names the systems, and the command that sets them up.
void offerGates(const Configuration &Config);
/// Writes the files that are ours alone, and prints what to add to the user's.
llvm::Error writeGates(const Configuration &Config, bool HasDatabase);

} // namespace backend_tidy::init
