// The file of accepted origins: one line each, so that git can merge it.
#pragma once

#include "driver/gate/BaselineKey.h"

#include "llvm/Support/Error.h"

namespace backend_tidy {

/// With \p SkipsConflicts, both sides of a merge conflict count.
llvm::Expected<std::vector<BaselineKey>>
parseBaseline(const std::string &Path, llvm::StringRef Text,
              bool SkipsConflicts = false);
std::string formatBaseline(llvm::ArrayRef<BaselineKey> Accepted);

} // namespace backend_tidy
