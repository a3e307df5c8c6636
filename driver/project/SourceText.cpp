#include "driver/project/SourceText.h"

#include "driver/support/Files.h"

#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Core/Diagnostic.h"
#include "llvm/Config/llvm-config.h"

using namespace clang;

namespace backend_tidy {

struct SourceText::File {
  File(StringRef Path, std::string Contents)
      : Text(std::move(Contents)), Holder(Path, Text) {}

  [[nodiscard]] SourceLocation at(unsigned Line, unsigned Column) {
    return Holder.get().translateLineCol(
        Holder.get().getMainFileID(), std::max(Line, 1U), std::max(Column, 1U));
  }

  std::string Text;
  SourceManagerForFile Holder;
  tidy::NoLintDirectiveHandler Directives;
};

SourceText::SourceText(const Overlay &Tree) : Tree(Tree) {}
SourceText::~SourceText() = default;

void SourceText::provide(StringRef Path, StringRef Text) {
  Files[Path] = std::make_unique<File>("source", Text.str());
}

SourceText::File &SourceText::open(StringRef Path) {
  if (!Files.contains(Path))
    provide(Path, Tree.read(Path).value_or(""));
  return *Files[Path];
}

StringRef SourceText::whole(StringRef Path) { return open(Path).Text; }

StringRef SourceText::from(const Location &Where) {
  File &In = open(Where.File);
  return StringRef(In.Text).drop_front(
      In.Holder.get().getFileOffset(In.at(Where.Line, Where.Column)));
}

StringRef SourceText::line(const Location &Where) {
  return from({Where.File, Where.Line}).take_until([](char C) {
    return C == '\r' || C == '\n';
  });
}

Location SourceText::locate(const std::string &Path, size_t Offset) {
  const SourceManager &Manager = open(Path).Holder.get();
  const FileID Own = Manager.getMainFileID();
  return {Path, Manager.getLineNumber(Own, Offset),
          Manager.getColumnNumber(Own, Offset)};
}

unsigned SourceText::character(const Location &Where) {
  StringRef Before = line(Where).take_front(std::max(Where.Column, 1U) - 1);
  Before.consume_front(ByteOrderMark);
  return 1 + count_if(Before, [](char C) { return (C & 0xC0) != 0x80; });
}

bool SourceText::isSuppressed(const Location &Where, StringRef Rule) {
  if (Where.Line == 0)
    return false;
  File &In = open(Where.File);
  DiagnosticsEngine &Engine = In.Holder.get().getDiagnostics();
#if LLVM_VERSION_MAJOR >= 22
  const DiagnosticStorage NoArguments{};
  const Diagnostic Probe(&Engine, In.at(Where.Line, Where.Column), 0,
                         NoArguments, "");
#else
  // There, a diagnostic is only a view of the one in flight.
  Engine.setSuppressAllDiagnostics(true);
  const DiagnosticBuilder InFlight =
      Engine.Report(In.at(Where.Line, Where.Column),
                    Engine.getCustomDiagID(DiagnosticsEngine::Warning, ""));
  const Diagnostic Probe(&Engine);
#endif
  SmallVector<tooling::Diagnostic, 0> Errors;
  const bool IsCovered = In.Directives.shouldSuppress(
      DiagnosticsEngine::Warning, Probe, Rule, Errors, /*AllowIO=*/true,
      /*EnableNoLintBlocks=*/true);
  for (const tooling::Diagnostic &One : Errors)
    Unpaired.insert({locate(Where.File, One.Message.FileOffset),
                     One.Message.Message + "; it silences nothing"});
  return IsCovered;
}

SuppressionUses dropSuppressed(std::vector<Finding> &Findings,
                               SourceText &Text) {
  SuppressionUses Used;
  dropOrigins(Findings, [&](const Finding &Found, const Origin &From) {
    SmallVector<Location, 3> Places{Found.Where, From.Steps.front()};
    // An origin is named by its call that leads on, or by its declaration.
    if (From.Steps.size() > 1)
      Places.push_back(From.Declared);
    append_range(Places, From.InMacros);
    erase_if(Places, [&](const Location &Where) {
      return !Text.isSuppressed(Where, Found.Rule);
    });
    for (const Location &Where : Places)
      Used.insert({Where, Found.Where, Found.Rule});
    return !Places.empty();
  });
  return Used;
}

} // namespace backend_tidy
