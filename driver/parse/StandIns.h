// Declares a stand-in for each name that Clang finds undeclared, so that the
// error stays within the expressions that use it.
//
// Left alone, Clang drops a statement that names an unknown namespace, and
// gives up on a function or class with an unknown type in it.
#pragma once

#include "checks/frontend/Lowering.h"

namespace clang {
class Sema;
} // namespace clang

namespace backend_tidy {

/// \p Lacking gets the first use of a library that the rules rely on, such as
/// libtorch, whose own headers are not there.
void addStandIns(clang::Sema &Actions, const flow::LibraryInfo &Words,
                 clang::SourceLocation &Lacking);

} // namespace backend_tidy
