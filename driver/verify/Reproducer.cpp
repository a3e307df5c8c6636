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

static std::string scriptFor(const Executable &Recipe, StringRef SourceName) {
  std::string Script = R"sh(#!/bin/sh
# Builds the witness against the project as it now is, and runs it.
# Exit status: 1 for a violation, 0 for none, 2 or more if it could not tell.
here=$(cd "$(dirname "$0")" && pwd) && out=$(mktemp -d) || exit 2
trap 'rm -rf "$out"' EXIT

)sh";
  for (const auto [Index, One] : enumerate(Recipe.Compiled))
    Script += formatv(
        "cd {0} &&\n  {1} \\\n    {2} -o \"$out/{3}.o\" || exit 2\n",
        quote(One.Directory), commandOf(ArrayRef(One.Arguments).drop_back()),
        Index == 0 ? ("\"$here/" + SourceName + "\"").str()
                   : quote(One.Arguments.back()),
        Index);
  Script += formatv("cd {0} &&\n  {1} \"$out\"/*.o \\\n    {2} -o "
                    "\"$out/witness\" || exit 2\n",
                    quote(canonicalPath(".")),
                    quote(Recipe.Compiled.front().Arguments.front()),
                    commandOf(Recipe.LinkFlags));
  return Script + "\ncd \"$out\" && ./witness \"$@\"\n";
}

Expected<std::string> keepReproducer(StringRef Folder, const Witness &One,
                                     const Executable &Recipe,
                                     ArrayRef<Interception> Wrapped) {
  const Finding &Found = *One.Of;
  const std::string Own = joinPath(
      canonicalPath(Folder),
      formatv("{0}-{1}-{2}", sys::path::stem(Found.Where.File),
              Found.Where.Line, StringRef(Found.Fingerprint).take_front(6))
          .str());
  if (const std::error_code Failed = sys::fs::create_directories(Own))
    return createFileError(Own, Failed);
  const StringRef SourceName =
      One.Around->Holds->IsCxx ? "witness.cpp" : "witness.c";
  const std::string Source = joinPath(Own, SourceName);
  const std::string Marker = joinPath(Own, ReproducerMarker);
  std::string Script = joinPath(Own, "run");
  const auto HashNow = [&] {
    return cache::hashOf(readFile(Source).value_or("") +
                         readFile(Script).value_or(""));
  };
  if (sys::fs::exists(Source) && readFile(Marker) != HashNow()) {
    errs() << "backend-tidy: warning: the reproducer in '" << displayPath(Own)
           << "' has been edited, so it stays as it is\n";
    return Script;
  }
  if (Error Failed = writeFile(Source, WitnessFile(&One, Wrapped).Text))
    return Failed;
  if (Error Failed = writeFile(Script, scriptFor(Recipe, SourceName)))
    return Failed;
  if (Error Failed = writeFile(Marker, HashNow()))
    return Failed;
  if (const std::error_code Failed = sys::fs::setPermissions(
          Script, sys::fs::all_read | sys::fs::all_exe | sys::fs::owner_write))
    return createFileError(Script, Failed);
  return Script;
}

} // namespace backend_tidy::verify
