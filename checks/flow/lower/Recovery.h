// Finds what Clang's error recovery may have dropped from the AST.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace clang {
class ASTContext;
class Decl;
class FunctionDecl;
} // namespace clang

namespace backend_tidy::flow {

/// Whether a definition is damaged or has lost a statement, which would look
/// like a missing guard or an unset field.
bool holdsError(const clang::Decl &Defined);

/// The identifiers in \p Broken, and in the main file outside \p Sound.
std::vector<std::string>
unparsedNames(const clang::ASTContext &AST,
              llvm::ArrayRef<const clang::FunctionDecl *> Sound,
              llvm::ArrayRef<const clang::FunctionDecl *> Broken);

} // namespace backend_tidy::flow
