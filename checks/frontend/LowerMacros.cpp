// Reads from the source's text what checking macros mean.
#include "checks/frontend/FunctionLowering.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace backend_tidy::flow {

/// Whether \p E is the whole first argument of a configured guard macro.
bool FunctionLowering::isGuardMacroCondition(const Expr &E) const {
  if (!Whole.Words.hasGuards() || E.isGLValue() || !E.getType()->isScalarType())
    return false;
  const SourceManager &Manager = AST.getSourceManager();
  if (!E.getBeginLoc().isMacroID() ||
      !Manager.isMacroArgExpansion(E.getBeginLoc()))
    return false;
  const CharSourceRange Written = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(E.getSourceRange()), Manager,
      AST.getLangOpts());
  if (Written.isInvalid())
    return false;
  const auto [File, Begin] = Manager.getDecomposedLoc(Written.getBegin());
  const StringRef Text = Manager.getBufferData(File);
  StringRef Before = Text.take_front(Begin).rtrim();
  const StringRef After =
      Text.drop_front(Manager.getFileOffset(Written.getEnd())).ltrim();
  if (!Before.consume_back("(") ||
      !(After.starts_with(",") || After.starts_with(")")))
    return false;
  Before = Before.rtrim();
  size_t Start = Before.size();
  while (Start > 0 && isAsciiIdentifierContinue(Before[Start - 1]))
    --Start;
  return Whole.Words.isGuardMacro(Before.drop_front(Start));
}

/// Whether \p S is written as `assert(false)` or its like. Even where that
/// compiles to nothing, it says that no input gets there.
bool FunctionLowering::isDeclaredUnreachable(const Stmt &S) const {
  static const llvm::Regex Assertion(
      R"re(assert[a-z_]* *\( *(false|0|! *"[^"]*") *((&&|,) *"[^"]*" *)?\) *;?$)re",
      llvm::Regex::IgnoreCase);
  const auto *Null = dyn_cast<NullStmt>(&S);
  if (Null ? !Null->hasLeadingEmptyMacro() : !S.getBeginLoc().isMacroID())
    return false;
  const SourceManager &Manager = AST.getSourceManager();
  // In a macro, only its whole expansion is the statement.
  if (!Null && !(Lexer::isAtStartOfMacroExpansion(S.getBeginLoc(), Manager,
                                                  AST.getLangOpts()) &&
                 S.getEndLoc().isMacroID() &&
                 Lexer::isAtEndOfMacroExpansion(S.getEndLoc(), Manager,
                                                AST.getLangOpts())))
    return false;
  const auto [File, Last] = Manager.getDecomposedLoc(
      Manager.getExpansionRange(S.getEndLoc()).getEnd());
  StringRef Text = Manager.getBufferData(File).take_front(Last + 1);
  Text = Text.substr(Text.rfind('\n') + 1);
  return Text.contains_insensitive("assert") && Assertion.match(Text);
}

} // namespace backend_tidy::flow
