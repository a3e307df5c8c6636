// Splits a graph of functions into those that call each other.
#pragma once

#include "checks/ir/Program.h"

namespace backend_tidy::flow {

using Component = std::vector<const Function *>;

/// The strongly connected components that \p Starts lead to, each after all
/// those that it leads to. Their members are in the program's order.
std::vector<Component> componentsOf(
    const Program &Code, llvm::ArrayRef<const Function *> Starts,
    llvm::function_ref<llvm::ArrayRef<const Function *>(const Function &)>
        Successors);

} // namespace backend_tidy::flow
