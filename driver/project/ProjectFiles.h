// Tells the project's headers from its libraries', as Clang finds them.
#pragma once

#include "checks/frontend/Sources.h"
#include "driver/config/Configuration.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"

namespace backend_tidy {

/// A header is a system's by the folder that it is found in. Clang would also
/// count whatever a system header includes, which depends on the order.
inline flow::Sources::FileTest projectTest(const Configuration &Config,
                                           const clang::Preprocessor &Lexer) {
  return [&](clang::FileEntryRef File) {
    return !isSystem(Lexer.getHeaderSearchInfo().getFileDirFlavor(File)) &&
           Config.isProjectFile(Lexer.getFileManager().getCanonicalName(File));
  };
}

} // namespace backend_tidy
