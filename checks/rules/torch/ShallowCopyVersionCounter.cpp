// torch-shallow-copy-version-counter: a shallow copy that does not state its
// version counter, or is patched after the call.
#include "checks/frontend/Syntax.h"
#include "checks/rules/ASTRuleContext.h"
#include "checks/rules/torch/ShallowCopy.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace backend_tidy {

constexpr llvm::StringLiteral CounterComment = "/*version_counter=*/";

/// Whether evaluating \p E once more, or a little earlier, changes nothing.
static bool onlyReads(const Expr *E, const ASTContext &AST) {
  return !E->HasSideEffects(AST, /*IncludePossibleEffects=*/false) &&
         !model::findFirst<CallExpr>(E, [](const CallExpr &Call) {
           const auto *Method =
               dyn_cast_if_present<CXXMethodDecl>(Call.getDirectCallee());
           return !Call.isCallToStdMove() &&
                  (!Method || !Method->isConst() ||
                   Method->getReturnType()->isRecordType());
         });
}

namespace {

class CallCheck {
public:
  CallCheck(ASTRuleContext &Unit, const FunctionDecl &In,
            const ShallowCopy &Copy)
      : Unit(Unit), AST(Unit.AST), Manager(AST.getSourceManager()), In(In),
        Copy(Copy) {}

  void run() {
    const SmallVector<Patch, 2> Patches = findPatches(Copy, In);
    if (!Patches.empty() && (Patches.front().Argument == 0 || isStated()))
      reportPatch(Patches);
    else if (!isStated())
      reportUnstated();
    else
      Unit.noteSilence(Copy.Name,
                       "safe: the call states its version counter, by a name "
                       "or a comment, and no setter replaces that");
  }

private:
  enum class Counter : uint8_t { Missing, Disabled, Literal, Flag, Named };

  /// The counter as it is written, without its conversion to VariableVersion.
  [[nodiscard]] const Expr *written() const {
    const Expr *E = Copy.Arguments.front()->IgnoreImplicit()->IgnoreParens();
    if (const auto *Converted = dyn_cast<CXXConstructExpr>(E);
        Converted && !isa<CXXTemporaryObjectExpr>(E) &&
        Converted->getNumArgs() == 1 &&
        !isa<CXXDefaultArgExpr>(Converted->getArg(0)))
      return Converted->getArg(0)->IgnoreImplicit()->IgnoreParenImpCasts();
    return E;
  }

  [[nodiscard]] Counter classify() const {
    if (Copy.Arguments.empty())
      return Counter::Missing;
    const Expr *E = written();
    if (E->getType()->isBooleanType())
      return Counter::Flag;
    if (isa<IntegerLiteral>(E))
      return isWholeMacro(*E) ? Counter::Named : Counter::Literal;
    if (const auto *Built = dyn_cast<CXXConstructExpr>(E);
        Built && all_of(Built->arguments(), llvm::IsaPred<CXXDefaultArgExpr>))
      return Counter::Disabled;
    if (const auto *Braces = dyn_cast<InitListExpr>(E);
        Braces && Braces->getNumInits() == 0)
      return Counter::Disabled;
    return Counter::Named;
  }

  /// A macro that expands to just the literal gives it a name.
  [[nodiscard]] bool isWholeMacro(const Expr &Literal) const {
    SourceLocation At = Literal.getBeginLoc();
    while (At.isMacroID() && Manager.isMacroArgExpansion(At))
      At = Manager.getImmediateSpellingLoc(At);
    return At.isMacroID() &&
           Manager.getFileID(At) != Manager.getFileID(Copy.Name) &&
           Manager.isAtStartOfImmediateMacroExpansion(At);
  }

  [[nodiscard]] bool hasArgumentComment() const {
    static const llvm::Regex Comment(
        R"(/\*[[:space:]]*[a-z_]*(version|counter)[a-z_]*[[:space:]]*=[[:space:]]*\*/[[:space:]]*$)");
    constexpr size_t Reach = 200;
    // In a macro, the comment may stand at the parameter or at the argument.
    for (SourceLocation At = Copy.Arguments.front()->getBeginLoc();;
         At = Manager.getImmediateExpansionRange(At).getBegin()) {
      const auto [File, Offset] = Manager.getDecomposedSpellingLoc(At);
      if (Comment.match(
              Manager.getBufferData(File).take_front(Offset).take_back(Reach)))
        return true;
      if (!At.isMacroID())
        return false;
    }
  }

  [[nodiscard]] bool isStated() const {
    const Counter Kind = classify();
    return Kind == Counter::Named ||
           ((Kind == Counter::Literal || Kind == Counter::Disabled) &&
            hasArgumentComment());
  }

  [[nodiscard]] std::optional<StringRef> textOf(const Expr &E) const {
    if (E.getBeginLoc().isMacroID() || E.getEndLoc().isMacroID() ||
        E.getBeginLoc().isInvalid())
      return std::nullopt;
    return Lexer::getSourceText(
        CharSourceRange::getTokenRange(E.getSourceRange()), Manager,
        AST.getLangOpts());
  }

  [[nodiscard]] Edit edit(SourceLocation At, size_t Length,
                          const Twine &Text) const {
    return {Unit.Files.locate(At).File, Manager.getFileOffset(At),
            std::string(Manager.getCharacterData(At), Length), Text.str()};
  }

  /// Removes a statement, with its line if nothing else is on it.
  [[nodiscard]] std::optional<Edit> removal(const Expr &Statement) const {
    const std::optional<StringRef> Text = textOf(Statement);
    if (!Text)
      return std::nullopt;
    const auto [File, Begin] =
        Manager.getDecomposedLoc(Statement.getBeginLoc());
    const StringRef Whole = Manager.getBufferData(File);
    StringRef Before = Whole.take_front(Begin);
    StringRef After = Whole.drop_front(Begin + Text->size()).ltrim();
    if (!After.consume_front(";"))
      return std::nullopt;
    if (StringRef Above = Before.rtrim(" \t");
        Above.consume_back("\n") && After.ltrim(" \t\r").starts_with("\n"))
      Before = Above.rtrim('\r');
    return edit(Manager.getComposedLoc(File, Before.size()),
                Whole.size() - Before.size() - After.size(), "");
  }

  /// Code that moves past one may no longer compile under other macros, or mean
  /// something else.
  [[nodiscard]] bool crossesDirective(SourceLocation From,
                                      SourceLocation To) const {
    static const llvm::Regex Directive("^[[:blank:]]*#", llvm::Regex::Newline);
    bool IsInvalid = false; // As where the two are in different files.
    const StringRef Between =
        Lexer::getSourceText(Manager.getExpansionRange({From, To}), Manager,
                             AST.getLangOpts(), &IsInvalid);
    return IsInvalid || Directive.match(Between);
  }

  [[nodiscard]] std::optional<Fix> shareCounter() const {
    if (Copy.Name.isMacroID() || (Copy.Object && !onlyReads(Copy.Object, AST)))
      return std::nullopt;
    std::string Counter = "version_counter()";
    if (Copy.Object) {
      const std::optional<StringRef> Object = textOf(*Copy.Object);
      if (!Object)
        return std::nullopt;
      Counter.insert(0, Object->str() + (Copy.IsArrow ? "->" : "."));
    }
    Fix Shared{"share the source's counter, so that autograd sees writes "
               "through the copy",
               {}};
    if (Copy.Arguments.empty()) {
      if (!Copy.TakesCounter)
        return std::nullopt;
      Shared.Edits.push_back(
          edit(Copy.Call->getEndLoc(), 0,
               Counter + ", /*allow_tensor_metadata_change=*/true"));
      return Shared;
    }
    const Expr &First = *Copy.Arguments.front();
    const std::optional<StringRef> Old = textOf(First);
    if (!Old)
      return std::nullopt;
    Shared.Edits.push_back(
        Copy.Arguments.size() == 1 && classify() == Counter::Flag
            ? edit(First.getBeginLoc(), 0, Counter + ", ")
            : edit(First.getBeginLoc(), Old->size(), Counter));
    return Shared;
  }

  Finding &report(const Twine &Message) {
    Finding &Found = Unit.report(Copy.Name, In, Message);
    Found.Origins.front().Trigger.Shows = Symptom::MissedWrite;
    Unit.Out.Reported.try_emplace(
        Found.Where,
        CallSite{Unit.Files.span({Copy.Name, Copy.Call->getEndLoc()}),
                 "shallow_copy_and_detach", Found.Function});
    return Found;
  }

  void reportUnstated() {
    constexpr std::array<llvm::StringLiteral, 4> Faults{
        "shallow copy states no version counter, so autograd may miss writes "
        "through it",
        "shallow copy gets a disabled version counter, so the first in-place "
        "write to it throws",
        "a bare literal gives the shallow copy a counter of its own, so "
        "autograd misses writes through it",
        "a bool stands in place of the shallow copy's version counter, so "
        "autograd misses writes through it"};
    const Counter Kind = classify();
    Finding &Found = report(Faults[static_cast<size_t>(Kind)] +
                            "; pass the source's version_counter(), or " +
                            CounterComment + "0 for a separate one");
    if (std::optional<Fix> Shared = shareCounter())
      Found.Fixes.push_back(std::move(*Shared));
    // This changes no behaviour, but it would silence the fault and leave it.
    if (Kind == Counter::Literal && textOf(*Copy.Arguments.front()))
      Found.Fixes.push_back(
          {"state that the copy has a counter of its own, if that is meant",
           {edit(Copy.Arguments.front()->getBeginLoc(), 0, CounterComment)}});
  }

  void reportPatch(ArrayRef<Patch> Patches) {
    const bool SetsCounter = Patches.front().Argument == 0;
    Finding &Found = report(
        Twine("shallow copy is made with one ") +
        (SetsCounter ? "version counter" : "allow_tensor_metadata_change") +
        " and then given another; pass the intended one to the call");
    Found.Origins.front().Trigger.Obstacle =
        "the copy ends up as the code intends, so a run has no fault to show";
    Fix Folded{"pass the value to the call", {}, /*IsSafe=*/true};
    for (const Patch &P : Patches) {
      Found.Origins.front().Notes.push_back(
          {Unit.Files.locate(P.Setter->getExprLoc()), "it is replaced here"});
      if (!P.CanMove || P.Argument >= Copy.Arguments.size())
        continue;
      const Expr &Old = *Copy.Arguments[P.Argument];
      const std::optional<StringRef> OldText = textOf(Old);
      const std::optional<StringRef> NewText = textOf(*P.Value);
      const std::optional<Edit> Removed = removal(*P.Setter);
      if (!OldText || !NewText || !Removed || !onlyReads(&Old, AST) ||
          !onlyReads(P.Value, AST) ||
          crossesDirective(Copy.Call->getBeginLoc(), P.Setter->getEndLoc()))
        continue;
      Folded.Edits.push_back(
          edit(Old.getBeginLoc(), OldText->size(), *NewText));
      Folded.Edits.push_back(*Removed);
    }
    if (!Folded.Edits.empty())
      Found.Fixes.push_back(std::move(Folded));
  }

  ASTRuleContext &Unit;
  const ASTContext &AST;
  const SourceManager &Manager;
  const FunctionDecl &In;
  const ShallowCopy &Copy;
};

} // namespace

void checkShallowCopyVersionCounter(ASTRuleContext &Unit) {
  for (const Decl *Defined : Unit.Lowered.definitions())
    if (const auto *F = dyn_cast<FunctionDecl>(Defined))
      for (const ShallowCopy &Copy : findShallowCopies(*F))
        CallCheck(Unit, *F, Copy).run();
}

} // namespace backend_tidy
