#include "driver/analysis/ShaderAnalysis.h"

#include "checks/kernel/Lowering.h"
#include "checks/rules/KernelRuleContext.h"
#include "driver/parse/ShaderCompiler.h"
#include "driver/support/Files.h"
#include "driver/support/Progress.h"
#include "driver/support/Workers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace backend_tidy {

/// SPIR-V has no columns, so a place gets that of its line's first word. A
/// module from elsewhere may name a source that is not here.
static void complete(Location &Where, const std::string &Shader,
                     const Configuration &Config) {
  for (const StringRef Folder :
       {StringRef(Config.Roots.front()), sys::path::parent_path(Shader)})
    if (const std::string Path = canonicalPath(Where.File, Folder);
        const std::optional<std::string> Text = Config.Tree.read(Path)) {
      const std::string Plain = plainText(*Text);
      StringRef Rest = Plain;
      for (unsigned Line = 1; Line < Where.Line && !Rest.empty(); ++Line)
        Rest = Rest.split('\n').second;
      Where.File = Path;
      Where.Column = Rest.size() - Rest.ltrim(" \t").size() + 1;
      return;
    }
  Where = {Shader, 1, 1};
}

static void runRules(const std::vector<uint32_t> &Words,
                     const std::string &Path, const KernelVariant &Variant,
                     const Configuration &Config, ShaderResults &Out) {
  const spirv::Module Module(Words);
  const kernel::Program Code = kernel::lower(Module, Variant.Constants);
  KernelRuleContext Context(Code, Path);
  for (const Rule *One : Config.Rules)
    if (One->CheckKernel) {
      Context.Current = One;
      One->CheckKernel(Context);
    }
  Out.Findings = std::move(Context.Findings);
  Out.Failure = std::move(Context.Cutoff);
  Out.IsInPart = Out.Failure.has_value();
  if (Out.Failure)
    complete(Out.Failure->Where, Path, Config);
}

static ShaderResults check(const ShaderFile &File,
                           const Configuration &Config) {
  const KernelVariant Variant = File.Variant ? *File.Variant : KernelVariant();
  std::vector<std::string> Folders;
  Folders.reserve(Variant.IncludeFolders.size());
  for (const std::string &Given : Variant.IncludeFolders)
    Folders.push_back(canonicalPath(Given, Config.Roots.front()));
  CompiledShader Compiled =
      compileShader(File.Path, Variant.Defines, Folders, Config.Tree);
  ShaderResults Out{{},
                    std::move(Compiled.Failure),
                    std::move(Compiled.Included),
                    std::move(Compiled.Consulted)};
  try {
    if (!Out.Failure)
      runRules(Compiled.Code, File.Path, Variant, Config, Out);
  } catch (const std::exception &Error) {
    Out.Failure = {{File.Path, 1, 1},
                   IncompleteReason::Unsupported,
                   std::string("this shader is not checked: ") + Error.what()};
  }
  const std::string Defined = join(Variant.Defines, ", ");
  if (Out.Failure && !Defined.empty())
    Out.Failure->Message += " (with " + Defined + ")";
  for (Finding &Found : Out.Findings) {
    Origin &From = Found.Origins.front();
    if (!Defined.empty())
      From.Notes.push_back({From.Declared, "in the variant with " + Defined});
    From.Trigger.Kernel.Defines = Variant.Defines;
    From.Trigger.Kernel.IncludeFolders = Folders;
    complete(Found.Where, File.Path, Config);
    forEachPlace(From, [&](Location &Where) {
      if (Where.Column == 0)
        complete(Where, File.Path, Config);
    });
    Out.Consulted.insert(Found.Where.File);
  }
  return Out;
}

std::vector<ShaderResults> checkShaders(ArrayRef<ShaderFile> Files,
                                        const Configuration &Config,
                                        FactCache &Kept, unsigned Jobs) {
  const auto StampOf = [&](const ShaderResults &One) {
    return Kept.stampOf(to_vector(One.Consulted));
  };
  std::vector<ShaderResults> All(Files.size());
  const Progress Status;
  Workers Pool(Jobs);
  size_t Added = 0;
  size_t Done = 0;
  for (size_t At = 0; At < Files.size(); ++At) {
    const ShaderFile &File = Files[At];
    // The configuration is a part of each key.
    const std::string Key = Kept.keyOf(
        {File.Path, Kept.stampOf(File.Path),
         File.Variant ? itostr(File.Variant - Config.Kernels.data()) : ""},
        Config.Rules);
    if (auto Earlier = Kept.load<ShaderResults>(Key);
        Earlier && Earlier->Stamp == StampOf(*Earlier)) {
      All[At] = std::move(*Earlier);
      continue;
    }
    if (Added++ == 0)
      prepareShaderCompiler();
    Pool.add(
        0, [&] { return encode(check(File, Config), Kept.root()); },
        [&, Key, At](Expected<std::string> Bytes) {
          Status.show("checking shaders: " + Twine(++Done) + " of " +
                      Twine(Added));
          if (!Bytes) {
            All[At].Failure = {{File.Path, 1, 1},
                               IncompleteReason::Crash,
                               toString(Bytes.takeError())};
            return;
          }
          All[At] = decode<ShaderResults>(*Bytes, Kept.root());
          All[At].Stamp = StampOf(All[At]);
          Kept.save(Key, All[At]);
        });
  }
  Pool.finish();
  Status.clear();
  return All;
}

} // namespace backend_tidy
