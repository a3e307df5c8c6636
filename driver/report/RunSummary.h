// What a run says on standard error when it is done.
#pragma once

#include "driver/analysis/ProjectAnalysis.h"

namespace backend_tidy {

bool wantsColour(const llvm::raw_ostream &Out);

/// "Clean" must not mean that nothing was looked at. A path that the
/// configuration excludes is left out on purpose.
llvm::Error requireCoverage(const ProjectAnalysis &Whole,
                            const Configuration &Config,
                            llvm::ArrayRef<std::string> Paths);

/// Of many that are alike, it names a few and counts the rest.
void writeIncomplete(llvm::StringRef Level,
                     llvm::ArrayRef<Incomplete> Unchecked);

void writeSummary(const ProjectAnalysis &Whole, std::optional<size_t> Fixed);

} // namespace backend_tidy
