#include "driver/parse/Parser.h"

#include "checks/models/Libraries.h"
#include "driver/parse/Compilation.h"
#include "driver/parse/HeaderLog.h"
#include "driver/parse/Instantiations.h"
#include "driver/parse/KernelClasses.h"
#include "driver/parse/ParseErrors.h"
#include "driver/parse/StandIns.h"
#include "driver/project/IncludeStubs.h"
#include "driver/project/ProjectFiles.h"

#include "clang/AST/ASTMutationListener.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace backend_tidy {
namespace {

struct Job : ParseJob {
  ParsedFile Result = {};
  KernelSource Main = {}; ///< Only where KernelClasses may change it.
  HeaderTexts Texts = {};
  Preamble Log = Preamble();
  std::shared_ptr<PCHBuffer> Precompiled = std::make_shared<PCHBuffer>();
  bool HasAST = false;
  /// The first use of a library whose headers are not there.
  std::optional<Location> LackingLibrary = {};
};

class Gatherer final : public SemaConsumer, ASTMutationListener {
public:
  Gatherer(Job &Current, Preprocessor &Lexer)
      : Current(Current), Files(Lexer, projectTest(Current.Config, Lexer),
                                Current.Config.Roots.front()) {}

  /// Libraries are modelled by name. A body stays where it may be all that
  /// instantiates a template of the project's.
  bool shouldSkipFunctionBody(Decl *D) override {
    const SourceManager &Manager = Files.manager();
    const SourceLocation Where = Manager.getExpansionLoc(D->getLocation());
    if (D->isTemplated() || Files.isInProject(Where))
      return false;
    if (Manager.isInSystemHeader(Where))
      return true;
    const Preamble &Log = Current.Log;
    return !Log.Headers[Log.Positions.lookup(Manager.getFileEntryForID(
                            Manager.getFileID(Where)))]
                .SeesProject;
  }

  void InitializeSema(Sema &Actions) override {
    addStandIns(Actions, Words, Lacking);
    if (Current.SkipsLibraryBodies)
      Filter.emplace(Actions,
                     Names.emplace(Actions.getASTContext(), Files, Words));
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (const Decl *Declared : Group)
      if (const auto *F = dyn_cast<FunctionDecl>(Declared);
          F && F->isTemplateInstantiation())
        Completed.insert(F);
    if (Filter)
      Filter->prune();
    return true;
  }
  void HandleInterestingDecl(DeclGroupRef /*Precompiled*/) override {}
  void HandleTagDeclDefinition(TagDecl *Tag) override {
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Tag);
        Class && Class->getTemplateInstantiationPattern())
      Completed.insert(Class);
  }
  ASTMutationListener *GetASTMutationListener() override { return this; }
  void CompletedImplicitDefinition(const FunctionDecl *F) override {
    Completed.insert(F);
  }

  void HandleTranslationUnit(ASTContext &AST) override {
    Current.HasAST = true;
    if (Lacking.isValid())
      Current.LackingLibrary = Files.locate(Lacking);
    // A PCH with an error is of no use.
    if (!Current.Headers.empty() && AST.getDiagnostics().hasErrorOccurred())
      return;
    const bool IsWhole = Current.Base.empty() || Current.WantsCatalogue;
    Current.Result.Gathered =
        RuleRunner(Current.Config.Settings, Current.Config.Rules)
            .gather(AST, Files, IsWhole ? nullptr : &Completed,
                    [&](const ASTRuleContext &Unit) {
                      if (!Current.WantsCatalogue)
                        return;
                      auto &Made = Current.Result.Catalogue =
                          std::make_shared<verify::Catalogue>();
                      describeDeclarations(Unit, *Made);
                      describeUses(Unit, *Made);
                      describeLinkage(Unit, Current.Config.Settings, *Made);
                    });
  }

private:
  Job &Current;
  flow::Sources Files;
  SourceLocation Lacking;
  flow::Completions Completed;
  model::LibraryNames Words{Current.Config.Settings};
  std::optional<flow::Lowering> Names;
  std::optional<InstantiationFilter> Filter;
};

class GatherAction final : public ASTFrontendAction {
public:
  explicit GatherAction(Job &Current) : Current(Current) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef /*File*/) override {
    const Configuration &Config = Current.Config;
    // After a fatal error, Clang would instantiate no more templates.
    Compiler.getDiagnostics().setFatalsAsError(true);
    Preprocessor &PP = Compiler.getPreprocessor();
    PP.addPPCallbacks(std::make_unique<IncludeStubs>(Config.StubbedIncludes,
                                                     &Current.Result.Stubs));
    auto Kernels =
        std::make_unique<KernelClasses>(Config.StubbedIncludes, Current.Main);
    for (const std::string &InBase : Current.Stubs)
      Kernels->FileNotFound(InBase);
    PP.addPPCallbacks(std::move(Kernels));
    PP.addPPCallbacks(logHeaders(PP, Config, Current.Texts, Current.Log));
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(std::make_unique<Gatherer>(Current, PP));
    if (Current.Headers.empty())
      return std::move(Consumers.front());
    Consumers.push_back(std::make_unique<PCHGenerator>(
        PP, Compiler.getModuleCache(), /*OutputFile=*/"", /*isysroot=*/"",
        Current.Precompiled,
#if LLVM_VERSION_MAJOR >= 22
        Compiler.getCodeGenOpts(),
#endif
        ArrayRef<std::shared_ptr<ModuleFileExtension>>(),
        /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

  TranslationUnitKind getTranslationUnitKind() override {
    return Current.Headers.empty() ? TU_Complete : TU_Prefix;
  }

private:
  Job &Current;
};

} // namespace

static void adjust(CompilerInvocation &Invocation, Job &Wanted) {
  FrontendOptions &Frontend = Invocation.getFrontendOpts();
  PreprocessorOptions &Lexing = Invocation.getPreprocessorOpts();
  Frontend.DisableFree = true;
  Frontend.SkipFunctionBodies = Wanted.SkipsLibraryBodies;
  Invocation.getLangOpts().PCHInstantiateTemplates = true;
  if (!Wanted.Base.empty()) {
    Lexing.ImplicitPCHInclude = Wanted.Base;
    // The cache has compared contents, where Clang would compare times.
    Lexing.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
    // It has these already.
    Lexing.Macros.clear();
    Lexing.MacroIncludes.clear();
    Lexing.Includes.clear();
  }
  if (Wanted.Headers.empty()) {
    if (Wanted.Config.StubbedIncludes.empty())
      return;
    Wanted.Main.Text = Wanted.Config.Tree.read(Wanted.File.Path).value_or("");
    if (StringRef(Wanted.Main.Text).contains(model::KernelClassSuffix))
      Lexing.addRemappedFile(
          Frontend.Inputs.front().getFile(),
          llvm::MemoryBuffer::getMemBuffer(Wanted.Main.Text).release());
    return;
  }
  const std::string Name =
      "/backend-tidy/" + std::to_string(llvm::xxh3_64bits(Wanted.Headers));
  Lexing.addRemappedFile(
      Name, llvm::MemoryBuffer::getMemBufferCopy(Wanted.Headers).release());
  Frontend.Inputs = {{Name, Frontend.Inputs.front().getKind()}};
  Invocation.getLangOpts().CompilingPCH = true;
}

ParsedFile parse(const ParseJob &Wanted) {
  Job Current{Wanted};
  ParsedFile &Result = Current.Result;
  Compilation Clang(Wanted.File.Directory, Wanted.Config.Tree);
  Result.Stubs = Wanted.Stubs;
  const std::vector<Incomplete> Errors = Clang.run(
      Wanted.File,
      [&](CompilerInvocation &Invocation) { adjust(Invocation, Current); },
      [&] { return std::make_unique<GatherAction>(Current); });
  Current.Main.registerIn(Result.Gathered);
  attachErrors(Result.Gathered.Code.Losses, Errors);
  Result.Failures =
      rootCauses(Errors, Current.LackingLibrary, Wanted.Config.Tree);
  Result.Gathered.Code.IsLost =
      !Current.HasAST ||
      llvm::any_of(Result.Failures, [](const Incomplete &Failure) {
        return Failure.Kind == IncompleteReason::Encoding;
      });
  for (const Header &Read : Current.Log.Headers)
    if (!Read.Path.empty())
      Result.Inputs.push_back(Read.Path);
  Result.Consulted.assign(Clang.consulted().begin(), Clang.consulted().end());
  Result.Views.assign(Current.Log.Views.begin(), Current.Log.Views.end());
  Result.Precompiled = std::move(Current.Precompiled->Data);
  return std::move(Result);
}

} // namespace backend_tidy
