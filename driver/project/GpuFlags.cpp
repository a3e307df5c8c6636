#include "driver/project/GpuFlags.h"

#include "driver/support/Installation.h"
#include "driver/support/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace backend_tidy {

/// The values of \p Option, whether they are joined to it or follow it.
static std::vector<StringRef> valuesOf(ArrayRef<std::string> Command,
                                       StringRef Option) {
  std::vector<StringRef> Values;
  for (size_t At = 1; At < Command.size(); ++At)
    if (StringRef Value = Command[At]; Value.consume_front(Option))
      Values.push_back(Value.empty() && At + 1 < Command.size()
                           ? StringRef(Command[++At])
                           : Value);
  return Values;
}

GpuLanguage languageOf(const SourceFile &File) {
  const std::vector<StringRef> Given = valuesOf(File.Command, "-x");
  const StringRef Name = Given.empty()
                             ? sys::path::extension(File.Path).drop_front()
                             : Given.back();
  if (Name == "cu" || Name == "cuda")
    return GpuLanguage::Cuda;
  return Name == "hip" ? GpuLanguage::Hip : GpuLanguage::None;
}

bool hasSdk(const SourceFile &File, GpuLanguage Language) {
  const bool IsCuda = Language == GpuLanguage::Cuda;
  std::vector<std::string> Folders;
  for (const StringRef Given :
       valuesOf(File.Command, IsCuda ? "--cuda-path=" : "--rocm-path="))
    Folders = {canonicalPath(Given, File.Directory)};
  if (Folders.empty()) {
    Folders.emplace_back(IsCuda ? "/usr/local/cuda" : "/opt/rocm");
    if (const ErrorOr<std::string> Tool =
            sys::findProgramByName(IsCuda ? "ptxas" : "hipcc"))
      Folders.push_back(canonicalPath("../..", canonicalPath(*Tool)));
  }
  return any_of(Folders, [&](const std::string &Folder) {
    return sys::fs::exists(Folder + (IsCuda ? "/include/cuda_runtime.h"
                                            : "/include/hip/hip_runtime.h"));
  });
}

std::string standInFolder() {
  return installedPath("share/backend-tidy/gpu-headers");
}

static void addFlags(SourceFile &File,
                     std::initializer_list<std::string> Flags) {
  File.Command.insert(File.Command.begin() + 1, Flags);
}

bool addGpuFlags(SourceFile &File, GpuLanguage Language) {
  addFlags(File, {"--cuda-host-only", "-nogpulib"});
  if (hasSdk(File, Language))
    return false;
  // They come first, as a part of an SDK may be in sight and would not fit.
  addFlags(File, {"-nogpuinc", "-isystem" + standInFolder(), "-include",
                  Language == GpuLanguage::Cuda ? "cuda_runtime.h"
                                                : "hip/hip_runtime.h"});
  return true;
}

void offerStandInHeaders(SourceFile &File) {
  addFlags(File, {"-idirafter" + standInFolder()});
}

} // namespace backend_tidy
