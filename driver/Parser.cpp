#include "driver/Parser.h"

#include "checks/model/Syntax.h"
#include "driver/IncludeStubs.h"
#include "driver/WatchedDisk.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Tooling/ArgumentsAdjusters.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace backend_tidy {
namespace {

struct Job : ParseJob {
  ParsedFile Result = {};
  bool HasAST = false;

  [[nodiscard]] flow::Sources::FileTest projectTest() const {
    return [this](StringRef Path) { return Config.isProjectFile(Path); };
  }
};

/// Keeps the first error in the source, and the first in the command line.
class ErrorCollector final : public DiagnosticConsumer {
public:
  explicit ErrorCollector(Job &Current) : Current(Current) {}

  std::string CommandError;

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Found) override {
    if (Level < DiagnosticsEngine::Error || Current.Result.Failure)
      return;
    SmallString<128> Message;
    Found.FormatDiagnostic(Message);
    if (Found.getLocation().isInvalid()) {
      if (CommandError.empty())
        CommandError = Message.str();
      return;
    }
    Location Where =
        flow::Sources(Found.getSourceManager(), Current.projectTest())
            .locate(Found.getLocation());
    if (Where.File.empty())
      Where = {Current.File.Path, 1, 1};
    else if (Where.File != Current.File.Path)
      Message += " (while parsing " + displayPath(Current.File.Path) + ")";
    Message += Found.getID() == diag::err_pp_file_not_found
                   ? "; generate or install it, add its folder under 'compile: "
                     "add', or list it under 'compile: stub-includes'"
                   : "; mend the code or its flags, or list the file under "
                     "'allow-parse-errors'";
    Current.Result.Failure = {std::move(Where), Message.str().str()};
  }

private:
  Job &Current;
};

class Gatherer final : public ASTConsumer {
public:
  Gatherer(Job &Current, const SourceManager &Manager)
      : Current(Current), Files(Manager, Current.projectTest()) {}

  /// Libraries are modelled by name. Their templates stay, as they may be all
  /// that instantiates the project's own. A body in a project header is needed
  /// once, unless it registers kernels for whichever block calls it.
  bool shouldSkipFunctionBody(Decl *D) override {
    if (D->isTemplated())
      return false;
    if (!Files.isInProject(D->getLocation()))
      return true;
    const auto *F = dyn_cast<FunctionDecl>(D);
    const Location Where = Files.locate(D->getLocation());
    if (!F || Where.File == Current.File.Path || model::takesLibrary(*F))
      return false;
    // A rule follows these into each other, in whichever file it meets them.
    if (const auto *Method = dyn_cast<CXXMethodDecl>(F);
        Method && model::isTensorImpl(*Method->getParent()))
      return false;
    std::string Key = (Where.File + ":" + Twine(Where.Line) + ":" +
                       Twine(Where.Column) + ":" + F->getNameAsString())
                          .str();
    if (Current.KnownBodies.contains(Key))
      return true;
    Current.Result.HeaderBodies.push_back(std::move(Key));
    return false;
  }

  void HandleTranslationUnit(ASTContext &AST) override {
    Current.HasAST = true;
    Current.Result.Gathered = Current.Rules.gather(
        AST, Current.projectTest(), [&](const Inspection &Unit) {
          if (!Current.WantsCatalogue)
            return;
          auto &Made = Current.Result.Catalogue =
              std::make_shared<verify::Catalogue>();
          describeDeclarations(Unit, *Made);
          describeLinkage(Unit, Current.Config.Settings, *Made);
        });
    const SourceManager &Manager = AST.getSourceManager();
    for (const auto &[Entry, Contents] :
         make_range(Manager.fileinfo_begin(), Manager.fileinfo_end()))
      if (const StringRef Path =
              Manager.getFileManager().getCanonicalName(Entry);
          Current.Config.isProjectFile(Path))
        Current.Result.Inputs.emplace_back(Path);
  }

private:
  Job &Current;
  flow::Sources Files;
};

class GatherAction final : public ASTFrontendAction {
public:
  explicit GatherAction(Job &Current) : Current(Current) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef /*File*/) override {
    Compiler.getFrontendOpts().SkipFunctionBodies = true;
    // After a fatal error, Clang would instantiate no more templates.
    Compiler.getDiagnostics().setFatalsAsError(true);
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<IncludeStubs>(Current.Config.StubbedIncludes));
    return std::make_unique<Gatherer>(Current, Compiler.getSourceManager());
  }

private:
  Job &Current;
};

} // namespace

static std::vector<std::string> parsingCommand(const SourceFile &File) {
  using namespace tooling;
  CommandLineArguments Command = File.Command;
  for (const ArgumentsAdjuster &Adjust :
       {getClangStripOutputAdjuster(), getClangStripDependencyFileAdjuster(),
        getStripPluginsAdjuster(), getClangSyntaxOnlyAdjuster(),
        getInsertArgumentAdjuster({"-Wno-everything", "-fno-caret-diagnostics",
                                   "-fno-spell-checking", "-ferror-limit=0",
                                   "-resource-dir=" CLANG_RESOURCE_FOLDER},
                                  ArgumentInsertPosition::END)})
    Command = Adjust(Command, File.Path);
  return Command;
}

ParsedFile parse(const ParseJob &Wanted) {
  const SourceFile &File = Wanted.File;
  Job Current{Wanted};
  ErrorCollector Errors(Current);
  const auto Disk = llvm::makeIntrusiveRefCnt<WatchedDisk>();
  if (!llvm::sys::fs::exists(File.Path)) {
    Errors.CommandError = "it does not exist";
  } else if (Disk->setCurrentWorkingDirectory(File.Directory)) {
    Errors.CommandError = "its folder '" + File.Directory + "' does not exist";
  } else {
    const auto Files =
        llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Disk);
    tooling::ToolInvocation Invocation(parsingCommand(File),
                                       std::make_unique<GatherAction>(Current),
                                       Files.get());
    Invocation.setDiagnosticConsumer(&Errors);
    Invocation.run();
  }
  // A flag that only GCC knows is no failure, so long as Clang parses without
  // it.
  if (!Current.HasAST) {
    Current.Result.Gathered.Code.HasErrors = true;
    Current.Result.Failure = {{File.Path, 1, 1},
                              "cannot parse this file: " + Errors.CommandError +
                                  "; generate the compilation database again, "
                                  "or change its flags under 'compile'"};
  }
  Current.Result.Consulted.assign(Disk->Consulted.begin(),
                                  Disk->Consulted.end());
  return std::move(Current.Result);
}

} // namespace backend_tidy
