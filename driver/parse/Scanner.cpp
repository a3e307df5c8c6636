#include "driver/parse/Scanner.h"

#include "driver/project/IncludeStubs.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Config/llvm-config.h"

using namespace clang;

namespace backend_tidy {

namespace {

class MissingHeaders final : public PPCallbacks {
public:
  explicit MissingHeaders(std::set<std::string> &Names) : Names(Names) {}

  bool FileNotFound(StringRef Name) override {
    Names.emplace(Name);
    return true;
  }

private:
  std::set<std::string> &Names;
};

} // namespace

class Scanner::Action final : public PreprocessOnlyAction {
public:
  Action(Scanner &Owner, Preamble &Out, std::unique_ptr<PPCallbacks> Absences)
      : Owner(Owner), Out(Out), Absences(std::move(Absences)) {}

private:
  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    const Configuration &Config = Owner.Config;
    // As in the parse, a missing header does not end it.
    PP.getDiagnostics().setFatalsAsError(true);
    // Otherwise each scan would read them from the disk again.
    for (const Directives &Read : llvm::make_second_range(Owner.Known))
      if (Read.Text)
        PP.getSourceManager().overrideFileContents(
            *Read.File, Read.Text->getMemBufferRef());
#if LLVM_VERSION_MAJOR >= 22
    PP.setDependencyDirectivesGetter(Getter);
#else
    PP.getPreprocessorOpts().DependencyDirectivesForFile =
        [this](FileEntryRef File) { return directivesOf(File); };
#endif
    PP.addPPCallbacks(std::move(Absences));
    PP.addPPCallbacks(logHeaders(PP, Config, Owner.Texts, Out));
    PreprocessOnlyAction::ExecuteAction();
    for (Header &One : Out.Headers)
      if (!One.Spelling.empty() && !isGuarded(PP, One.Path))
        One.Spelling.clear();
  }

  static bool isGuarded(const Preprocessor &PP, StringRef Path) {
    const OptionalFileEntryRef File =
        PP.getFileManager().getOptionalFileRef(Path);
    return File && PP.getHeaderSearchInfo().isFileMultipleIncludeGuarded(*File);
  }

  using MaybeDirectives =
      std::optional<ArrayRef<dependency_directives_scan::Directive>>;
  MaybeDirectives directivesOf(FileEntryRef File) {
    const auto [Entry, IsNew] = Owner.Known.try_emplace(File);
    Directives &Read = Entry->second;
    if (IsNew)
      if (const auto Text = getCompilerInstance()
                                .getSourceManager()
                                .getMemoryBufferForFileOrNone(File)) {
        Read.File = File;
        Read.Text = llvm::MemoryBuffer::getMemBufferCopy(
            Text->getBuffer(), Text->getBufferIdentifier());
        Read.AreValid = !scanSourceForDependencyDirectives(
            Text->getBuffer(), Read.Tokens, Read.All);
      }
    return Read.AreValid ? std::optional(ArrayRef(Read.All)) : std::nullopt;
  }

#if LLVM_VERSION_MAJOR >= 22
  struct DirectivesGetter final : DependencyDirectivesGetter {
    explicit DirectivesGetter(Action &From) : From(From) {}
    MaybeDirectives operator()(FileEntryRef File) override {
      return From.directivesOf(File);
    }
    /// Only modules need it.
    std::unique_ptr<DependencyDirectivesGetter>
    cloneFor(FileManager & /*Files*/) override {
      return nullptr;
    }
    Action &From;
  } Getter{*this};
#endif

  Scanner &Owner;
  Preamble &Out;
  std::unique_ptr<PPCallbacks> Absences;
};

Preamble Scanner::scan(const SourceFile &File) {
  Preamble Found;
  // The parse reports any error.
  Clang.run(
      File, [](CompilerInvocation &) {},
      [&] {
        return std::make_unique<Action>(
            *this, Found,
            std::make_unique<IncludeStubs>(Config.StubbedIncludes));
      });
  return Found;
}

std::set<std::string> Scanner::missingHeaders(const SourceFile &File) {
  Preamble Found;
  std::set<std::string> Names;
  Clang.run(
      File, [](CompilerInvocation &) {},
      [&] {
        return std::make_unique<Action>(
            *this, Found, std::make_unique<MissingHeaders>(Names));
      });
  return Names;
}

} // namespace backend_tidy
