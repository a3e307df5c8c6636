#include "checks/frontend/Recovery.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace backend_tidy::flow {

/// Calls \p Visit for the tokens from \p Begin on that the compiler has seen,
/// for as long as it returns true. Macros are not expanded.
static void forEachToken(const ASTContext &AST, const Sources &Files,
                         SourceLocation Begin,
                         llvm::function_ref<bool(const Token &)> Visit) {
  const SourceManager &Manager = AST.getSourceManager();
  const auto [File, Offset] = Manager.getDecomposedLoc(Begin);
  const StringRef Text = Manager.getBufferData(File);
  Lexer Raw(Manager.getLocForStartOfFile(File), AST.getLangOpts(), Text.begin(),
            Text.begin() + Offset, Text.end());
  bool IsInDirective = false;
  for (Token Next; Raw.LexFromRawLexer(Next), Next.isNot(tok::eof);) {
    if (Next.isAtStartOfLine())
      IsInDirective = Next.is(tok::hash);
    if (!IsInDirective && !Files.isSkipped(Next.getLocation()) && !Visit(Next))
      return;
  }
}

static char characterAt(SourceLocation Where, const SourceManager &Manager) {
  return Where.isValid() ? *Manager.getCharacterData(Where) : '\0';
}

namespace {

/// Collects the names in a run of tokens.
class TokenRun {
public:
  explicit TokenRun(SourceLocation Anchor) : Out{{}, Anchor} {}

  void add(const Token &Next) {
    if (Out.Range.getBegin().isInvalid())
      Out.Range.setBegin(Next.getLocation());
    Out.Range.setEnd(Next.getLocation());
    if (IsAfterCallee && Next.is(tok::l_paren))
      Out.HasCall |= !std::exchange(IsInCast, false);
    IsInCast |= Next.is(tok::raw_identifier) &&
                llvm::is_contained({"const_cast", "dynamic_cast",
                                    "reinterpret_cast", "static_cast"},
                                   Next.getRawIdentifier());
    if (Next.is(tok::raw_identifier))
      Out.Names.push_back(
          {Next.getRawIdentifier().str(),
           Last == tok::coloncolon && BeforeLast == tok::raw_identifier
               ? Out.Names.back().Name
               : "",
           Last == tok::period || Last == tok::arrow});
    BeforeLast = std::exchange(Last, Next.getKind());
    IsAfterCallee =
        Next.isOneOf(tok::greater, tok::greatergreater) ||
        (Next.is(tok::raw_identifier) &&
         !llvm::is_contained({"catch", "for", "if", "noexcept", "return",
                              "sizeof", "switch", "while"},
                             Next.getRawIdentifier()));
  }

  DroppedCode Out;

private:
  tok::TokenKind Last = tok::unknown, BeforeLast = tok::unknown;
  bool IsAfterCallee = false;
  bool IsInCast = false; ///< The next parenthesis opens its operand.
};

/// A dropped statement leaves tokens between those of its neighbours.
class DropFinder {
public:
  DropFinder(const ASTContext &AST, const Sources &Files)
      : AST(AST), Manager(AST.getSourceManager()), Files(Files) {}

  void visit(const FunctionDecl &F) {
    const Stmt *Body = F.getBody();
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
      visitInitializers(*Constructor);
    if (isa<CompoundStmt>(Body) && Body->getBeginLoc().isFileID() &&
        characterAt(Body->getEndLoc(), Manager) != '}') {
      // It was never closed, and has swallowed the rest of its file.
      const SourceLocation Begin = Body->getBeginLoc();
      add(Begin, Manager.getLocForEndOfFile(Manager.getFileID(Begin)), Begin,
          /*MayHoldCall=*/true);
      return;
    }
    visit(Body);
  }

  std::vector<DroppedCode> Found;

private:
  /// Something with a range, and the place that a drop before it belongs to.
  using Piece = std::pair<SourceRange, SourceLocation>;

  void visitInitializers(const CXXConstructorDecl &Constructor) {
    const SourceLocation Body = Constructor.getBody()->getBeginLoc();
    std::map<int, Piece> Written;
    for (const CXXCtorInitializer *One : Constructor.inits())
      if (One->isWritten()) {
        Written[One->getSourceOrder()] = {One->getSourceRange(), Body};
        visit(One->getInit());
      }
    if (const FunctionTypeLoc Prototype = Constructor.getFunctionTypeLoc())
      cover({Prototype.getLocalRangeEnd(), Body},
            llvm::to_vector(llvm::make_second_range(Written)), Body);
  }

  void visit(const Stmt *S) {
    if (!S)
      return;
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      for (const Expr *Captured : Lambda->capture_inits())
        visit(Captured);
      return;
    }
    SmallVector<Piece> Pieces;
    if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
      for (const Stmt *Child : Block->body())
        if (!isMisreadCall(*Child))
          Pieces.emplace_back(rangeOf(*Child), Child->getBeginLoc());
      cover(S->getSourceRange(), Pieces, S->getEndLoc());
    } else if (const auto *Declared = dyn_cast<DeclStmt>(S);
               Declared && lacksInitializer(*Declared->decl_end()[-1])) {
      // It may have had one that did not parse.
      cover({Declared->decl_end()[-1]->getEndLoc(), S->getEndLoc()}, {},
            S->getBeginLoc());
    } else if (const auto *If = dyn_cast<IfStmt>(S);
               If && If->getElse() && isa<NullStmt>(If->getThen())) {
      cover({If->getRParenLoc(), If->getElseLoc()}, {},
            If->getThen()->getBeginLoc());
    } else if (isa<RecoveryExpr>(S) && S->children().empty()) {
      cover(S->getSourceRange(), {}, S->getBeginLoc());
    }
    for (const Stmt *Child : S->children())
      visit(Child);
  }

  /// Clang takes `gpu::undeclared(x);` for a declaration of `x`.
  [[nodiscard]] bool isMisreadCall(const Stmt &S) const {
    const auto *Declared = dyn_cast<DeclStmt>(&S);
    if (!Declared || !Declared->isSingleDecl() ||
        !Declared->getSingleDecl()->isInvalidDecl())
      return false;
    const std::optional<Token> Next = Lexer::findNextToken(
        Manager.getSpellingLoc(Declared->getSingleDecl()->getLocation()),
        Manager, AST.getLangOpts());
    return Next && Next->is(tok::r_paren);
  }

  static bool lacksInitializer(const Decl &Declared) {
    const auto *Variable = dyn_cast<VarDecl>(&Declared);
    return Variable && !Variable->hasInit() && !Variable->isCXXForRangeDecl();
  }

  /// A label whose statement was dropped has an empty one, with no place.
  static SourceRange rangeOf(const Stmt &S) {
    const auto *Label = dyn_cast<SwitchCase>(&S);
    if (!Label || S.getEndLoc().isValid())
      return S.getSourceRange();
    const SourceLocation Inner = rangeOf(*Label->getSubStmt()).getEnd();
    return {S.getBeginLoc(), Inner.isValid() ? Inner : Label->getColonLoc()};
  }

  /// The outermost token that \p Where comes from and that is spelt inside \p
  /// Bounds. These may lie in a macro's argument or definition.
  SourceLocation project(SourceLocation Where, SourceRange Bounds,
                         bool IsEnd) const {
    if (Where.isMacroID()) {
      const CharSourceRange Use = Manager.getImmediateExpansionRange(Where);
      if (const SourceLocation Outer =
              project(IsEnd ? Use.getEnd() : Use.getBegin(), Bounds, IsEnd);
          Outer.isValid())
        return Outer;
      if (Manager.isMacroArgExpansion(Where))
        return project(Manager.getImmediateSpellingLoc(Where), Bounds, IsEnd);
      Where = Manager.getSpellingLoc(Where);
    }
    return Bounds.getBegin() < Where && Where < Bounds.getEnd()
               ? Where
               : SourceLocation();
  }

  /// Finds the tokens inside \p Whole that none of \p Pieces holds.
  void cover(SourceRange Whole, ArrayRef<Piece> Pieces, SourceLocation Last) {
    if (Whole.isInvalid())
      return;
    const SourceRange Bounds(Manager.getSpellingLoc(Whole.getBegin()),
                             Manager.getSpellingLoc(Whole.getEnd()));
    if (!Manager.isWrittenInSameFile(Bounds.getBegin(), Bounds.getEnd()) ||
        (Whole.getBegin().isMacroID() != Whole.getEnd().isMacroID()) ||
        (Whole.getBegin().isMacroID() &&
         Manager.isMacroArgExpansion(Whole.getBegin()) !=
             Manager.isMacroArgExpansion(Whole.getEnd())))
      return;
    SourceLocation Covered = Bounds.getBegin();
    for (const auto &[Range, Anchor] : Pieces) {
      const SourceLocation Begin = project(Range.getBegin(), Bounds, false);
      const SourceLocation End = project(Range.getEnd(), Bounds, true);
      // It comes from another file, or is the compiler's own.
      if (Begin.isInvalid())
        continue;
      if (characterAt(Range.getBegin(), Manager) != ';' ||
          !isEmptyMacro(Covered, Begin))
        add(Covered, Begin, Anchor);
      Covered = std::max({Covered, Begin, End});
    }
    add(Covered, Bounds.getEnd(), Last);
  }

  /// Whether the tokens between are the use of a macro, as in `TRACE(x);`.
  [[nodiscard]] bool isEmptyMacro(SourceLocation After,
                                  SourceLocation Before) const {
    TokenRun Between = read(After, Before, {});
    return !Between.Out.Names.empty() &&
           isMacro(Between.Out.Names.front().Name);
  }

  [[nodiscard]] bool isMacro(StringRef Name) const {
    return AST.Idents.get(Name).hadMacroDefinition();
  }

  [[nodiscard]] TokenRun read(SourceLocation After, SourceLocation Before,
                              SourceLocation Anchor) const {
    TokenRun Run(Anchor);
    forEachToken(AST, Files, After, [&](const Token &Next) {
      if (Next.getLocation() >= Before)
        return false;
      if (Next.getLocation() != After && Next.isNot(tok::semi))
        Run.add(Next);
      return true;
    });
    return Run;
  }

  void add(SourceLocation After, SourceLocation Before, SourceLocation Anchor,
           bool MayHoldCall = false) {
    DroppedCode Between = read(After, Before, Anchor).Out;
    Between.HasCall |= MayHoldCall;
    if (MayHoldCall)
      Between.Range = {After, Before};
    if (MayHoldCall || !Between.Names.empty())
      Found.push_back(std::move(Between));
  }

  const ASTContext &AST;
  const SourceManager &Manager;
  const Sources &Files;
};

} // namespace

std::vector<DroppedCode> findDroppedStatements(const FunctionDecl &F,
                                               Sources &Files) {
  // An instantiation keeps all of its pattern's statements, or fails whole.
  const FunctionDecl *Written = F.getTemplateInstantiationPattern();
  if (!Written)
    Written = &F;
  if (!Written->getBody(Written) || Written->isFromASTFile() ||
      Written->isDefaulted() || Written->isImplicit())
    return {};
  DropFinder Finder(F.getASTContext(), Files);
  Finder.visit(*Written);
  return std::move(Finder.Found);
}

/// \p Parsed holds the end of each range by its start.
static void
findDroppedFunctions(const ASTContext &AST, FileID File,
                     const std::map<SourceLocation, SourceLocation> &Parsed,
                     const Sources &Files, std::vector<DroppedCode> &Out) {
  SourceLocation Covered;
  auto NextParsed =
      Parsed.lower_bound(AST.getSourceManager().getLocForStartOfFile(File));
  // The declaration that is being read.
  struct {
    SourceLocation Begin, Name, LastName;
    bool IsScope = false;
    int Parentheses = 0;
  } Head;
  std::optional<TokenRun> Body;
  int Braces = 0;
  const auto Visit = [&](const Token &Next) {
    const SourceLocation At = Next.getLocation();
    for (; NextParsed != Parsed.end() && NextParsed->first <= At; ++NextParsed)
      Covered = std::max(Covered, NextParsed->second);
    if (Body) {
      Body->add(Next);
      Braces += Next.is(tok::l_brace) - Next.is(tok::r_brace);
      if (Braces == 0) {
        Body->Out.Range.setBegin(Head.Begin);
        Out.push_back(std::move(Body->Out));
        Body.reset();
        Head = {};
      }
    } else if (At <= Covered || Next.isOneOf(tok::semi, tok::r_brace)) {
      Head = {};
    } else if (Next.is(tok::l_brace) && Head.Parentheses == 0) {
      if (Head.Name.isValid() && !Head.IsScope)
        Braces = (Body.emplace(Head.Name).add(Next), 1);
      else
        Head = {};
    } else {
      if (Head.Begin.isInvalid())
        Head.Begin = At;
      if (Next.is(tok::l_paren) && Head.Parentheses++ == 0 &&
          Head.Name.isInvalid())
        Head.Name = Head.LastName;
      Head.Parentheses -= Next.is(tok::r_paren);
      if (Next.is(tok::raw_identifier) && Head.Parentheses == 0) {
        Head.LastName = At;
        Head.IsScope |= llvm::is_contained(
            {"class", "enum", "namespace", "struct", "union"},
            Next.getRawIdentifier());
      }
      // These were the parameters of a template.
      Head.IsScope &= Next.isNot(tok::greater) || Head.Name.isValid();
    }
    return true;
  };
  forEachToken(AST, Files, AST.getSourceManager().getLocForStartOfFile(File),
               Visit);
}

/// Clang may take a function's parameters for the initializer of a variable.
static bool isMisreadFunction(const Decl &Declared) {
  if (!isa<VarDecl>(Declared) || !Declared.getEndLoc().isFileID())
    return false;
  const ASTContext &AST = Declared.getASTContext();
  const std::optional<Token> Next = Lexer::findNextToken(
      Declared.getEndLoc(), AST.getSourceManager(), AST.getLangOpts());
  return Next && Next->isOneOf(tok::l_brace, tok::l_paren, tok::raw_identifier);
}

std::vector<DroppedCode> findDroppedFunctions(const ASTContext &AST,
                                              ArrayRef<const Decl *> Parsed,
                                              Sources &Files) {
  const SourceManager &Manager = AST.getSourceManager();
  std::map<SourceLocation, SourceLocation> Ranges;
  for (const Decl *One : Parsed) {
    if (isMisreadFunction(*One))
      continue;
    const CharSourceRange Range =
        Manager.getExpansionRange(One->getSourceRange());
    SourceLocation &End = Ranges[Range.getBegin()];
    if (Range.isValid() &&
        Manager.isWrittenInSameFile(Range.getBegin(), Range.getEnd()))
      End = std::max(End, Range.getEnd());
  }
  std::vector<DroppedCode> Found;
  // Those of a precompiled header are not among them, and have no errors.
  for (unsigned Index = 1; Index < Manager.local_sloc_entry_size(); ++Index)
    if (const SrcMgr::SLocEntry &Entry = Manager.getLocalSLocEntry(Index);
        Entry.isFile())
      if (const auto Start =
              SourceLocation::getFromRawEncoding(Entry.getOffset());
          Files.isInProject(Start))
        findDroppedFunctions(AST, Manager.getFileID(Start), Ranges, Files,
                             Found);
  return Found;
}

bool isUnresolved(const Expr &E) {
  return E.containsErrors() && !isa<LambdaExpr, StmtExpr, CXXThrowExpr>(E) &&
         (isa<RecoveryExpr, ParenListExpr>(E) || E.isTypeDependent() ||
          llvm::any_of(E.children(), [](const Stmt *Child) {
            const auto *Operand = dyn_cast_if_present<Expr>(Child);
            return Operand && Operand->isTypeDependent();
          }));
}

static void addCandidate(UnresolvedCall &Call, const NamedDecl &Declared) {
  const FunctionDecl *F = Declared.getUnderlyingDecl()->getAsFunction();
  if (F && Call.Arguments.size() >= F->getMinRequiredArguments() &&
      (Call.Arguments.size() <= F->getNumParams() || F->isVariadic() ||
       F->getDescribedFunctionTemplate()))
    Call.Candidates.push_back(F);
}

/// Only the text before \p Name tells how an undeclared callee is written.
static void readPrefix(UnresolvedCall &Call, SourceLocation Name,
                       const SourceManager &Manager) {
  if (Name.isInvalid())
    return;
  const auto [File, Offset] = Manager.getDecomposedSpellingLoc(Name);
  StringRef Before = Manager.getBufferData(File).take_front(Offset);
  Call.IsMember = Before.ends_with(".") || Before.ends_with("->");
  if (!Before.consume_back("::"))
    return;
  size_t Start = Before.size();
  while (Start != 0 && isAsciiIdentifierContinue(Before[Start - 1]))
    --Start;
  Call.Qualifier = Before.drop_front(Start);
}

std::optional<UnresolvedCall> asUnresolvedCall(const Expr &E,
                                               const ASTContext &AST) {
  const SourceManager &Manager = AST.getSourceManager();
  UnresolvedCall Call;
  const Expr *Callee = nullptr;
  if (const auto *Plain = dyn_cast<CallExpr>(&E);
      Plain && !isa<CXXOperatorCallExpr>(E) && isUnresolved(E)) {
    Callee = Plain->getCallee();
    llvm::append_range(Call.Arguments, Plain->arguments());
  } else if (const auto *Failed = dyn_cast<RecoveryExpr>(&E);
             Failed && !Failed->subExpressions().empty()) {
    // It does not say what it was, so its tokens must.
    const ArrayRef<const Expr *> Parts = Failed->subExpressions();
    Callee = Parts.front();
    const std::optional<Token> After =
        Lexer::findNextToken(Manager.getSpellingLoc(Callee->getEndLoc()),
                             Manager, AST.getLangOpts());
    if (Callee->getEndLoc() == E.getEndLoc() ||
        characterAt(E.getEndLoc(), Manager) != ')' ||
        (!isa<OverloadExpr>(Callee) && (!After || After->isNot(tok::l_paren))))
      return std::nullopt;
    llvm::append_range(Call.Arguments, Parts.drop_front());
  } else {
    return std::nullopt;
  }

  Callee = Callee->IgnoreParenImpCasts();
  if (const auto *Overloads = dyn_cast<OverloadExpr>(Callee)) {
    Call.Name = Overloads->getName().getAsString();
    for (const NamedDecl *One : Overloads->decls())
      addCandidate(Call, *One);
    if (const auto *Method = dyn_cast<UnresolvedMemberExpr>(Callee)) {
      Call.IsOnThis = Method->isImplicitAccess();
      Call.Object = Call.IsOnThis ? nullptr : Method->getBase();
    }
  } else if (const auto *Member =
                 dyn_cast<CXXDependentScopeMemberExpr>(Callee)) {
    Call.Name = Member->getMember().getAsString();
    Call.IsOnThis = Member->isImplicitAccess();
    Call.Object = Call.IsOnThis ? nullptr : Member->getBase();
  } else if (const auto *F = dyn_cast_if_present<FunctionDecl>(
                 Callee->getReferencedDeclOfCallee())) {
    Call.Name = F->getNameAsString();
    addCandidate(Call, *F);
    if (const auto *Method = dyn_cast<MemberExpr>(Callee))
      Call.Object = Method->getBase();
  } else {
    Call.Object = Callee;
    // An undeclared name or member has left only its token.
    if (Token Last;
        Callee->getEndLoc().isValid() &&
        !Lexer::getRawToken(Manager.getSpellingLoc(Callee->getEndLoc()), Last,
                            Manager, AST.getLangOpts()) &&
        Last.is(tok::raw_identifier))
      Call.Name = Last.getRawIdentifier();
  }
  if (Call.Candidates.empty())
    readPrefix(Call, Callee->getEndLoc(), Manager);
  return Call;
}

} // namespace backend_tidy::flow
