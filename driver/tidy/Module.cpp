#include "driver/tidy/Module.h"

#include "driver/report/Report.h"

#include "clang-tidy/ClangTidyCheck.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace backend_tidy {
namespace {

class RuleCheck final : public tidy::ClangTidyCheck {
public:
  RuleCheck(const Rule &Own, Host In, tidy::ClangTidyContext *Context)
      : ClangTidyCheck(Own.Name, Context), Own(Own), In(In) {}

  void registerPPCallbacks(const SourceManager & /*Sources*/,
                           Preprocessor *Lexer,
                           Preprocessor * /*Modules*/) override {
    Manager = &Lexer->getSourceManager();
    Shared = FileAnalysis::of(*Lexer, In);
    Shared->enable(Own);
  }

  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &Match) override {
    if (const std::string Fault = std::exchange(Shared->Fault, "");
        !Fault.empty())
      // An editor shows only what has a place in the file.
      (In == Host::Clangd
           ? diag(Manager->getLocForStartOfFile(Manager->getMainFileID()), "%0")
           : configurationDiag("%0", DiagnosticIDs::Error))
          << Fault;
    const Results &Whole = Shared->results(*Match.Context);
    for (const Finding &Found : Whole.Findings)
      if (Found.Rule == Own.Name)
        report(Found);
    for (const Incomplete &Unfinished : Whole.Unchecked)
      if (Unfinished.Rule == idOf(Own))
        diag(locate(Unfinished.Where), "%0", DiagnosticIDs::Remark)
            << Unfinished.Message;
  }

private:
  [[nodiscard]] FileID fileOf(StringRef Path) const {
    const OptionalFileEntryRef File =
        Manager->getFileManager().getOptionalFileRef(Path);
    if (!File)
      return {};
    // A search would read all of clangd's preamble back.
    if (In == Host::Clangd && !Manager->isMainFile(File->getFileEntry()))
      return Manager->createFileID(*File, SourceLocation(), SrcMgr::C_User);
    return Manager->getOrCreateFileID(*File, SrcMgr::C_User);
  }

  [[nodiscard]] SourceLocation locate(const Location &Where) const {
    return Manager->translateLineCol(fileOf(Where.File), Where.Line,
                                     Where.Column);
  }

  void attach(const DiagnosticBuilder &To, const Fix &Offered) const {
    for (const Edit &Change : Offered.Edits) {
      const SourceLocation Begin =
          Manager->getComposedLoc(fileOf(Change.File), Change.Offset);
      const SourceLocation End =
          Begin.getLocWithOffset(static_cast<int>(Change.Replaces.size()));
      To << FixItHint::CreateReplacement(
          CharSourceRange::getCharRange(Begin, End), Change.Text);
    }
  }

  /// clang-tidy's --fix applies a warning's fix, and not a note's.
  void report(const Finding &Found) {
    const SourceLocation Where = locate(Found.Where);
    {
      const DiagnosticBuilder Warning = diag(Where, "%0");
      Warning << Found.lead().Message;
      for (const Fix &Offered : Found.Fixes)
        if (Offered.IsSafe)
          attach(Warning, Offered);
    }
    for (const Note &N : notesOf(Found))
      diag(locate(N.Where), "%0", DiagnosticIDs::Note) << N.Message;
    for (const Fix &Offered : Found.Fixes)
      if (!Offered.IsSafe)
        attach(diag(Where, "%0", DiagnosticIDs::Note) << Offered.Description,
               Offered);
  }

  const Rule &Own;
  Host In;
  SourceManager *Manager = nullptr;
  std::shared_ptr<FileAnalysis> Shared;
};

} // namespace

void addChecks(tidy::ClangTidyCheckFactories &Factories, Host In) {
  for (const Rule &R : AllRules)
    if (!R.CheckKernel)
      Factories.registerCheckFactory(
          R.Name,
          [&R, In](StringRef /*Name*/, tidy::ClangTidyContext *Context) {
            return std::make_unique<RuleCheck>(R, In, Context);
          });
}

} // namespace backend_tidy
