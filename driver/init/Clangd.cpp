#include "driver/init/Clangd.h"

#include "driver/init/NewFile.h"
#include "driver/init/SettingsText.h"
#include "driver/project/GpuFlags.h"
#include "driver/support/Files.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace backend_tidy::init {

Error setUpClangd(StringRef Root, StringRef Database,
                  ArrayRef<std::string> Flags, bool LacksCuda) {
  std::string Text =
      "# For backend-tidy-clangd. Other builds of clangd lack these checks.\n"
      "Diagnostics:\n"
      "  ClangTidy:\n"
      "    Add: [torch-*, vulkan-*]\n"
      "    FastCheckFilter: Loose\n";
  const std::string Path = joinPath(Root, ".clangd");
  // An earlier `init` had no flags to write.
  const bool IsBare = readFile(Path) == Text;
  if (!Database.empty())
    Text += "CompileFlags:\n  CompilationDatabase: " +
            scalar(relativePath(sys::path::parent_path(Database), Root)) + "\n";
  else if (!Flags.empty())
    Text += "# These paths are this machine's, so do not commit them.\n"
            "CompileFlags:\n  Add:\n";
  for (const std::string &Flag : Flags)
    Text += "    - " + scalar(Flag) + "\n";
  if (LacksCuda)
    Text += "---\n# Stand-ins for the CUDA SDK.\nIf: {PathMatch: '.*\\.cuh?'}\n"
            "CompileFlags:\n  Add: [-xcuda, --cuda-host-only, -nogpuinc, "
            "-nogpulib, " +
            scalar("-isystem" + standInFolder()) +
            ", -include, cuda_runtime.h]\n";
  if (IsBare && (!Database.empty() || !Flags.empty()))
    return writeOwnFile(Path, Text);
  Expected<bool> Written = writeIfAbsent(Path, Text);
  if (Written && !*Written &&
      !StringRef(readFile(Path).value_or("")).contains("vulkan-*"))
    outs() << "For findings in the editor, add this to its end:\n\n---\n"
           << Text << '\n';
  return Written.takeError();
}

} // namespace backend_tidy::init
