#include "driver/parse/HeaderLog.h"

#include "checks/support/Digest.h"
#include "driver/project/ProjectFiles.h"

#include "clang/Lex/ExternalPreprocessorSource.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace backend_tidy {

static LangOptions anyDialect() {
  LangOptions Options;
  Options.CPlusPlus = Options.CPlusPlus11 = Options.CPlusPlus14 = true;
  Options.LineComment = Options.RawStringLiterals = true;
  return Options;
}

size_t preambleSize(StringRef Text) {
  return Lexer::ComputePreamble(Text, anyDialect()).Size;
}

static uint64_t hashOf(StringRef Word) { return llvm::xxh3_64bits(Word) >> 1; }

static HeaderText read(StringRef Text) {
  const LangOptions Dialect = anyDialect();
  HeaderText Read{.Preamble = preambleSize(Text)};
  Lexer Raw({}, Dialect, Text.begin(), Text.begin(), Text.end());
  llvm::DenseSet<StringRef> Met;
  StringRef Directive; // "#" until its name is known; empty in code.
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    if (Next.isAtStartOfLine())
      Directive = Next.is(tok::hash) ? "#" : "";
    if (Next.isNot(tok::raw_identifier))
      continue;
    const StringRef Word = Next.getRawIdentifier();
    if (Directive == "#")
      Directive = Word;
    else if (Directive.empty() && Met.insert(Word).second)
      Read.Words.emplace_back(hashOf(Word), Word);
    else if (Directive.starts_with("if") || Directive.starts_with("elif"))
      Read.Tests.emplace_back(Word.data() - Text.data(), Word);
  }
  return Read;
}

namespace {

class HeaderLog final : public PPCallbacks {
public:
  HeaderLog(Preprocessor &PP, flow::Sources::FileTest IsProjectFile,
            StringRef Root, HeaderTexts &Texts, Preamble &Out)
      : PP(PP), Manager(PP.getSourceManager()), IsProjectFile(IsProjectFile),
        Files(Manager, std::move(IsProjectFile)), Root(Root), Texts(Texts),
        Out(Out) {}

  void InclusionDirective(SourceLocation Hash, const Token & /*Keyword*/,
                          StringRef Name, bool IsAngled,
                          CharSourceRange /*Range*/, OptionalFileEntryRef File,
                          StringRef /*Folder*/, StringRef /*Relative*/,
                          const Module * /*Suggested*/, bool /*IsImported*/,
                          SrcMgr::CharacteristicKind /*Kind*/) override {
    if (!File)
      return;
    const bool IsNew = !Out.Positions.contains(*File);
    const unsigned Included = positionOf(*File);
    Frame &From = Stack.back();
    Out.Headers[From.Position].Includes.push_back(Included);
    Out.Headers[From.Position].SeesProject |= Out.Headers[Included].SeesProject;
    IsNextAtTop = isInPreamble(Hash) && From.IsAtTop;
    noteTestsBefore(Manager.getFileOffset(Hash));
    Out.Headers[Included].IsAtTop |= IsNew && IsNextAtTop;
    if (isInProject() && Out.Headers[Included].Spelling.empty())
      Out.Headers[Included].Spelling =
          IsAngled ? ("<" + Name + ">").str() : nameFromAnywhere(Name, *File);
  }

  void LexedFileChanged(FileID Id, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind /*Kind*/,
                        FileID /*Previous*/,
                        SourceLocation /*Where*/) override {
    if (Reason == LexedFileChangeReason::ExitFile) {
      leave();
      return;
    }
    const OptionalFileEntryRef File = Manager.getFileEntryRefForID(Id);
    const StringRef Text = Manager.getBufferData(Id);
    Frame Entered{Id, 0, IsNextAtTop};
    if (Stack.empty()) {
      Out.Headers.push_back({.InProject = true});
      if (File)
        Out.Positions[*File] = 0;
      Main = read(Text.take_front(preambleSize(Text)).str());
      Entered.Text = &Main;
    } else if (File) {
      Entered.Position = positionOf(*File);
      Entered.Text = IsPastPreamble ? nullptr : &textOf(Entered.Position, Text);
    }
    if (Entered.Text)
      Entered.Tests = Entered.Text->Tests;
    Stack.push_back(std::move(Entered));
  }

  void EndOfMainFile() override {
    if (!Stack.empty() && !Stack.front().Seen.empty())
      Out.Views.insert(viewOf(Stack.front()));
  }

  /// Which of two definitions lasts depends on their order.
  void MacroDefined(const Token &Name, const MacroDirective *New) override {
    noteDirective(Name);
    if (const MacroDirective *Old = New->getPrevious();
        Old && Old->isDefined() &&
        !Old->getMacroInfo()->isIdenticalTo(*New->getMacroInfo(), PP,
                                            /*Syntactically=*/true))
      noteReplacement(Name, *Old, isInProject());
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &Old,
                      const MacroDirective * /*New*/) override {
    noteDirective(Name);
    if (const MacroDirective *Removed = Old.getLocalDirective())
      noteReplacement(Name, *Removed, isInProject());
  }

private:
  struct Frame {
    FileID Id;
    unsigned Position;
    bool IsAtTop; ///< No code surrounds its inclusion.
    /// Null past the preamble, and for the command line's macros and includes.
    const HeaderText *Text = nullptr;
    ArrayRef<std::pair<size_t, std::string>> Tests = {}; ///< Those to come.
    std::set<uint64_t> Seen = {};
  };
  enum Use : uint8_t { Tested, Replaced, Mentioned };

  [[nodiscard]] bool isInProject() const {
    return Out.Headers[Stack.back().Position].InProject;
  }

  /// Also notices when the main file's own has ended.
  bool isInPreamble(SourceLocation Where) {
    const HeaderText *Text = Stack.back().Text;
    const bool IsIn =
        !Text ||
        Manager.getFileOffset(Manager.getExpansionLoc(Where)) < Text->Preamble;
    IsPastPreamble |= !IsIn && Stack.size() == 1;
    return IsIn;
  }

  const HeaderText &textOf(unsigned Position, StringRef Text) {
    const auto [Known, IsNew] = Texts.try_emplace(Out.Headers[Position].Path);
    if (IsNew)
      Known->second = read(Text);
    return Known->second;
  }

  unsigned positionOf(FileEntryRef File) {
    const auto [Entry, IsNew] =
        Out.Positions.try_emplace(File, Out.Headers.size());
    if (IsNew) {
      const StringRef Path = Manager.getFileManager().getCanonicalName(File);
      const bool InProject = IsProjectFile(File);
      Out.Headers.push_back({Path.str(), static_cast<size_t>(File.getSize()),
                             InProject, InProject});
    }
    return Entry->second;
  }

  /// One that lies beside its includer is not found from elsewhere by its name.
  std::string nameFromAnywhere(StringRef Name, FileEntryRef File) {
    SmallString<256> Beside(llvm::sys::path::parent_path(
        Manager.getBufferName(Manager.getLocForStartOfFile(Stack.back().Id))));
    llvm::sys::path::append(Beside, Name);
    FileManager &Disk = Manager.getFileManager();
    return (Disk.getOptionalFileRef(Beside) == File
                ? Disk.getCanonicalName(File)
                : Name)
        .str();
  }

  /// The text is read for this, because a scan passes over a conditional that
  /// holds no directive.
  void noteTestsBefore(size_t Offset) {
    Frame &In = Stack.back();
    for (; !In.Tests.empty() && In.Tests.front().first < Offset;
         In.Tests = In.Tests.drop_front())
      noteWord(Tested, In.Tests.front().second, isInProject());
  }

  void noteDirective(const Token &Name) {
    if (isInProject())
      ProjectMacros.insert(hashOf(Name.getIdentifierInfo()->getName()));
  }

  void noteReplacement(const Token &Name, const MacroDirective &Old,
                       bool Counts) {
    isInPreamble(Name.getLocation());
    if (Manager.getFileID(Old.getLocation()) != Stack.back().Id)
      note(Replaced, *Name.getIdentifierInfo(), Old, Counts);
  }

  /// Libraries are taken to agree among themselves, in any order. So a
  /// library's macro counts only if \p Counts says so.
  void note(Use How, const IdentifierInfo &Name, const MacroDirective &Last,
            bool Counts) {
    const bool IsProjects = Files.isInProject(Last.getLocation());
    const MacroInfo *Body =
        Last.getDefinition().isUndefined() ? nullptr : Last.getMacroInfo();
    // A macro that has come and gone is as one that never was.
    if (IsPastPreamble || (!IsProjects && !Counts) ||
        (!Body && (!IsProjects || !wasLibrarys(Last))))
      return;
    Frame &In = Stack.back();
    if (!In.Seen
             .insert(flow::Digest(How, Name.getName(),
                                  IsProjects ? hashOfBody(Body) : 0)
                         .value())
             .second ||
        !IsProjects)
      return;
    if (const OptionalFileEntryRef Definer =
            Manager.getFileEntryRefForID(Manager.getFileID(Last.getLocation())))
      Out.Headers[In.Position].Needs.push_back(Out.Positions.lookup(*Definer));
    for (const Token &Part : Body ? Body->tokens() : ArrayRef<Token>())
      if (Part.is(tok::identifier))
        noteWord(Mentioned, Part.getIdentifierInfo()->getName(),
                 /*Counts=*/false);
  }

  bool wasLibrarys(const MacroDirective &Removal) {
    return Removal.getPrevious() &&
           !Files.isInProject(Removal.getPrevious()->getLocation());
  }

  void noteWord(Use How, StringRef Word, bool Counts) {
    const IdentifierTable &Known = PP.getIdentifierTable();
    if (!PP.getExternalSource() && Known.find(Word) == Known.end())
      return;
    const IdentifierInfo &Name = *PP.getIdentifierInfo(Word);
    if (Name.isOutOfDate())
      PP.getExternalSource()->updateOutOfDateIdentifier(Name);
    if (const MacroDirective *Last = PP.getLocalMacroDirectiveHistory(&Name))
      note(How, Name, *Last, Counts);
  }

  uint64_t hashOfBody(const MacroInfo *Body) {
    const auto [Entry, IsNew] = Bodies.try_emplace(Body, 1);
    if (IsNew && Body) {
      flow::Digest Tokens(Body->isFunctionLike());
      for (const IdentifierInfo *Parameter : Body->params())
        Tokens.add(Parameter->getName());
      for (const Token &Part : Body->tokens())
        Tokens.add(PP.getSpelling(Part));
      Entry->second = Tokens.value();
    }
    return Entry->second;
  }

  [[nodiscard]] uint64_t viewOf(const Frame &Of) const {
    StringRef Path = Out.Headers[Of.Position].Path;
    Path.consume_front(Root);
    flow::Digest View(Path);
    for (const uint64_t Macro : Of.Seen)
      View.add(Macro);
    return View.value();
  }

  /// A header's code may use any macro that it names. By its end, those from
  /// its own includes are there in every order.
  void leave() {
    if (const Frame &Left = Stack.back(); Left.Text) {
      noteTestsBefore(SIZE_MAX);
      for (const auto &[Hash, Word] : Left.Text->Words)
        if (ProjectMacros.contains(Hash) || PP.getExternalSource())
          noteWord(Mentioned, Word, /*Counts=*/false);
      if (isInProject() || !Left.Seen.empty())
        Out.Views.insert(viewOf(Left));
    }
    const bool SeesProject = Out.Headers[Stack.back().Position].SeesProject;
    Stack.pop_back();
    Out.Headers[Stack.back().Position].SeesProject |= SeesProject;
  }

  Preprocessor &PP;
  const SourceManager &Manager;
  flow::Sources::FileTest IsProjectFile;
  flow::Sources Files;
  StringRef Root;
  HeaderTexts &Texts;
  Preamble &Out;
  /// Spares most words a lookup, unless a precompiled header has further ones.
  llvm::DenseSet<uint64_t> ProjectMacros;
  HeaderText Main;
  std::vector<Frame> Stack;
  llvm::DenseMap<const MacroInfo *, uint64_t> Bodies;
  bool IsNextAtTop = true;
  bool IsPastPreamble = false;
};

} // namespace

std::unique_ptr<PPCallbacks> logHeaders(Preprocessor &Lexer,
                                        const Configuration &Config,
                                        HeaderTexts &Texts, Preamble &Into) {
  return std::make_unique<HeaderLog>(Lexer, projectTest(Config, Lexer),
                                     Config.Roots.front(), Texts, Into);
}

} // namespace backend_tidy
