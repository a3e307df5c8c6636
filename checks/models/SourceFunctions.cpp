#include "checks/models/SourceFunctions.h"

#include "checks/symbolic/Evaluation.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy::model {

/// What the parameters of \p F stand for in \p Applied.
static DenseMap<Term, Term> argumentsOf(Terms &T, const Function &F,
                                        Term Applied) {
  DenseMap<Term, Term> Arguments;
  Term Rest = (*Applied)[0];
  for (const auto [Index, P] : enumerate(F.Interface->Parameters)) {
    if (!Rest)
      break;
    Term Parameter = T.parameter(F.Index, Index);
    Arguments[P.Type.IsReference ? T.contents(Parameter) : Parameter] =
        (*Rest)[0];
    Rest = (*Rest)[1];
  }
  return Arguments;
}

Term inputThatEmpties(AnalysisContext &Ctx, Term Applied) {
  const StringRef Name = Ctx.T.appliedFunction(Applied);
  const auto *Source = find_if(Ctx.Code.functions(), [&](const Function &F) {
    return F.Interface->Name == Name;
  });
  if (Source == Ctx.Code.functions().end())
    return nullptr;
  Term Result = SymbolicExecutor::execute(Ctx, *Source, NoValue)->Result;
  if (!Result || evaluate(Result, {}) == 0)
    return nullptr;
  for (Term Input : variablesIn(Result))
    if (rootOf(Input)->is(Op::Parameter) && evaluate(Result, {{Input, 0}}) == 0)
      if (Term Passed =
              Ctx.T.replace(Input, argumentsOf(Ctx.T, *Source, Applied));
          Passed->isPlace() && rootOf(Passed)->is(Op::Parameter))
        return Passed;
  return nullptr;
}

} // namespace backend_tidy::model
