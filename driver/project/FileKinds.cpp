#include "driver/project/FileKinds.h"

#include "driver/support/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace backend_tidy {

static bool endsInOneOf(StringRef Path, ArrayRef<StringRef> Extensions) {
  return is_contained(Extensions, sys::path::extension(Path).lower());
}

bool isSource(StringRef Path) {
  return endsInOneOf(Path, {".c", ".cc", ".cpp", ".cxx", ".c++"});
}

bool isGpuSource(StringRef Path) { return endsInOneOf(Path, {".cu", ".hip"}); }

bool isDialect(StringRef Path) {
  return isGpuSource(Path) || endsInOneOf(Path, {".m", ".mm"});
}

bool isHeader(StringRef Path) {
  return endsInOneOf(Path, {".h", ".hh", ".hpp", ".hxx", ".h++"});
}

bool isPython(StringRef Path) { return endsInOneOf(Path, {".py"}); }

bool isShader(StringRef Path) { return endsInOneOf(Path, {".comp"}); }

bool isSpirv(StringRef Path) { return endsInOneOf(Path, {".spv"}); }

bool isBuildInput(StringRef Path) {
  return isCode(Path) ||
         endsInOneOf(Path, {".cmake", ".cuh", ".def", ".glsl", ".in", ".inc",
                            ".inl", ".ipp", ".rsp", ".tcc"}) ||
         is_contained({".backend-tidy.yaml", ".backend-tidy.yml",
                       "CMakeLists.txt", "Makefile", "compile_commands.json",
                       "compile_flags.txt", "meson.build"},
                      sys::path::filename(Path));
}

bool isForeignFolder(StringRef Path) {
  const StringRef Name = sys::path::filename(Path);
  return Name.starts_with(".") || Name == "site-packages" ||
         any_of(ArrayRef<StringRef>{"CMakeCache.txt", "pyvenv.cfg",
                                    "conda-meta", ReproducerMarker},
                [&](StringRef Marker) {
                  return sys::fs::exists(joinPath(Path, Marker));
                });
}

void forEachFileIn(StringRef Path,
                   function_ref<void(const std::string &)> Visit) {
  if (!sys::fs::is_directory(Path))
    return Visit(Path.str());
  std::error_code Ignored;
  for (sys::fs::recursive_directory_iterator
           It(Path, Ignored, /*follow_symlinks=*/false),
       End;
       It != End; It.increment(Ignored))
    if (It->type() == sys::fs::file_type::regular_file
            ? sys::path::filename(It->path()).starts_with(".")
            : isForeignFolder(It->path()))
      It.no_push();
    else
      Visit(It->path());
}

} // namespace backend_tidy
