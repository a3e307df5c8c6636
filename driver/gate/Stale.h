// Finds what silences nothing any more: baseline entries and comments.
#pragma once

#include "driver/Survey.h"
#include "driver/gate/Mark.h"

namespace backend_tidy {

/// Only those of enabled rules. \p Whole must have missed no code.
std::vector<Finding> findStale(const Survey &Whole, llvm::ArrayRef<Mark> Unused,
                               const Configuration &Config, SourceText &Text);

} // namespace backend_tidy
