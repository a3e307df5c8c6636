// `explain FILE:LINE`: what the rules make of the calls on one line.
#pragma once

#include "driver/analysis/ProjectAnalysis.h"

namespace backend_tidy {

/// \p Whole must have been surveyed for \p Asked.
void explainLine(llvm::raw_ostream &Out, const Location &Asked,
                 const ProjectAnalysis &Whole, const Configuration &Config,
                 SourceText &Text);

} // namespace backend_tidy
