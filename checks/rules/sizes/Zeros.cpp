#include "checks/rules/sizes/Zeros.h"

#include "checks/ir/FieldKey.h"
#include "checks/models/Inputs.h"
#include "checks/models/Planner.h"
#include "checks/rules/sizes/Sources.h"
#include "checks/support/Budget.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {

ZeroChecker::ZeroChecker(QueryContext &Context, size_t Others)
    : Context(Context), T(Context.Ctx.T),
      Zeros(Context.Ctx, Context.Solve,
            [&Context](Term Place) { return isSizeSource(Context, Place); }),
      Others(Others) {}

SmallVector<Term> ZeroChecker::inputsOf(const SinkPath &Path) {
  return Zeros.inputsOf(sizesIn(Path));
}

void ZeroChecker::focus(SinkPath &Path, Term Field) {
  for (Term &Value : drop_end(Path.Values, Others))
    Value = Zeros.focus(Value, Field);
}

void ZeroChecker::prune(SinkPath &Path) {
  for (Term &Value : drop_end(Path.Values, Others))
    Value = Zeros.withoutGuessedZeros(Path, Zeros.prune(Path, Value));
}

std::vector<SmallVector<Term, 4>> ZeroChecker::causesOf(const SinkPath &Path,
                                                        Detail Level) {
  return Zeros.causesOf(Path, sizesIn(Path).size(), Level);
}

bool ZeroChecker::isPossible(const SinkPath &Path) {
  return any_of(sizesIn(Path),
                [&](Term Value) { return Zeros.isPossible(Path, Value); });
}

std::string ZeroChecker::whyHarmless(const SinkPath &Path) {
  for (Term Value : sizesIn(Path))
    for (Term Unknown : Zeros.unknownsIn(Value)) {
      Term Zeroed = T.replace(Value, {{Unknown, T.False}});
      if (!Context.Solve.mayHold(T.equal(Zeroed, T.False)))
        continue;
      std::string Name = model::spell(Context.Ctx, Unknown, Assignment());
      return "unknown source: nothing shows that " +
             (Name.empty() || Name.starts_with('(')
                  ? "a value computed out of sight"
                  : "'" + Name + "'") +
             " can be 0" +
             (T.keyOf(Unknown).empty() || Name.empty() || Name.starts_with('(')
                  ? ""
                  : "; if it can, list it under 'sources' in the "
                    "configuration, as Class::field");
    }
  if (any_of(sizesIn(Path), [&](Term Value) {
        return Context.Solve.mayHold(T.equal(Value, T.False)) &&
               any_of(armsOf(bareValue(Value)), std::mem_fn(&Node::isFalse));
      }))
    return Path.Field.empty()
               ? "no evidence: only an unknown value, or another method's "
                 "write, decides whether a literal 0 gets here"
               : "no evidence: this leaves 0 in '" +
                     FieldKey::parse(Path.Field).Name.str() +
                     "', but another method may set it before it is read";
  return "safe: the value cannot be 0 here, for sizes up to " +
         std::to_string(budget::MaxExtent);
}

std::vector<Setting> ZeroChecker::hintsFor(const SinkPath &Path) {
  std::vector<Setting> Hints;
  for (Term Value : sizesIn(Path))
    for (Term Unknown : Zeros.unknownsIn(Value))
      if (Unknown->is(Op::Parameter))
        Hints.emplace_back(
            "entry-points",
            Context.Code.functions()[Terms::parameterOwner(Unknown)].name());
      else if (Unknown->is(Op::Unknown))
        Hints.emplace_back("sources", T.appliedFunction(Unknown));
      else
        Hints.emplace_back("sources", fieldNameOf(T, Unknown));
  return Hints;
}

std::string messageForZero(const model::Requirement &Need, Term Value,
                           StringRef Skipped) {
  std::string Message =
      Need.Label + (Value->isFalse() ? " is 0 here" : " can be 0 here");
  if (!Need.Vuid.empty())
    Message += ", which Vulkan forbids (" + Need.Vuid + ")";
  return Message + (Value->isFalse()
                        ? "; set it before the call, or skip " + Skipped.str()
                        : "; skip " + Skipped.str() + " for empty input");
}

Origin originOfZero(QueryContext &Context, const SinkPath &Path,
                    const model::Requirement &Need, Term Value,
                    const ZeroAnswer &Found, std::string Message) {
  Terms &T = Context.Ctx.T;
  // A literal may be left by a loop over nothing, whose bound is then the
  // input.
  auto Named = Found.Causes;
  if (Named.empty())
    copy_if(variablesIn(Value), std::back_inserter(Named), [&](Term Chooser) {
      return Chooser->is(Op::Select) && rootOf(Chooser)->is(Op::Parameter) &&
             Found.Values.valueOr(Chooser, 1) == 0;
    });
  Origin From =
      Context.originOf(Path, std::move(Message),
                       model::describeInput(Context.Ctx, *Path.origin().In,
                                            Named, Found.Values));
  for (const Read &R : Path.Reads) {
    Term Size = R.Size->is(Op::Source) ? (*R.Size)[0] : R.Size;
    if (Found.Causes.empty() || Size != Found.Causes.front())
      continue;
    if (const std::string Name = model::spell(Context.Ctx, Size, Found.Values);
        !Name.empty())
      From.Notes.push_back({*R.Where, Need.Label + " comes from " + Name});
    break;
  }
  const model::Planner Calls(
      Context.Ctx, Context.Configured, Context.Torch, Path,
      T.both(T.equal(Value, T.False), Path.Condition), Found.Values);
  From.Trigger = {.Shows = Symptom::InvalidCall,
                  .Vuid = Need.Vuid,
                  .Faulty = Calls.faulty(),
                  .Control = Calls.withLargerSizes(Value, Found.Causes)};
  return From;
}

} // namespace backend_tidy
