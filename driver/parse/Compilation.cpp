#include "driver/parse/Compilation.h"

#include "checks/frontend/Recovery.h"
#include "driver/parse/SpareHeaders.h"
#include "driver/parse/WatchedDisk.h"
#include "driver/support/Installation.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Tooling/ArgumentsAdjusters.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/Path.h"

#include <glob.h>

using namespace clang;

namespace backend_tidy {
namespace {

class ErrorCollector final : public DiagnosticConsumer {
public:
  explicit ErrorCollector(const SourceFile &File) : File(File) {}

  std::vector<Incomplete> InSource;
  std::vector<std::string> InCommand;

  void BeginSourceFile(const LangOptions & /*Language*/,
                       const Preprocessor *Lexer) override {
    HasStarted |= Lexer != nullptr;
  }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Found) override {
    if (Level < DiagnosticsEngine::Error)
      return;
    SmallString<128> Text;
    Found.FormatDiagnostic(Text);
    Incomplete Made{{File.Path}, kindOf(Found.getID()), withoutStandIns(Text)};
    if (Found.getLocation().isValid()) {
      Made.Where = flow::Sources(Found.getSourceManager(), [](FileEntryRef) {
                     return false;
                   }).locate(Found.getLocation());
      if (Made.Where.File.empty())
        Made.Where = {File.Path, 1, 1};
    } else if (!HasStarted && Made.Kind == IncompleteReason::ParseError) {
      return InCommand.push_back(std::move(Made.Message));
    }
    InSource.push_back(std::move(Made));
  }

  bool HasStarted = false;

private:
  static IncompleteReason kindOf(unsigned Id) {
    switch (Id) {
    case diag::err_pp_file_not_found:
      return IncompleteReason::MissingHeader;
    case diag::err_unsupported_bom:
      return IncompleteReason::Encoding;
    case diag::err_cannot_open_file:
    case diag::err_pp_error_opening_file:
    case diag::err_fe_error_reading:
      return IncompleteReason::Unreadable;
    default:
      return IncompleteReason::ParseError;
    }
  }

  /// The user has not written their names, and means none of them.
  static std::string withoutStandIns(StringRef Message) {
    std::string Plain;
    for (const char C : Message.split("; did you mean").first)
      if (C != flow::StandInMark || Plain.empty() ||
          !isAsciiIdentifierContinue(Plain.back()))
        Plain += C;
    return Plain;
  }

  const SourceFile &File;
};

class Launcher final : public tooling::FrontendActionFactory {
public:
  Launcher(llvm::function_ref<void(CompilerInvocation &)> Adjust,
           std::unique_ptr<FrontendAction> Action)
      : Adjust(Adjust), Action(std::move(Action)) {}

  bool runInvocation(std::shared_ptr<CompilerInvocation> Invocation,
                     FileManager *Files,
                     std::shared_ptr<PCHContainerOperations> Containers,
                     DiagnosticConsumer *Errors) override {
    // The build's own is for another compiler, and its header is included too.
    Invocation->getPreprocessorOpts().ImplicitPCHInclude.clear();
    addSpareHeaders(*Invocation, Files->getVirtualFileSystem());
    Adjust(*Invocation);
    return FrontendActionFactory::runInvocation(std::move(Invocation), Files,
                                                std::move(Containers), Errors);
  }
  std::unique_ptr<FrontendAction> create() override {
    return std::move(Action);
  }

private:
  llvm::function_ref<void(CompilerInvocation &)> Adjust;
  std::unique_ptr<FrontendAction> Action;
};

} // namespace

static std::vector<std::string> withoutOutputs(const SourceFile &File) {
  using namespace tooling;
  CommandLineArguments Command = File.Command;
  for (const ArgumentsAdjuster &Adjust :
       {getClangStripOutputAdjuster(), getClangStripDependencyFileAdjuster(),
        getStripPluginsAdjuster(), getClangSyntaxOnlyAdjuster()})
    Command = Adjust(Command, File.Path);
  return Command;
}

std::vector<std::string> parsingFlags(const SourceFile &File) {
  using llvm::sys::path::extension;
  std::vector<std::string> Flags = withoutOutputs(File);
  std::erase_if(Flags, [&](StringRef Flag) {
    if (Flag.starts_with("-"))
      return Flag.starts_with("-W") && !Flag.starts_with("-Wp,");
    return extension(Flag) == extension(File.Path) &&
           canonicalPath(Flag, File.Directory) == File.Path;
  });
  llvm::append_values(Flags, File.Directory, extension(File.Path).str());
  return Flags;
}

/// GCC comes with omp.h, and Clang only with a further package. GCC's whole
/// folder would also hide headers that Clang needs its own of.
static const Overlay &borrowedHeaders() {
  static const Overlay Borrowed = [] {
    Overlay Made;
    const std::string Own =
        canonicalPath(clangResourceFolder() + "/include/omp.h");
    glob_t Found{};
    if (!Made.holds(Own) &&
        glob("/usr/lib/gcc/*/*/include/omp.h", 0, nullptr, &Found) == 0)
      Made.replace(Own, Found.gl_pathv[0]);
    globfree(&Found);
    return Made;
  }();
  return Borrowed;
}

Compilation::Compilation(StringRef Directory, const Overlay &Tree)
    : Disk(llvm::makeIntrusiveRefCnt<WatchedDisk>(Tree, borrowedHeaders())),
      Files(llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Disk)),
      HasDirectory(!Disk->setCurrentWorkingDirectory(Directory)) {}

Compilation::~Compilation() = default;

const std::set<std::string> &Compilation::consulted() const {
  return Disk->Consulted;
}

/// Takes out of \p Command the options for code generation that \p Errors name,
/// as with `-mtune=intel`. Returns whether there were any.
static bool dropRefusedFlags(std::vector<std::string> &Command,
                             ArrayRef<std::string> Errors) {
  return std::erase_if(Command, [&](StringRef Flag) {
           const std::string Value = ("'" + Flag.split('=').second + "'").str();
           return Flag.size() > 2 && Flag[0] == '-' &&
                  StringRef("fgmO").contains(Flag[1]) &&
                  any_of(Errors, [&](StringRef Error) {
                    return Error.contains(("'" + Flag + "'").str()) ||
                           (Flag.contains('=') && Error.contains(Value));
                  });
         }) != 0;
}

static Incomplete commandFailure(const SourceFile &File, const Twine &Cause) {
  return {{File.Path},
          IncompleteReason::Command,
          ("cannot parse this file: " + Cause).str()};
}

std::vector<Incomplete>
Compilation::run(const SourceFile &File,
                 llvm::function_ref<void(CompilerInvocation &)> Adjust,
                 ActionMaker MakeAction) {
  if (!HasDirectory)
    return {commandFailure(File, "its folder '" + File.Directory +
                                     "' does not exist")};
  std::vector<std::string> Command = tooling::getInsertArgumentAdjuster(
      {"-Wno-everything", "-fno-caret-diagnostics", "-fno-spell-checking",
       "-ferror-limit=0",
       // In that omp.h, the attribute has an argument.
       "-D__malloc__(...)=__malloc__",
       "-resource-dir=" + clangResourceFolder()},
      tooling::ArgumentInsertPosition::END)(withoutOutputs(File), File.Path);
  while (true) {
    ErrorCollector Errors(File);
    Launcher Launch(Adjust, MakeAction());
    tooling::ToolInvocation Invocation(
        Command, &Launch, Files.get(),
        std::make_shared<PCHContainerOperations>());
    Invocation.setDiagnosticConsumer(&Errors);
    Invocation.run();
    if (!Errors.HasStarted && Errors.InSource.empty()) {
      if (dropRefusedFlags(Command, Errors.InCommand))
        continue;
      return {commandFailure(File, Errors.InCommand.empty()
                                       ? "Clang does not take its command"
                                       : Errors.InCommand.back())};
    }
    // Its macros may choose other code. A map of modules has none.
    for (const StringRef Flag : Command)
      if (Flag.starts_with("@") && !Flag.ends_with(".modmap"))
        Errors.InSource.insert(Errors.InSource.begin(),
                               commandFailure(File, "the response file '" +
                                                        Flag.drop_front() +
                                                        "' does not exist"));
    return std::move(Errors.InSource);
  }
}

} // namespace backend_tidy
