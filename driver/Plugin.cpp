// The rules as a clang-tidy module, which sees other files through the cache.
#include "checks/Analysis.h"
#include "checks/Threads.h"
#include "driver/Configuration.h"
#include "driver/IncludeStubs.h"
#include "driver/ProjectFiles.h"
#include "driver/Report.h"
#include "driver/SourceText.h"
#include "driver/cache/Assembly.h"

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>

using namespace clang;

namespace backend_tidy {
namespace {

/// The command line fills it, and keeps it within its size.
std::unique_ptr<cache::Store> openUsualCache() {
  const std::string Folder = cache::usualFolder();
  if (!llvm::sys::fs::is_directory(Folder))
    return nullptr;
  return expectedToOptional(cache::Store::open(Folder, /*Megabytes=*/0))
      .value_or(nullptr);
}

/// Entries are named after the program that wrote them.
std::string programBesidePlugin() {
  Dl_info Own{};
  dladdr(reinterpret_cast<void *>(&programBesidePlugin), &Own);
  return joinPath(llvm::sys::path::parent_path(canonicalPath(Own.dli_fname)),
                  "../bin/backend-tidy");
}

/// The one analysis of a file, which all its checks share.
class FileAnalysis {
public:
  explicit FileAnalysis(const SourceManager &Manager) {
    if (const OptionalFileEntryRef Main =
            Manager.getFileEntryRefForID(Manager.getMainFileID()))
      MainFile = Manager.getFileManager().getCanonicalName(*Main);
    if (llvm::Error Invalid = loadConfiguration(MainFile).moveInto(Config))
      Fault = toString(std::move(Invalid));
    Config.include(MainFile);
  }

  /// clang-tidy makes a file's checks together, and destroys them together.
  static std::shared_ptr<FileAnalysis> of(const SourceManager &Manager,
                                          Preprocessor &Lexer) {
    static thread_local std::pair<const SourceManager *,
                                  std::weak_ptr<FileAnalysis>>
        Last;
    if (auto Shared = Last.second.lock(); Shared && Last.first == &Manager)
      return Shared;
    auto Made = std::make_shared<FileAnalysis>(Manager);
    Made->IsProjectFile = projectTest(Made->Config, Lexer);
    Lexer.addPPCallbacks(
        std::make_unique<IncludeStubs>(Made->Config.StubbedIncludes));
    Last = {&Manager, Made};
    return Made;
  }

  void enable(const Rule &R) {
    if (llvm::is_contained(Config.Rules, &R))
      Enabled.push_back(&R);
  }

  const Results &results(ASTContext &AST) {
    if (Found)
      return *Found;
    const SourceManager &Manager = AST.getSourceManager();
    for (const auto &[File, Contents] :
         make_range(Manager.fileinfo_begin(), Manager.fileinfo_end()))
      if (IsProjectFile(File))
        Read.insert(Manager.getFileManager().getCanonicalName(File));
    Config.Rules = Enabled;
    const std::unique_ptr<cache::Store> Cache = openUsualCache();
    cache::Shelf Kept(Cache.get(), Config, programBesidePlugin());
    Results &Whole = Found.emplace();
    onLargeStack([&] {
      Whole = cache::analyseAmongEnrolled(
          MainFile,
          Analysis(Config.Settings, Enabled).gather(AST, IsProjectFile), Config,
          Kept);
    });
    SourceText Text;
    dropSuppressed(Whole.Findings, Text);
    return Whole;
  }

  std::string MainFile;
  /// The files of this translation unit.
  llvm::StringSet<> Read;
  /// What is wrong with the configuration, until a check has said so.
  std::string Fault;

private:
  Configuration Config;
  flow::Sources::FileTest IsProjectFile;
  std::vector<const Rule *> Enabled;
  std::optional<Results> Found;
};

class RuleCheck final : public tidy::ClangTidyCheck {
public:
  RuleCheck(const Rule &Own, tidy::ClangTidyContext *Context)
      : ClangTidyCheck(Own.Name, Context), Own(Own) {}

  void registerPPCallbacks(const SourceManager &Sources, Preprocessor *Lexer,
                           Preprocessor * /*Modules*/) override {
    Manager = &Lexer->getSourceManager();
    Shared = FileAnalysis::of(Sources, *Lexer);
    Shared->enable(Own);
  }

  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &Match) override {
    if (!Shared->Fault.empty())
      configurationDiag("%0", DiagnosticIDs::Error)
          << std::exchange(Shared->Fault, "");
    const Results &Whole = Shared->results(*Match.Context);
    for (const Finding &Found : Whole.Findings)
      if (Found.Rule == Own.Name)
        for (const Finding &Part : byPlaceInFile(Found))
          report(Part);
    for (const Gap &Unfinished : Whole.Gaps)
      if (StringRef Reason = Unfinished.Reason;
          Shared->Read.contains(Unfinished.Where.File) &&
          Reason.consume_back((" [" + Own.Name + "]").str()))
        diag(locate(Unfinished.Where), "%0", DiagnosticIDs::Remark) << Reason;
  }

private:
  /// A fault in another file stands at each call that leaves this one.
  [[nodiscard]] std::vector<Finding> byPlaceInFile(const Finding &Found) const {
    const auto IsRead = [&](const Location &Step) {
      return Shared->Read.contains(Step.File);
    };
    if (Found.Where.File == Shared->MainFile)
      return {Found};
    const bool Stays = !Found.FollowsPath && IsRead(Found.Where);
    std::vector<Finding> Parts;
    for (Origin From : Found.Origins) {
      const auto Steps = llvm::reverse(From.Steps);
      const auto Leaves = find_if(Steps, [&](const Location &Step) {
        return Step.File == Shared->MainFile;
      });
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

  [[nodiscard]] FileID fileOf(StringRef Path) const {
    const OptionalFileEntryRef File =
        Manager->getFileManager().getOptionalFileRef(Path);
    return File ? Manager->getOrCreateFileID(*File, SrcMgr::C_User) : FileID();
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
        if (Offered.KeepsBehaviour)
          attach(Warning, Offered);
    }
    for (const Note &N : notesOf(Found))
      diag(locate(N.Where), "%0", DiagnosticIDs::Note) << N.Message;
    for (const Fix &Offered : Found.Fixes)
      if (!Offered.KeepsBehaviour)
        attach(diag(Where, "%0", DiagnosticIDs::Note) << Offered.Description,
               Offered);
  }

  const Rule &Own;
  SourceManager *Manager = nullptr;
  std::shared_ptr<FileAnalysis> Shared;
};

class Module final : public tidy::ClangTidyModule {
public:
  void addCheckFactories(tidy::ClangTidyCheckFactories &Factories) override {
    for (const Rule &R : AllRules)
      Factories.registerCheckFactory(
          R.Name, [&R](StringRef /*Name*/, tidy::ClangTidyContext *Context) {
            return std::make_unique<RuleCheck>(R, Context);
          });
  }
};

} // namespace

static const tidy::ClangTidyModuleRegistry::Add<Module>
    // NOLINTNEXTLINE(bugprone-throwing-static-initialization)
    Registration("backend-tidy",
                 "PyTorch device backends and Vulkan compute code");

} // namespace backend_tidy
