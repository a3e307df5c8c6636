#include "driver/project/Torch.h"

#include "driver/support/Files.h"
#include "driver/support/Installation.h"
#include "driver/support/Paths.h"
#include "driver/support/Process.h"
#include "driver/support/Scratch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace backend_tidy {
namespace {

struct PythonEnvironment {
  std::string Prefix, Headers;
  Words PackageFolders;
};

} // namespace

/// Without `site`, the interpreter runs none of the `.pth` files through which
/// a project that is installed for development may have its code run. It is
/// then left to us to follow a virtual environment.
constexpr const char *DescribeEnvironment = R"(
import os, site, sys, sysconfig
home = os.path.dirname(os.path.dirname(sys.executable))
prefixes = [home] * os.path.exists(home + "/pyvenv.cfg") + [sys.base_prefix]
folders = [site.getsitepackages([prefix]) for prefix in prefixes]
folders.insert(-1, [site.getusersitepackages()])
if len(prefixes) > 1:
    folders[0].append("%s/lib/python%d.%d/site-packages" % (home, *sys.version_info[:2]))
print(sys.base_prefix, sysconfig.get_config_var("INCLUDEPY"), *sum(folders, []), sep="\n")
)";

/// That of the `python3` on the PATH; empty if there is none.
static PythonEnvironment askPython() {
  const ErrorOr<std::string> Python = sys::findProgramByName("python3");
  const auto Folders = expectedToOptional(Scratch::create());
  if (!Python || !Folders)
    return {};
  const std::string Answer = (*Folders)->folder() + "/answer";
  if (!run({.Arguments = {*Python, "-I", "-S", "-B", "-c", DescribeEnvironment},
            .OutputFile = "/dev/null",
            .ResultFile = Answer})
           .Succeeded)
    return {};
  const std::string Text = readFile(Answer).value_or("");
  const auto [Prefix, Rest] = StringRef(Text).rtrim('\n').split('\n');
  const auto [Headers, Packages] = Rest.split('\n');
  const auto Lines = split(Packages, '\n');
  return {Prefix.str(), Headers.str(), {Lines.begin(), Lines.end()}};
}

/// The first of \p Folders that holds \p Header; else empty.
static std::string holderOf(StringRef Header, ArrayRef<std::string> Folders) {
  for (const std::string &Folder : Folders)
    if (!Folder.empty() && sys::fs::exists(joinPath(Folder, Header)))
      return canonicalPath(Folder);
  return "";
}

/// Where a library's headers may be: in a Python package, or under a prefix.
static Words placesOf(StringRef Package, const PythonEnvironment &Python) {
  Words PackageFolders = Python.PackageFolders;
  // The wheel, run from an environment that is not active.
  if (StringRef(installedPath()).ends_with("-packages/backend_tidy"))
    PackageFolders.push_back(installedPath(".."));
  Words Places;
  for (const std::string &Folder : PackageFolders)
    Places.push_back(joinPath(Folder, Package) + "/include");
  for (const std::string &Prefix :
       {Python.Prefix, sys::Process::GetEnv("CONDA_PREFIX").value_or(""),
        llvmPath(), std::string("/usr/local"), std::string("/usr")})
    if (!Prefix.empty())
      Places.push_back(joinPath(Prefix, "include"));
  return Places;
}

/// The group of \p Pattern in the file at \p Path; else empty.
static std::string search(const Twine &Path, StringRef Pattern) {
  const std::string Text = readFile(Path).value_or("");
  SmallVector<StringRef> Groups;
  return Regex(Pattern).match(Text, &Groups) ? Groups[1].str() : "";
}

static void readBuildSettings(TorchInstallation &Torch) {
  for (const char *Folder :
       {"/torch/headeronly", "/torch/csrc/api/include/torch"})
    if (Torch.Version.empty())
      Torch.Version = search(Torch.Headers + Folder + "/version.h",
                             R"re(define TORCH_VERSION [^"]*"([^"]*)")re");
  const std::string Settings =
      Torch.Headers + "/../share/cmake/Torch/TorchConfig.cmake";
  if (unsigned Year = 0;
      to_integer(search(Settings, "CXX_STANDARD ([0-9]+)"), Year))
    Torch.Standard = std::max(Torch.Standard, Year);
  if (std::string Abi = search(Settings, "(-D_GLIBCXX_USE_CXX11_ABI=[01])");
      !Abi.empty())
    Torch.Defines.push_back(std::move(Abi));
}

Expected<TorchInstallation> findTorch(StringRef Setting, StringRef Root) {
  const PythonEnvironment Python = askPython();
  const bool IsNamed = !Setting.equals_insensitive(InstalledTorch);
  const std::string Named = canonicalPath(Setting, Root);
  TorchInstallation Torch;
  Torch.Headers =
      holderOf("ATen/ATen.h", IsNamed ? Words{joinPath(Named, "include"), Named}
                                      : placesOf("torch", Python));
  if (Torch.Headers.empty())
    return createStringError(
        IsNamed
            ? "'compile: torch' names '" + Named +
                  "', which has no include/ATen/ATen.h; name a libtorch, or "
                  "write 'installed'"
            : "PyTorch's headers are neither in the environment of python3 "
              "nor in the system; run 'pip install torch', activate the "
              "environment that has it, or name a libtorch under 'compile: "
              "torch'");
  readBuildSettings(Torch);
  if (!IsNamed && Torch.Headers == canonicalPath("include", Python.Prefix))
    Torch.MoreHeaders = holderOf("libshm.h", placesOf("torch", Python));
  Torch.PythonHeaders =
      holderOf("Python.h", {Python.Headers, spareHeaders("python")});
  Words Places = placesOf("pybind11", Python);
  Places.insert(Places.begin(), Torch.Headers);
  Torch.PybindHeaders = holderOf("pybind11/pybind11.h", Places);
  return Torch;
}

Words TorchInstallation::flags() const {
  Words Flags = Defines;
  for (const std::string &Folder :
       {Headers, Headers + "/torch/csrc/api/include", MoreHeaders,
        PythonHeaders, PybindHeaders})
    // The C++ library's headers must come before the system's folder.
    if (!is_contained({"", "/usr/include"}, Folder) &&
        !is_contained(Flags, "-isystem" + Folder))
      Flags.push_back("-isystem" + Folder);
  return Flags;
}

} // namespace backend_tidy
