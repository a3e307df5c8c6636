#include "driver/parse/SpareHeaders.h"

#include "driver/support/Installation.h"
#include "driver/support/Paths.h"

#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;

namespace backend_tidy {

void addSpareHeaders(CompilerInvocation &Invocation,
                     llvm::vfs::FileSystem &Disk) {
  using Entry = HeaderSearchOptions::Entry;
  std::vector<Entry> &Path = Invocation.getHeaderSearchOpts().UserEntries;
  const auto SpareFor = [&](StringRef Library, StringRef Header) {
    std::string Folder = spareHeaders(Library);
    if (!Folder.empty() && llvm::any_of(Path, [&](const Entry &One) {
          return Disk.exists(joinPath(One.Path, Header));
        }))
      Folder.clear();
    return Folder;
  };
  const auto Add = [&](auto Before, const std::string &Folder,
                       frontend::IncludeDirGroup Group) {
    Path.emplace(Before, Folder, Group, /*IsFramework=*/false,
                 /*IgnoreSysRoot=*/true);
  };
  // These include the C library's headers as the next of their name.
  if (const std::string Folder = SpareFor("c++", "cstdlib");
      !Folder.empty() && Invocation.getLangOpts().CPlusPlus)
    for (const char *Part : {"", "/x86_64-conda-linux-gnu", "/backward"})
      Add(std::ranges::find(Path, clangResourceFolder() + "/include",
                            &Entry::Path),
          Folder + Part, frontend::System);
  if (const std::string Folder = SpareFor("libc", "dirent.h"); !Folder.empty())
    Add(Path.end(), Folder, frontend::ExternCSystem);
  if (const std::string Folder = SpareFor("vulkan", "vulkan/vulkan_core.h");
      !Folder.empty())
    Add(Path.end(), Folder, frontend::After);
}

} // namespace backend_tidy
