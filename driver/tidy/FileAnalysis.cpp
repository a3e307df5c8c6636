#include "driver/tidy/FileAnalysis.h"

#include "checks/support/Threads.h"
#include "driver/project/IncludeStubs.h"
#include "driver/project/ProjectFiles.h"
#include "driver/project/SourceText.h"
#include "driver/tidy/Workspace.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace backend_tidy {

FileAnalysis::FileAnalysis(Preprocessor &Lexer, Host In) : In(In) {
  const SourceManager &Manager = Lexer.getSourceManager();
  if (const OptionalFileEntryRef Main =
          Manager.getFileEntryRefForID(Manager.getMainFileID()))
    MainFile = Manager.getFileManager().getCanonicalName(*Main);
  if (llvm::Error Invalid = loadConfiguration(MainFile).moveInto(Config))
    Fault = toString(std::move(Invalid));
  Config.include(MainFile);
  IsProjectFile = projectTest(Config, Lexer);
  Files.emplace(Lexer, IsProjectFile, Config.Roots.front());
  Lexer.addPPCallbacks(std::make_unique<IncludeStubs>(Config.StubbedIncludes));
}

std::shared_ptr<FileAnalysis> FileAnalysis::of(Preprocessor &Lexer, Host In) {
  static thread_local std::pair<const Preprocessor *,
                                std::weak_ptr<FileAnalysis>>
      Last;
  if (auto Shared = Last.second.lock(); Shared && Last.first == &Lexer)
    return Shared;
  auto Made = std::make_shared<FileAnalysis>(Lexer, In);
  Last = {&Lexer, Made};
  return Made;
}

void FileAnalysis::enable(const Rule &R) {
  if (llvm::is_contained(Config.Rules, &R))
    Enabled.push_back(&R);
}

Results FileAnalysis::analyse(ASTContext &AST) {
  const SourceManager &Manager = AST.getSourceManager();
  const StringRef Text = Manager.getBufferData(Manager.getMainFileID());
  // Reading clangd's preamble back would take longer than the parse.
  const flow::Completions None;
  Facts Own = RuleRunner(Config.Settings, Enabled)
                  .gather(AST, *Files, In == Host::Clangd ? &None : nullptr);
  Results Whole = Workspace::analyse({MainFile, Text, std::move(Own),
                                      AST.getDiagnostics().getNumErrors(),
                                      In == Host::ClangTidy},
                                     Config);
  keepPathsThrough(Whole.Findings,
                   [&](StringRef File) { return Read.contains(File); });
  SourceText Sources(Config.Tree);
  Sources.provide(MainFile, Text);
  dropSuppressed(Whole.Findings, Sources);
  return Whole;
}

/// A fault in another file stands at each call that leaves this one.
std::vector<Finding> FileAnalysis::byPlaceInFile(const Finding &Found) const {
  const auto IsRead = [&](const Location &Step) {
    return Read.contains(Step.File);
  };
  if (Found.Where.File == MainFile)
    return {Found};
  const bool Stays = !Found.FollowsPath && IsRead(Found.Where);
  std::vector<Finding> Parts;
  for (Origin From : Found.Origins) {
    const auto Steps = llvm::reverse(From.Steps);
    const auto Leaves = find_if(
        Steps, [&](const Location &Step) { return Step.File == MainFile; });
    if (Leaves == Steps.end() && !all_of(Steps, IsRead))
      continue;
    const Location Where =
        Leaves == Steps.end() || Stays ? Found.Where : *Leaves;
    if (Where != Found.Where)
      From.Notes.push_back({Found.Where, "the call that gets it is here"});
    Parts.push_back(
        {Found.Rule, Where, Found.Function, {std::move(From)}, Found.Fixes});
  }
  settle(Parts);
  return Parts;
}

const Results &FileAnalysis::results(ASTContext &AST) {
  if (Shown)
    return *Shown;
  Results &Out = Shown.emplace();
  if (Enabled.empty())
    return Out;
  const SourceManager &Manager = AST.getSourceManager();
  Read.insert(MainFile);
  if (In == Host::ClangTidy)
    for (const auto &[File, Contents] :
         make_range(Manager.fileinfo_begin(), Manager.fileinfo_end()))
      if (IsProjectFile(File))
        Read.insert(Manager.getFileManager().getCanonicalName(File));
  std::ranges::sort(Enabled);
  Config.Rules = Enabled;
  Results Whole;
  onLargeStack([&] { Whole = analyse(AST); });
  for (const Finding &Found : Whole.Findings)
    llvm::append_range(Out.Findings, byPlaceInFile(Found));
  for (const Incomplete &Unfinished : Whole.Unchecked)
    // The host shows parse errors itself.
    if (Unfinished.Rule && Read.contains(Unfinished.Where.File))
      Out.Unchecked.insert(Unfinished);
  return Out;
}

} // namespace backend_tidy
