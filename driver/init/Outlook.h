// Tells how much of a project can be checked, and what would raise that.
#pragma once

#include "driver/analysis/ProjectAnalysis.h"
#include "driver/init/MissingHeaders.h"

namespace backend_tidy::init {

/// \p Missing is by patterns.
void writeOutlook(llvm::raw_ostream &Out, const ProjectAnalysis &Whole,
                  Layout &Project, const MissingHeaders &Missing,
                  llvm::ArrayRef<SourceFile> Files);

} // namespace backend_tidy::init
