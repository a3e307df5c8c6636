#include "checks/rules/ASTRuleContext.h"

#include "clang/AST/Decl.h"

using namespace clang;

namespace backend_tidy {

Finding &ASTRuleContext::report(SourceLocation Where, const NamedDecl &In,
                                const Twine &Message) {
  const Location At = Files.locate(Where);
  const std::string Function = flow::qualifiedName(In);
  Origin From{Function, Files.locate(In.getLocation()), {At}, Message.str()};
  From.InMacros = Files.commentedExpansions(Where);
  From.Trigger.Faulty = {{Lowered.idOf(In), Function, From.Declared}};
  return Out.Findings.emplace_back(
      Finding{Rule.str(), At, Function, {std::move(From)}});
}

void ASTRuleContext::noteSilence(SourceLocation Where, const Twine &Reason) {
  Out.Silences.push_back(
      {Files.locate(Where), (Reason + " [" + Rule + "]").str()});
}

std::vector<const FunctionDecl *> ASTRuleContext::functions() const {
  std::vector<const FunctionDecl *> Sound;
  for (const Decl *Defined : Lowered.definitions())
    if (const auto *F = dyn_cast<FunctionDecl>(Defined);
        F && F->getBody() && !F->isTemplated() && !F->isImplicit())
      Sound.push_back(F);
  return Sound;
}

} // namespace backend_tidy
