#include "driver/verify/Stubs.h"

#include "driver/parse/Scanner.h"
#include "driver/support/Files.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace backend_tidy::verify {

Error writeStubs(StringRef Folder, ArrayRef<ParsedUnit> Including,
                 const Configuration &Config) {
  std::map<std::string, Scanner> Scanners;
  std::set<std::string> Names;
  for (const ParsedUnit &One : Including)
    if (const std::string &Directory = One.File.Directory; !One.HasErrors)
      Names.merge(Scanners.try_emplace(Directory, Config, Directory)
                      .first->second.missingHeaders(One.File));
  for (const std::string &Name : Names) {
    const std::string Path = canonicalPath(Name, Folder);
    if (!isInside(Path, Folder) || sys::fs::exists(Path))
      continue;
    if (const std::error_code Failed =
            sys::fs::create_directories(sys::path::parent_path(Path)))
      return createFileError(Path, Failed);
    if (Error Failed = writeFile(Path, ""))
      return createFileError(Path, std::move(Failed));
  }
  return Error::success();
}

} // namespace backend_tidy::verify
