// Finds what silences nothing any more: baseline entries and comments.
#pragma once

#include "driver/analysis/ProjectAnalysis.h"
#include "driver/gate/BaselineKey.h"

namespace backend_tidy {

/// Only those of enabled rules. \p Whole must have missed no code.
std::vector<Finding> findStale(const ProjectAnalysis &Whole,
                               llvm::ArrayRef<BaselineKey> Unused,
                               const Configuration &Config, SourceText &Text);

} // namespace backend_tidy
