#include "driver/init/Layout.h"

#include "driver/project/FileKinds.h"
#include "driver/support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace backend_tidy::init {

constexpr const char *Foreign = "Other projects' code";
constexpr const char *Auxiliary = "Tests, benchmarks and examples";
constexpr const char *Templates = "Templates that a generator turns into code";
constexpr const char *OtherPlatform = "Code for another platform";
constexpr const char *Built = "What a build has left";

Paths cover(const Paths &Wanted, const Paths &Others) {
  std::set<StringRef> Mixed;
  for (StringRef Path : Others)
    while (!Path.empty())
      Mixed.insert(Path = sys::path::parent_path(Path));
  // From the highest folder that will do, to what its files have in common.
  std::map<StringRef, StringRef> Deepest;
  for (const StringRef Path : Wanted) {
    StringRef Top = Path;
    while (!Top.empty() && !Mixed.contains(sys::path::parent_path(Top)))
      Top = sys::path::parent_path(Top);
    StringRef &Common = Deepest.try_emplace(Top, Path).first->second;
    while (!isUnder(Path, Common))
      Common = sys::path::parent_path(Common);
  }
  Paths Covering;
  for (const StringRef Path : make_second_range(Deepest))
    Covering.emplace(Path);
  return Covering;
}

static Paths filesOf(const Configuration &Config) {
  const std::string &Root = Config.Roots.front();
  Paths Files;
  forEachFileIn(Root, [&](const std::string &Path) {
    if (sys::fs::is_regular_file(Path) && Config.isProjectFile(Path))
      Files.insert(relativePath(Path, Root));
  });
  return Files;
}

/// The outermost folder around \p File that by custom holds no operator, and
/// what it holds instead.
static std::pair<StringRef, const char *> customaryFolderOf(StringRef File,
                                                            StringRef Root) {
  struct Custom {
    Regex Names;
    const char *Holds;
    /// Below `src`, such a name may be that of an operator.
    bool IsAmbiguous;
  };
  const auto Named = [](StringRef Names) {
    return Regex(("^(" + Names + ")$").str(), Regex::IgnoreCase);
  };
  static const std::array Customs{
      Custom{Named("(third|3rd)[-_]?party"), Foreign, false},
      Custom{Named("extern(als?)?"), Foreign, true},
      Custom{Named("(unit)?tests?|bench(marks?)?"), Auxiliary, false},
      Custom{Named("examples?|samples|demos?|docs?"), Auxiliary, true},
      Custom{Named("build|dist"), Built, true}};
  bool IsInSources = false;
  for (size_t End = 0; (End = File.find('/', End + 1)) != StringRef::npos;) {
    const StringRef Folder = File.take_front(End);
    const StringRef Name = sys::path::filename(Folder);
    if (sys::fs::exists(joinPath(Root, Folder) + "/.git"))
      return {Folder, Foreign};
    for (const auto &[Names, Holds, IsAmbiguous] : Customs)
      if (Names.match(Name) && !(IsAmbiguous && IsInSources))
        return {Folder, Holds};
    IsInSources |= Name == "src" || Name == "csrc";
  }
  return {"", nullptr};
}

bool isVendored(StringRef Path, StringRef Root) {
  return customaryFolderOf(Path, Root).second == Foreign;
}

/// A test's stand-in for a header, or a build's copy of one, must not be taken
/// for it.
static Paths includableIn(const Paths &Files, StringRef Root) {
  Paths Includable = Files;
  std::erase_if(Includable, [&](StringRef File) {
    return is_contained({Auxiliary, Built},
                        customaryFolderOf(File, Root).second);
  });
  return Includable;
}

static bool isCompiled(StringRef File) {
  return isSource(File) || isDialect(File);
}

Layout::Layout(const Configuration &Config)
    : Root(Config.Roots.front()), Files(filesOf(Config)),
      Includes(Root, includableIn(Files, Root)),
      NamesTorch(!Config.Torch.empty()) {
  sortOutSources();
  static const Regex Torch("^(torch|ATen|c10)/");
  static const Regex Vulkan("^vulkan/|^volk\\.h$");
  static const Regex Framework("^(gtest|gmock|catch2|doctest|benchmark)/");
  for (const std::string &Source : Sources)
    Includes.follow(Source, [&](StringRef Name) {
      UsesTorch |= Torch.match(Name);
      UsesVulkan |= Vulkan.match(Name);
      if (Framework.match(Name) && !Name.ends_with("_prod.h"))
        LeftOut[Auxiliary].insert(Source);
    });
  for (const Paths &Some : make_second_range(LeftOut))
    set_subtract(Sources, Some);
  set_subtract(Sources, Includes.included());
  chooseFlags();
}

void Layout::sortOutSources() {
  static const Regex Jinja("(^|\n)[ \t]*[{]%");
  // A build takes either CUDA or HIP, and they define the same functions.
  const bool HasCuda = any_of(Files, [&](StringRef File) {
    return File.ends_with(".cu") && !customaryFolderOf(File, Root).second;
  });
  for (const std::string &File : Files) {
    if (!isNativeCode(File))
      continue;
    if (const auto [Folder, Reason] = customaryFolderOf(File, Root); Reason)
      LeftOut[Reason].emplace(Folder);
    else if (!isCompiled(File))
      continue;
    else if (Jinja.match(readFile(joinPath(Root, File)).value_or("")))
      LeftOut[Templates].insert(File);
    else if (isDialect(File) && !File.ends_with(".cu") &&
             (HasCuda || !isGpuSource(File)))
      LeftOut[OtherPlatform].insert(File);
    else
      Sources.insert(File);
  }
}

void Layout::chooseFlags() {
  static const Regex Standard(
      "(std=(c|gnu)\\+\\+|CXX_STANDARD[ \t]+|cxx_std_)(2[03])");
  std::string Newest;
  for (const std::string &File : Files) {
    if ((!is_contained({"setup.py", "CMakeLists.txt", "meson.build"},
                       sys::path::filename(File)) &&
         !File.ends_with(".cmake")) ||
        customaryFolderOf(File, Root).second)
      continue;
    const std::string Text = readFile(joinPath(Root, File)).value_or("");
    if (SmallVector<StringRef> Groups; Standard.match(Text, &Groups))
      Newest = std::max(Newest, Groups.back().str());
  }
  if (!Newest.empty())
    Flags.push_back("-std=c++" + Newest);

  const auto Has = [&](StringRef Extension) {
    return any_of(Sources,
                  [&](StringRef File) { return File.ends_with(Extension); });
  };
  static const Regex Switch("^([A-Z0-9]+_)?(WITH|USE|ENABLE)_([A-Z]+)$");
  for (const std::string &Macro : Includes.testedMacros())
    if (SmallVector<StringRef> Groups;
        Switch.match(Macro, &Groups) &&
        !is_contained({"NO_", "NOT_", "DONT_"}, Groups[1]) &&
        ((Groups[3] == "CUDA" && Has(".cu")) ||
         (is_contained({"HIP", "ROCM"}, Groups[3]) && Has(".hip")) ||
         (Groups[3] == "VULKAN" && UsesVulkan)))
      Flags.push_back("-D" + Macro);
}

} // namespace backend_tidy::init
