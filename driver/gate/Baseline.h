// The file of accepted origins: one line each, so that git can merge it.
#pragma once

#include "driver/gate/Mark.h"

#include "llvm/Support/Error.h"

namespace backend_tidy {

/// With \p SkipsConflicts, both sides of a merge conflict count.
llvm::Expected<std::vector<Mark>> parseBaseline(const std::string &Path,
                                                llvm::StringRef Text,
                                                bool SkipsConflicts = false);
std::string formatBaseline(llvm::ArrayRef<Mark> Accepted);

} // namespace backend_tidy
