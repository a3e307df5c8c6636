#include "checks/flow/lower/Recovery.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

#include <set>

using namespace clang;

namespace backend_tidy::flow {

/// Calls \p Visit for the tokens from \p Begin up to, but without, \p End.
static void forEachToken(const ASTContext &AST, SourceLocation Begin,
                         SourceLocation End,
                         llvm::function_ref<void(const Token &)> Visit) {
  const SourceManager &Manager = AST.getSourceManager();
  const auto [File, Offset] = Manager.getDecomposedLoc(Begin);
  if (File.isInvalid() || Manager.getFileID(End) != File)
    return;
  const StringRef Text = Manager.getBufferData(File);
  Lexer Raw(Manager.getLocForStartOfFile(File), AST.getLangOpts(), Text.begin(),
            Text.begin() + Offset, Text.end());
  Token Next;
  for (Raw.LexFromRawLexer(Next);
       Next.isNot(tok::eof) && Next.getLocation() < End;
       Raw.LexFromRawLexer(Next))
    Visit(Next);
}

/// A dropped statement leaves tokens that no other statement covers.
static bool hasGap(const CompoundStmt &Block, const ASTContext &AST) {
  const SourceManager &Manager = AST.getSourceManager();
  if (!Block.getLBracLoc().isFileID() || !Block.getRBracLoc().isFileID())
    return false;
  bool Found = false;
  SourceLocation Covered = Block.getLBracLoc();
  const auto CoverUpTo = [&](SourceLocation Next) {
    forEachToken(AST, Covered, Next, [&](const Token &Between) {
      Found |= Between.getLocation() != Covered && Between.isNot(tok::semi);
    });
  };
  for (const Stmt *Child : Block.body()) {
    const CharSourceRange Range =
        Manager.getExpansionRange(Child->getSourceRange());
    CoverUpTo(Range.getBegin());
    Covered = Range.getEnd();
  }
  CoverUpTo(Block.getRBracLoc());
  return Found;
}

static bool holdsError(const Stmt *S, const ASTContext &AST) {
  if (!S)
    return false;
  if (const auto *E = dyn_cast<Expr>(S); E && E->containsErrors())
    return true;
  if (const auto *Block = dyn_cast<CompoundStmt>(S);
      Block && hasGap(*Block, AST))
    return true;
  if (const auto *Declaration = dyn_cast<DeclStmt>(S);
      Declaration && any_of(Declaration->decls(),
                            [](const Decl *D) { return D->isInvalidDecl(); }))
    return true;
  return any_of(S->children(),
                [&](const Stmt *Child) { return holdsError(Child, AST); });
}

bool holdsError(const Decl &Defined) {
  const ASTContext &AST = Defined.getASTContext();
  if (Defined.isInvalidDecl())
    return true;
  if (const auto *Variable = dyn_cast<VarDecl>(&Defined))
    return holdsError(Variable->getInit(), AST);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(&Defined))
    return any_of(Class->fields(), [&](const FieldDecl *Field) {
      return holdsError(Field->getInClassInitializer(), AST);
    });
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Defined))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      if (holdsError(Initializer->getInit(), AST))
        return true;
  return holdsError(Defined.getBody(), AST);
}

std::vector<std::string> unparsedNames(const ASTContext &AST,
                                       ArrayRef<const FunctionDecl *> Sound,
                                       ArrayRef<const FunctionDecl *> Broken) {
  const SourceManager &Manager = AST.getSourceManager();
  std::set<std::string> Names;
  const auto Collect = [&](SourceLocation Begin, SourceLocation End) {
    forEachToken(AST, Begin, End, [&](const Token &Next) {
      if (Next.is(tok::raw_identifier))
        Names.emplace(Next.getRawIdentifier());
    });
  };
  const auto RangeOf = [&](const FunctionDecl *F) {
    return Manager.getExpansionRange(F->getSourceRange()).getAsRange();
  };
  for (const FunctionDecl *F : Broken)
    Collect(RangeOf(F).getBegin(), RangeOf(F).getEnd());

  std::set<std::pair<SourceLocation, SourceLocation>> Parsed;
  for (const FunctionDecl *F : Sound)
    if (const SourceRange Range = RangeOf(F);
        Manager.isWrittenInMainFile(Range.getBegin()))
      Parsed.emplace(Range.getBegin(), Range.getEnd());
  SourceLocation Covered =
      Manager.getLocForStartOfFile(Manager.getMainFileID());
  for (const auto &[Begin, End] : Parsed) {
    Collect(Covered, Begin);
    Covered = std::max(Covered, End);
  }
  Collect(Covered, Manager.getLocForEndOfFile(Manager.getMainFileID()));
  return {Names.begin(), Names.end()};
}

} // namespace backend_tidy::flow
