// Words the error for a name that is not one of the valid ones.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace backend_tidy {

/// "unknown key 'x'; did you mean 'y'?", or with the whole list if none is
/// near.
std::string unknownName(llvm::StringRef What, llvm::StringRef Given,
                        llvm::ArrayRef<llvm::StringRef> Valid);

} // namespace backend_tidy
