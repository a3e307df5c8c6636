// What Khronos's registry says of Vulkan's commands and structures.
#pragma once

#include "checks/models/Settings.h"

namespace backend_tidy::model {

std::vector<Command> registryCommands();

struct StructureTag {
  llvm::StringRef Name;
  int64_t Value;
};
/// Only for a structure that a command takes directly.
std::optional<StructureTag> tagOf(llvm::StringRef Structure);

/// The field of \p Structure that counts the elements behind \p Pointer. Empty
/// unless a rule reads one of the two.
llvm::StringRef countOf(llvm::StringRef Structure, llvm::StringRef Pointer);

} // namespace backend_tidy::model
