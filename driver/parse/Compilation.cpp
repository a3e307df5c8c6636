#include "driver/parse/Compilation.h"

#include "checks/flow/lower/Sources.h"
#include "driver/parse/WatchedDisk.h"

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

/// Keeps the first error in the source, and the first in the command line.
class ErrorCollector final : public DiagnosticConsumer {
public:
  explicit ErrorCollector(const SourceFile &File) : File(File) {}

  std::optional<Gap> SourceError;
  std::string CommandError;

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Found) override {
    if (Level < DiagnosticsEngine::Error || SourceError)
      return;
    SmallString<128> Message;
    Found.FormatDiagnostic(Message);
    if (Found.getLocation().isInvalid()) {
      if (CommandError.empty())
        CommandError = Message.str();
      return;
    }
    Location Where = flow::Sources(Found.getSourceManager(), [](FileEntryRef) {
                       return false;
                     }).locate(Found.getLocation());
    if (Where.File.empty())
      Where = {File.Path, 1, 1};
    if (Found.getID() == diag::err_pp_file_not_found)
      Message += "; generate or install it, add -IFOLDER under 'compile: "
                 "add', or list it under 'compile: stub-includes'";
    else
      Message.append({"; mend the code or its flags", AllowanceAdvice});
    SourceError = {std::move(Where), Message.str().str()};
  }

private:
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
        canonicalPath(CLANG_RESOURCE_FOLDER "/include/omp.h");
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

std::optional<Gap>
Compilation::run(const SourceFile &File,
                 llvm::function_ref<void(CompilerInvocation &)> Adjust,
                 std::unique_ptr<FrontendAction> Action) {
  ErrorCollector Errors(File);
  Launcher Launch(Adjust, std::move(Action));
  if (!HasDirectory) {
    Errors.CommandError = "its folder '" + File.Directory + "' does not exist";
  } else {
    tooling::ToolInvocation Invocation(
        tooling::getInsertArgumentAdjuster(
            {"-Wno-everything", "-fno-caret-diagnostics", "-fno-spell-checking",
             "-ferror-limit=0",
             // In that omp.h, the attribute has an argument.
             "-D__malloc__(...)=__malloc__",
             "-resource-dir=" CLANG_RESOURCE_FOLDER},
            tooling::ArgumentInsertPosition::END)(withoutOutputs(File),
                                                  File.Path),
        &Launch, Files.get(), std::make_shared<PCHContainerOperations>());
    Invocation.setDiagnosticConsumer(&Errors);
    Invocation.run();
  }
  if (Errors.SourceError || Errors.CommandError.empty())
    return Errors.SourceError;
  return Gap{{File.Path},
             "cannot parse this file: " + Errors.CommandError +
                 "; generate the compilation database again, or change its "
                 "flags under 'compile'"};
}

} // namespace backend_tidy
