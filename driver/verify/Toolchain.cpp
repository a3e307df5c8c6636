#include "driver/verify/Toolchain.h"

#include "driver/support/Installation.h"

#include "clang/Tooling/ArgumentsAdjusters.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace backend_tidy::verify {

/// With any optimisation, a tail call would blame its caller's line. Sections
/// let the linker drop what a witness does not reach, and so need less.
static void appendOwnFlags(Words &Flags, bool IsCxx, std::string Source) {
  if (const std::string Spare = spareHeaders("vulkan"); !Spare.empty())
    append_values(Flags, "-idirafter", Spare);
  append_values(Flags, "-O0", "-g1", "-w", "-fPIC", "-ffunction-sections",
                "-fdata-sections", "-c", "-x", IsCxx ? "c++" : "c",
                std::move(Source));
}

static bool startsWithAny(StringRef Flag,
                          std::initializer_list<StringRef> Prefixes) {
  return any_of(Prefixes, [&](StringRef P) { return Flag.starts_with(P); });
}

/// Whether a flag would spoil the stacks, or need more than a witness links.
static bool isUnwanted(StringRef Flag) {
  return is_contained({"-c", "--", "-fsyntax-only", "--coverage"}, Flag) ||
         (Flag.starts_with("-g") && !Flag.starts_with("-gcc")) ||
         startsWithAny(Flag, {"-O", "-x", "-Werror", "--driver-mode=", "-flto",
                              "-fsanitize", "-fprofile", "-ftest-coverage",
                              "-fcoverage", "-fdebug-", "-ffile-prefix-map",
                              "-ffile-compilation-dir", "-fdiagnostics-color",
                              "-fcolor-diagnostics", "-fno-unwind-tables",
                              "-fno-asynchronous-unwind-tables",
                              "-fmodule-mapper", "-fmodules-ts", "-fdeps-"});
}

static Words flagsOf(const ParsedUnit &Source) {
  using namespace clang::tooling;
  const SourceFile &File = Source.File;
  const Words Command = getClangStripDependencyFileAdjuster()(
      getClangStripOutputAdjuster()(File.Command, File.Path), File.Path);
  Words Flags;
  for (size_t At = 1; At < Command.size(); ++At) {
    const StringRef Flag = Command[At];
    if (Flag == "-x" || Flag == "-include-pch")
      ++At;
    // A precompiled header was made with other flags, and may not be there.
    else if (Flag == "-Xclang" && At + 1 < Command.size() &&
             Command[At + 1] == "-include-pch")
      At += 3;
    else if (!isUnwanted(Flag) &&
             canonicalPath(Flag, File.Directory) != File.Path)
      Flags.push_back(Flag.str());
  }
  return Flags;
}

Toolchain::Toolchain(std::string Prefix, ArrayRef<std::string> Libraries,
                     const Configuration &Config)
    : Prefix(std::move(Prefix)) {
  addLibraries(Libraries, canonicalPath("."));
  // An item may hold several flags, as the value of --link does.
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Flags;
  for (const std::string &Item : Config.LinkFlags)
    if (sys::fs::exists(canonicalPath(Item, Config.Roots.front())))
      Flags.push_back(Item.c_str());
    else
      cl::TokenizeGNUCommandLine(Item, Saver, Flags);
  addLibraries(Words(Flags.begin(), Flags.end()), Config.Roots.front());
}

/// A witness runs in another folder, and must find its libraries from there.
void Toolchain::addLibraries(ArrayRef<std::string> Libraries, StringRef Base) {
  for (size_t At = 0; At < Libraries.size(); ++At)
    if (StringRef Flag = Libraries[At]; Flag.consume_front("-L")) {
      const std::string Folder = canonicalPath(
          Flag.empty() && At + 1 < Libraries.size() ? Libraries[++At] : Flag,
          Base);
      append_values(UserLibraries, "-L" + Folder, "-Xlinker",
                    "-rpath=" + Folder);
    } else if (const std::string File = canonicalPath(Flag, Base);
               sys::fs::is_regular_file(File)) {
      append_values(UserLibraries, File, "-Xlinker",
                    ("-rpath=" + sys::path::parent_path(File)).str());
    } else {
      UserLibraries.emplace_back(Flag);
    }
}

/// For flags that come without a compiler. They are Clang's, but a package
/// brings none, and GCC takes most of them.
static std::string usualCompiler() {
  if (std::string Own = llvmPath("bin/clang++"); sys::fs::can_execute(Own))
    return Own;
  for (const char *Name : {"clang++", "g++"})
    if (sys::findProgramByName(Name))
      return Name;
  return "c++";
}

Expected<std::string> Toolchain::compilerOf(const ParsedUnit &Of) {
  std::string Name = Of.File.Command.front();
  if (sys::path::filename(Name) == "clang-tool")
    Name = usualCompiler();
  SmallString<128> Path(Name);
  if (const ErrorOr<std::string> Found = sys::findProgramByName(Name))
    Path = *Found;
  Path = absolutePath(Path, Of.File.Directory);
  if (sys::fs::can_execute(Path))
    return Path.str().str();
  StringRef Package = sys::path::filename(Name);
  Package = Package.contains("clang") ? "clang"
            : Package.contains("++")  ? "g++"
                                      : "gcc";
  return createStringError("the project's compiler '" + Name +
                           "' is not installed; the package " + Package +
                           " provides one");
}

Step Toolchain::compile(const ParsedUnit &Source, std::string Compiler) {
  Step Made{Step::Compiler, Source.File.Directory, {std::move(Compiler)}};
  append_range(Made.Arguments, flagsOf(Source));
  if (Source.Holds->Symbols.contains("main"))
    Made.Arguments.emplace_back("-Dmain=other_main");
  appendOwnFlags(Made.Arguments, Source.Holds->IsCxx, Source.File.Path);
  return Made;
}

Step Toolchain::compileWitness(const ParsedUnit &Around, std::string Compiler,
                               std::string Source, bool IsSanitized) const {
  Step Made{Step::Compiler, Around.File.Directory, {std::move(Compiler)}};
  append_range(Made.Arguments, flagsOf(Around));
  append_values(Made.Arguments, "-idirafter", Prefix + "/include");
  if (Around.Holds->IsCxx)
    Made.Arguments.emplace_back("-fno-access-control");
  if (IsSanitized)
    append_values(Made.Arguments, "-fsanitize=address",
                  "-fsanitize-recover=address",
                  "-fsanitize-address-use-after-scope");
  appendOwnFlags(Made.Arguments, Around.Holds->IsCxx, std::move(Source));
  return Made;
}

Step Toolchain::compileStandIns(std::string Compiler,
                                std::string Source) const {
  Step Made{Step::Compiler,
            "/",
            {std::move(Compiler), "-std=c++17", "-I" + Prefix + "/include"}};
  appendOwnFlags(Made.Arguments, /*IsCxx=*/true, std::move(Source));
  return Made;
}

Step Toolchain::precompile(const ParsedUnit &Like, std::string Compiler) {
  const bool IsClang =
      sys::path::filename(canonicalPath(Compiler)).contains("clang");
  Step Made{Step::Compiler, Like.File.Directory, {std::move(Compiler)}};
  append_range(Made.Arguments, flagsOf(Like));
  Made.Arguments.emplace_back("-fno-access-control");
  if (IsClang)
    append_values(Made.Arguments, "-fpch-instantiate-templates", "-Xclang",
                  "-fno-pch-timestamp");
  appendOwnFlags(Made.Arguments, /*IsCxx=*/true, "");
  Made.Arguments.pop_back();
  Made.Arguments.back() = "c++-header";
  return Made;
}

/// Clang takes the header only with the access control that it was made with.
Step Toolchain::onPrecompiled(Step Compiles, const std::string &Header) {
  Compiles.Arguments.insert(Compiles.Arguments.begin() + 1,
                            {"-include", Header, "-fno-access-control"});
  return Compiles;
}

std::string Toolchain::builtObjectOf(const ParsedUnit &Source) {
  const Words &Command = Source.File.Command;
  const auto Output = find(Command, "-o");
  if (Command.end() - Output < 2 || Source.Holds->Symbols.contains("main") ||
      any_of(
          Command,
          [](StringRef Flag) {
            return startsWithAny(Flag, {"-flto", "-fsanitize", "-fprofile",
                                        "--coverage", "-fno-pi", "-fno-PI"});
          }))
    return "";
  const auto TimeOf = [](const std::string &Path) {
    sys::fs::file_status Status;
    return sys::fs::status(Path, Status)
               ? std::nullopt
               : std::optional(Status.getLastModificationTime());
  };
  std::string Object = canonicalPath(Output[1], Source.File.Directory);
  const auto Built = TimeOf(Object);
  return Built && all_of(Source.Inputs,
                         [&](const std::string &Input) {
                           return TimeOf(Input) < Built;
                         })
             ? Object
             : "";
}

/// The flags that decide how a library is found and laid out. Only include
/// folders that hold one of \p Headers count.
static Words libraryFlagsOf(const ParsedUnit &Like,
                            ArrayRef<StringRef> Headers) {
  const Words All = flagsOf(Like);
  Words Kept;
  for (size_t At = 0; At < All.size(); ++At) {
    StringRef Flag = All[At];
    const StringRef Option =
        Flag.take_front(Flag.starts_with("-isystem") ? 8 : 2);
    if (!is_contained({"-isystem", "-I", "-D"}, Option)) {
      if (startsWithAny(Flag, {"-std=c++2", "-std=gnu++2", "-stdlib=",
                               "--sysroot=", "--gcc-", "--target="}))
        Kept.push_back(Flag.str());
      continue;
    }
    Flag = Flag == Option && At + 1 < All.size()
               ? StringRef(All[++At])
               : Flag.drop_front(Option.size());
    const std::string Folder = canonicalPath(Flag, Like.File.Directory);
    if (Option == "-D") {
      if (startsWithAny(Flag,
                        {"_GLIBCXX_", "_LIBCPP_", "C10_", "GLOG_", "NDEBUG"}))
        Kept.push_back(("-D" + Flag).str());
    } else if (any_of(Headers, [&](StringRef Header) {
                 return sys::fs::exists(joinPath(Folder, Header));
               })) {
      append_values(Kept, Option.str(), Folder);
    }
  }
  return Kept;
}

std::vector<Step> Toolchain::compileProbe(const ParsedUnit &Like,
                                          const std::string &Compiler) const {
  const std::string Shared = Prefix + "/share/backend-tidy";
  Words Flags{Compiler, "-std=c++17", "-I" + Prefix + "/include",
              "-I" + Shared};
  append_range(Flags,
               libraryFlagsOf(Like, {"ATen", "c10", "caffe2", "torch", "glog",
                                     "gflags", "vulkan/vulkan_core.h"}));
  std::vector<Step> Steps;
  for (const char *Name :
       {"Operators", "Contracts", "ProbeImpl", "ShallowCopies"})
    appendOwnFlags(
        Steps.emplace_back(Step{Step::Compiler, "/", Flags}).Arguments,
        /*IsCxx=*/true, Shared + "/runtime/probe/" + Name + ".cpp");
  return Steps;
}

Step Toolchain::compileVma(const ParsedUnit &Including, std::string Compiler) {
  Step Made{Step::Compiler,
            "/",
            {std::move(Compiler), "-std=c++17", "-DVMA_IMPLEMENTATION"}};
  append_range(Made.Arguments, libraryFlagsOf(Including, {"vulkan/vulkan.h"}));
  appendOwnFlags(Made.Arguments, /*IsCxx=*/true, Including.Holds->VmaHeader);
  return Made;
}

Step Toolchain::compileVolk(const ParsedUnit &Including, std::string Compiler) {
  Step Made{Step::Compiler,
            Including.File.Directory,
            {std::move(Compiler), "-DVOLK_IMPLEMENTATION"}};
  append_range(Made.Arguments, flagsOf(Including));
  appendOwnFlags(Made.Arguments, Including.Holds->IsCxx,
                 Including.Holds->VolkHeader);
  return Made;
}

Expected<Words> Toolchain::torchLibraries(const Catalogue &Of) const {
  Words Flags;
  // As installed, and in PyTorch's own build folder.
  for (const char *Relative : {"../lib", "lib"})
    if (const std::string Folder = canonicalPath(Relative, Of.TorchHeaders);
        Flags.empty() && sys::fs::exists(Folder + "/libc10.so"))
      Flags = {"-L" + Folder, "-Xlinker", "-rpath=" + Folder};
  // Any other libtorch on the linker's path would not match the headers.
  if (Flags.empty() && Of.TorchHeaders != "/usr/include") {
    if (!UserLibraries.empty())
      return Flags;
    return createStringError(
        "there is no libc10.so beside the headers in '" + Of.TorchHeaders +
        "'; name libtorch's libraries with --link or under 'verify: link'");
  }
  append_values(Flags, "-ltorch_cpu", "-lc10");
  if (Of.UsesGlog)
    Flags.emplace_back("-lglog");
  if (Of.UsesGflags)
    Flags.emplace_back("-lgflags");
  return Flags;
}

Expected<Words> Toolchain::linkFlags(ArrayRef<const ParsedUnit *> Linked,
                                     ArrayRef<Interception> Wrapped,
                                     bool IsSanitized) const {
  // LLD wraps a function even in the object that defines it. Its warnings name
  // all the symbols that are undefined.
  Words Flags{"-B" + llvmPath("bin"), "-fuse-ld=lld",
              "-Wl,--gc-sections,--no-as-needed,--allow-shlib-undefined",
              "-Wl,--warn-unresolved-symbols,--no-demangle,-z,lazy"};
  if (IsSanitized)
    Flags.emplace_back("-fsanitize=address");
  Flags.emplace_back(
      "-Wl,--wrap=_ZNR5torch7Library9_fallbackEONS_11CppFunctionE");
  append_values(Flags, "-Xlinker",
                "--version-script=" + Prefix +
                    "/share/backend-tidy/runtime/witness/symbols.map");
  for (const Interception &One : Wrapped)
    Flags.push_back("-Wl,--wrap=" + One.Symbol);
  append_values(Flags, "-Wl,--whole-archive",
                Prefix + "/lib/libBackendTidyWitness.a",
                "-Wl,--no-whole-archive", Prefix + "/lib/libBackendTidyShim.so",
                "-Xlinker", "-rpath=" + Prefix + "/lib");
  append_range(Flags, UserLibraries);
  if (const auto *UsesTorch =
          find_if(Linked,
                  [](const ParsedUnit *One) {
                    return !One->Holds->TorchHeaders.empty();
                  });
      UsesTorch != Linked.end()) {
    Expected<Words> Torch = torchLibraries(*(*UsesTorch)->Holds);
    if (!Torch)
      return Torch.takeError();
    append_range(Flags, *Torch);
  }
  for (const ParsedUnit *One : Linked)
    for (const std::string &Flag : One->File.Command)
      if (StringRef(Flag).starts_with("-fopenmp") && !is_contained(Flags, Flag))
        Flags.push_back(Flag);
  // A package brings Vulkan's loader.
  append_values(Flags, "-L" + Prefix + "/lib", "-l:libvulkan.so.1", "-lstdc++",
                "-lm", "-ldl", "-pthread");
  return Flags;
}

} // namespace backend_tidy::verify
