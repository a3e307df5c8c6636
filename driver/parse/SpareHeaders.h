// Lets a machine without a compiler or Vulkan's SDK parse with the headers that
// a package brings.
#pragma once

namespace clang {
class CompilerInvocation;
} // namespace clang
namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace backend_tidy {

/// Adds each library that no folder on the search path holds.
void addSpareHeaders(clang::CompilerInvocation &Invocation,
                     llvm::vfs::FileSystem &Disk);

} // namespace backend_tidy
