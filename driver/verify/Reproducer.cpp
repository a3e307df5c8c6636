#include "driver/verify/Reproducer.h"

#include "driver/project/FileKinds.h"
#include "driver/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace backend_tidy::verify {

/// One word for a POSIX shell. llvm::sys::printArg leaves backticks live.
static std::string quote(StringRef Word) {
  const auto IsPlain = [](char C) {
    return isAlnum(C) || StringRef("+,-./:=@_").contains(C);
  };
  if (!Word.empty() && all_of(Word, IsPlain))
    return Word.str();
  return "'" + join(split(Word, '\''), "'\\''") + "'";
}

static std::string commandOf(ArrayRef<std::string> Words) {
  return join(map_range(Words, quote), " ");
}

constexpr StringRef StandInsName = "stand-ins.cpp";

static std::string scriptFor(const Executable &Recipe, StringRef SourceName) {
  std::string Script = R"sh(#!/bin/sh
# Builds the witness against the project as it now is, and runs it.
# Exit status: 1 for a violation, 0 for none, 2 or more if it could not tell.
here=$(cd "$(dirname "$0")" && pwd) && out=$(mktemp -d) || exit 2
trap 'rm -rf "$out"' EXIT

)sh";
  for (const auto [Index, One] : enumerate(Recipe.Compiled)) {
    const bool IsStandIns =
        !Recipe.StandIns.empty() && Index + 1 == Recipe.Compiled.size();
    // With all that a debugger needs.
    Script += formatv(
        "cd {0} &&\n  {1} -g2 \\\n    {2} -o \"$out/{3}.o\" || exit 2\n",
        quote(One.Directory), commandOf(ArrayRef(One.Arguments).drop_back()),
        Index == 0 || IsStandIns
            ? ("\"$here/" + (IsStandIns ? StandInsName : SourceName) + "\"")
                  .str()
            : quote(One.Arguments.back()),
        formatv("{0,0+3}", Index));
  }
  Script += formatv("cd {0} &&\n  {1} \"$out\"/*.o \\\n    {2} -o "
                    "\"$out/witness\" || exit 2\n",
                    quote(canonicalPath(".")),
                    quote(Recipe.Compiled.front().Arguments.front()),
                    commandOf(Recipe.LinkFlags));
  return Script + "\ncd \"$out\" && ./witness \"$@\"\n";
}

/// Names and texts. The script comes last.
using Files = std::vector<std::pair<StringRef, std::string>>;

static Expected<std::string> writeFolder(StringRef Folder, const Finding &Found,
                                         const Files &All) {
  const std::string Own = joinPath(
      canonicalPath(Folder),
      formatv("{0}-{1}-{2}", sys::path::stem(Found.Where.File),
              Found.Where.Line, StringRef(Found.Fingerprint).take_front(6))
          .str());
  if (const std::error_code Failed = sys::fs::create_directories(Own))
    return createFileError(Own, Failed);
  const std::string Marker = joinPath(Own, ReproducerMarker);
  const std::string Source = joinPath(Own, All.front().first);
  std::string Script = joinPath(Own, All.back().first);
  const auto HashNow = [&] {
    return cache::hashOf(readFile(Source).value_or("") +
                         readFile(joinPath(Own, StandInsName)).value_or("") +
                         readFile(Script).value_or(""));
  };
  if (sys::fs::exists(Source) && readFile(Marker) != HashNow()) {
    errs() << "backend-tidy: warning: the reproducer in '" << displayPath(Own)
           << "' has been edited, so it stays as it is\n";
    return Script;
  }
  for (const auto &[Name, Text] : All)
    if (Error Failed = writeFile(joinPath(Own, Name), Text))
      return Failed;
  if (Error Failed = writeFile(Marker, HashNow()))
    return Failed;
  if (const std::error_code Failed = sys::fs::setPermissions(
          Script, sys::fs::all_read | sys::fs::all_exe | sys::fs::owner_write))
    return createFileError(Script, Failed);
  return Script;
}

static Expected<std::string> keep(StringRef Folder, const Finding &Found,
                                  const Files &All) {
  Expected<std::string> Script = writeFolder(Folder, Found, All);
  if (!Script)
    return createStringError("cannot keep a reproducer: " +
                             toString(Script.takeError()));
  return Script;
}

Expected<std::string> keepReproducer(StringRef Folder, const Witness &One,
                                     const Executable &Recipe,
                                     ArrayRef<Interception> Wrapped) {
  const StringRef SourceName =
      One.Around->Holds->IsCxx ? "witness.cpp" : "witness.c";
  Files All{{SourceName, WitnessFile(&One, Wrapped).Text}};
  if (!Recipe.StandIns.empty())
    All.emplace_back(StandInsName, Recipe.StandIns);
  All.emplace_back("run", scriptFor(Recipe, SourceName));
  return keep(Folder, *One.Of, All);
}

Expected<std::string> keepReproducer(StringRef Folder, const Finding &Found,
                                     const Words &Command, StringRef Request) {
  return keep(Folder, Found,
              {{"request.json", Request.str()},
               {"run", "#!/bin/sh\n# Calls the function as it now is.\n"
                       "# Exit status: 1 for a violation, 0 for none, 2 if it "
                       "could not tell.\n"
                       "exec " +
                           commandOf(Command) +
                           " \"$(dirname \"$0\")/request.json\" \"$@\"\n"}});
}

Expected<std::string> keepReproducer(StringRef Folder, const Finding &Found,
                                     const Origin &From, StringRef Runner,
                                     const Words &Arguments) {
  const std::string &Shader = From.Declared.File;
  Words Compile{"glslc", "-g", "-fshader-stage=compute",
                "--target-env=vulkan1.2"};
  for (const std::string &One : From.Trigger.Kernel.Defines)
    Compile.push_back("-D" + One);
  for (const std::string &One : From.Trigger.Kernel.IncludeFolders)
    Compile.push_back("-I" + One);
  Compile.insert(Compile.end(), {Shader, "-o"});
  return keep(Folder, Found,
              {{"run", formatv(R"sh(#!/bin/sh
# Compiles the shader as it now is, and runs it instrumented.
# Exit status: 1 for a violation, 0 for none, 2 or more if it could not tell.
module=$(mktemp) || exit 2
trap 'rm -f "$module"' EXIT

{0} "$module" || exit 2
{1} "$module" {2}
)sh",
                               commandOf(isSpirv(Shader) ? Words{"cp", Shader}
                                                         : Compile),
                               quote(Runner), commandOf(Arguments))}});
}

} // namespace backend_tidy::verify
