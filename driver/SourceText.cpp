#include "driver/SourceText.h"

#include "driver/Files.h"

#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Core/Diagnostic.h"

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

SourceText::SourceText() = default;
SourceText::~SourceText() = default;

SourceText::File &SourceText::open(StringRef Path) {
  std::unique_ptr<File> &Known = Files[Path];
  if (!Known)
    Known = std::make_unique<File>("source", readFile(Path).value_or(""));
  return *Known;
}

StringRef SourceText::line(const Location &Where) {
  File &In = open(Where.File);
  return StringRef(In.Text)
      .drop_front(In.Holder.get().getFileOffset(In.at(Where.Line, 1)))
      .take_until([](char C) { return C == '\r' || C == '\n'; });
}

bool SourceText::isSuppressed(const Location &Where, StringRef Rule) {
  if (Where.Line == 0)
    return false;
  File &In = open(Where.File);
  const DiagnosticStorage NoArguments{};
  const Diagnostic Probe(&In.Holder.get().getDiagnostics(),
                         In.at(Where.Line, Where.Column), 0, NoArguments, "");
  SmallVector<tooling::Diagnostic, 0> Unbalanced;
  return In.Directives.shouldSuppress(DiagnosticsEngine::Warning, Probe, Rule,
                                      Unbalanced, /*AllowIO=*/true,
                                      /*EnableNoLintBlocks=*/true);
}

size_t dropSuppressed(std::vector<Finding> &Findings, SourceText &Text) {
  for (Finding &Found : Findings) {
    const auto IsOff = [&](const Location &Where) {
      return Text.isSuppressed(Where, Found.Rule);
    };
    // An origin is named by its call that leads on, or by its declaration.
    std::erase_if(Found.Origins, [&](const Origin &From) {
      return IsOff(Found.Where) || IsOff(From.Steps.front()) ||
             (From.Steps.size() > 1 && IsOff(From.Declared));
    });
  }
  return std::erase_if(
      Findings, [](const Finding &Found) { return Found.Origins.empty(); });
}

} // namespace backend_tidy
