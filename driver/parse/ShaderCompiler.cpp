#include "driver/parse/ShaderCompiler.h"

#include "driver/project/FileKinds.h"
#include "driver/support/Files.h"
#include "driver/support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <spirv-tools/libspirv.hpp>

#include <deque>

using namespace llvm;

namespace backend_tidy {

constexpr size_t MaxIncludeDepth = 64;

namespace {

class Includer final : public glslang::TShader::Includer {
public:
  Includer(ArrayRef<std::string> Folders, const Overlay &Tree,
           CompiledShader &Out)
      : Folders(Folders), Tree(Tree), Out(Out) {}

  IncludeResult *includeLocal(const char *Name, const char *From,
                              size_t Depth) override {
    return open(Name, sys::path::parent_path(From), Depth);
  }

  IncludeResult *includeSystem(const char *Name, const char * /*From*/,
                               size_t Depth) override {
    for (const std::string &Folder : Folders)
      if (IncludeResult *Found = open(Name, Folder, Depth))
        return Found;
    return nullptr;
  }

  void releaseInclude(IncludeResult * /*Result*/) override {}

private:
  IncludeResult *open(StringRef Name, StringRef Folder, size_t Depth) {
    const std::string Path = canonicalPath(Name, Folder);
    Out.Consulted.insert(Path);
    const std::optional<std::string> Text = Tree.read(Path);
    if (!Text || Depth > MaxIncludeDepth)
      return nullptr;
    Out.Included.insert(Path);
    const std::string &Kept = Texts.emplace_back(plainText(*Text));
    return &Results.emplace_back(Path, Kept.data(), Kept.size(), nullptr);
  }

  ArrayRef<std::string> Folders;
  const Overlay &Tree;
  CompiledShader &Out;
  std::deque<std::string> Texts;
  std::deque<IncludeResult> Results;
};

} // namespace

/// From the first error in glslang's log.
static Incomplete failureIn(StringRef Log, const std::string &Path) {
  const StringRef Line =
      Log.substr(Log.find("ERROR: ")).split('\n').first.split(' ').second;
  Incomplete Failure{{Path, 1, 1}, IncompleteReason::ParseError, Line.str()};
  if (SmallVector<StringRef> Parts;
      Regex("^(/.*):([0-9]+): (.*)$").match(Line, &Parts)) {
    Failure.Where.File = Parts[1];
    to_integer(Parts[2], Failure.Where.Line);
    Failure.Message = Parts[3].trim();
  }
  // It quotes the first byte of such a character alone.
  if (!json::isUTF8(Failure.Message)) {
    Failure.Message = "it has a character that is not ASCII here";
    Failure.Advice = "remove that; it may be a no-break space";
  }
  if (StringRef(Failure.Message).starts_with("'#include' : Could not"))
    Failure.Kind = IncompleteReason::MissingHeader;
  Failure.Message.insert(0, "this shader does not compile: ");
  return Failure;
}

static void compileText(const std::string &Path, const std::string &Text,
                        ArrayRef<std::string> Defines, Includer &Files,
                        CompiledShader &Out) {
  static const bool IsReady = glslang::InitializeProcess();
  (void)IsReady;
  std::string Preamble = "#extension GL_GOOGLE_include_directive : enable\n";
  for (const StringRef One : Defines) {
    const auto [Name, Value] = One.split('=');
    Preamble += ("#define " + Name + " " + Value + "\n").str();
  }
  glslang::TShader Shader(EShLangCompute);
  const char *Start = Text.data();
  const char *Name = Path.c_str();
  const int Length = static_cast<int>(Text.size());
  Shader.setStringsWithLengthsAndNames(&Start, &Length, &Name, 1);
  Shader.setPreamble(Preamble.c_str());
  Shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute,
                     glslang::EShClientVulkan, /*version=*/100);
  Shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
  Shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
  const auto Messages = static_cast<EShMessages>(
      EShMsgSpvRules | EShMsgVulkanRules | EShMsgDebugInfo);
  if (!Shader.parse(GetDefaultResources(), /*defaultVersion=*/450,
                    /*forwardCompatible=*/false, Messages, Files)) {
    Out.Failure = failureIn(Shader.getInfoLog(), Path);
    return;
  }
  glslang::TProgram Linked;
  Linked.addShader(&Shader);
  if (!Linked.link(Messages)) {
    Out.Failure = failureIn(Linked.getInfoLog(), Path);
    return;
  }
  glslang::SpvOptions Options;
  Options.generateDebugInfo = true;
  glslang::GlslangToSpv(*Linked.getIntermediate(EShLangCompute), Out.Code,
                        &Options);
}

static void readModule(const std::string &Path, StringRef Bytes,
                       CompiledShader &Out) {
  std::string Fault = "its size is no whole number of words";
  spvtools::SpirvTools Tools(SPV_ENV_VULKAN_1_3);
  Tools.SetMessageConsumer([&](spv_message_level_t, const char *,
                               const spv_position_t &, const char *Message) {
    Fault = StringRef(Message).split('\n').first;
  });
  spvtools::ValidatorOptions Options;
  Options.SetScalarBlockLayout(true);
  Out.Code.resize(Bytes.size() / sizeof(uint32_t));
  copy(Bytes.take_front(Out.Code.size() * sizeof(uint32_t)),
       reinterpret_cast<char *>(Out.Code.data()));
  if (Bytes.size() % sizeof(uint32_t) != 0 ||
      !Tools.Validate(Out.Code.data(), Out.Code.size(), Options))
    Out.Failure = {{Path, 1, 1},
                   IncompleteReason::ParseError,
                   "this is no valid SPIR-V: " + Fault};
}

CompiledShader compileShader(const std::string &Path,
                             ArrayRef<std::string> Defines,
                             ArrayRef<std::string> IncludeFolders,
                             const Overlay &Tree) {
  CompiledShader Out;
  const std::optional<std::string> Bytes = Tree.read(Path);
  if (!Bytes) {
    Out.Failure = {{Path, 1, 1},
                   IncompleteReason::Unreadable,
                   "this shader cannot be read"};
  } else if (isSpirv(Path)) {
    readModule(Path, *Bytes, Out);
  } else if (hasUTF16ByteOrderMark(ArrayRef(Bytes->data(), Bytes->size()))) {
    Out.Failure = {{Path, 1, 1},
                   IncompleteReason::Encoding,
                   "this shader is in UTF-16",
                   "save it as UTF-8"};
  } else {
    Includer Files(IncludeFolders, Tree, Out);
    compileText(Path, plainText(*Bytes), Defines, Files, Out);
  }
  return Out;
}

void prepareShaderCompiler() {
  CompiledShader Ignored;
  const Overlay Tree;
  Includer Files({}, Tree, Ignored);
  compileText("", "#version 450\nvoid main() {}", {}, Files, Ignored);
}

} // namespace backend_tidy
