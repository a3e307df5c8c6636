#include "checks/runner/CoverageTracker.h"

#include "checks/engine/Fields.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {

static SmallVector<const Function *> declaredAt(const Program &Code,
                                                const Location &Where) {
  return to_vector(make_pointer_range(Code.functionsAt(Where)));
}

const Versions &CoverageTracker::versions() {
  // The rules' choice of sinks follows from this, and from the premises.
  const auto StandingOf = [&](const Function &F) {
    Digest Standing;
    for (const model::Kernel *One : Context.Torch.entriesOf(F.Interface->Id))
      Standing.add(One->Operator, One->DispatchKey, One->Mutable.has_value(),
                   One->Mutable.value_or(0), One->IsGenerated);
    return Standing.value();
  };
  if (!Versions)
    Versions.emplace(Context.Code, Options.Root, StandingOf);
  return *Versions;
}

CoverageTracker::Functions
CoverageTracker::withCallers(Functions Callees,
                             std::set<std::string> &Files) const {
  // NOLINTNEXTLINE(modernize-loop-convert): it grows.
  for (size_t Next = 0; Next < Callees.size(); ++Next) {
    const Function &F = *Callees[Next];
    Files.insert(F.Where.File);
    Callees.set_union(Context.Code.callers(F));
    for (const Location &Caller : Context.Code.unparsedCallers(F)) {
      Files.insert(Caller.File);
      Callees.set_union(declaredAt(Context.Code, Caller));
    }
  }
  return Callees;
}

void CoverageTracker::addCallers(Incomplete &Made, Functions Unchecked) {
  // A sum does not depend on the order, which moved code changes.
  for (const Function *F : withCallers(std::move(Unchecked), Made.Affected))
    Made.Version += versions().of(*F);
}

void CoverageTracker::listUndefined() {
  std::map<StringRef, Functions> Callers;
  for (const Function &F : Context.Code.functions())
    for (const Call &Made : F.Calls)
      if (const Signature &Callee = *Made.Callee;
          Callee.InProject && !Callee.Name.empty() &&
          Context.Code.targets(Made, F).empty())
        Callers[Callee.baseName()].insert(&F);
  for (auto &[Name, Direct] : Callers)
    withCallers(std::move(Direct), Out.CallersOfUndefined[Name.str()]);
}

void CoverageTracker::addLoss(const LostCode &One) {
  // Each file that includes a header loses the same code in it.
  if (!Lost.insert(One.Where).second)
    return;
  Skipped.insert(One.Declared);
  const std::string Effect = One.What + " is not checked";
  if (const std::optional<Location> &Asked = Options.Explained;
      Asked &&
      covers(One.Where, {{One.Where.Line, One.Where.Column}, One.End}, *Asked))
    Out.Reasons.push_back(
        {One.Errors.empty() ? One.Where : One.Errors.front().Where,
         "parse error: " + Effect});

  Incomplete Made{.Where = One.Where,
                  .Kind = One.Kind,
                  .Message = Effect,
                  .Function = One.Function};
  Functions Holders;
  Holders.set_union(declaredAt(Context.Code, One.Declared));
  addCallers(Made, std::move(Holders));
  if (One.Errors.empty())
    Out.Unchecked.insert(Made);
  for (const auto &[Where, Message] : One.Errors) {
    Made.Message = (Twine(Effect) + ": " + Message).str();
    Made.Cause = Where;
    Out.Unchecked.insert(Made);
  }
}

/// What has happened to a sink, and what the user can do about it.
static std::pair<StringRef, StringRef> wordsFor(IncompleteReason Kind) {
  constexpr StringLiteral Guard =
      "a test of the value just before the call ends the search there";
  switch (Kind) {
  case IncompleteReason::PathLimit:
    return {"too many paths lead to this call to check each", Guard};
  case IncompleteReason::FieldLimit:
    return {"the value of this call passes through too many fields to be "
            "followed",
            Guard};
  case IncompleteReason::SolverLimit:
    return {"the solver could not decide a path to this call", Guard};
  case IncompleteReason::UndeclaredCode:
    return {"undeclared code may compute or guard the value of this call",
            "provide its header, or list it under 'guards' if it is one"};
  case IncompleteReason::UnparsedCaller:
    return {"code that did not parse may pass the value of this call",
            "provide the headers that it lacks"};
  default:
    return {"the step budget ran out before every path to this call was "
            "checked",
            Guard};
  }
}

void CoverageTracker::addCutoffs(const WatchedSink &Sink,
                                 ArrayRef<Cutoff> Cutoffs,
                                 const std::set<std::string> &Fields) {
  std::map<IncompleteReason, std::set<Location>> ByKind;
  for (const Cutoff &Made : Cutoffs)
    ByKind[Made.Kind].insert(Made.Where);
  for (const auto &[Kind, Places] : ByKind) {
    const auto [Message, Advice] = wordsFor(Kind);
    Incomplete Made{.Where = Sink.Made->Where,
                    .Kind = Kind,
                    .Message = Message.str(),
                    .Advice = Advice.str(),
                    .Cause = *Places.begin(),
                    .Rule = Sink.Rule,
                    .Function = Sink.In->name()};
    Functions Unchecked;
    for (const Cutoff &One : Cutoffs)
      if (One.Kind == Kind)
        Unchecked.set_union(declaredAt(Context.Code, One.In));
    for (const std::string &Key : Fields)
      Unchecked.set_union(writersOf(Context.Code, Key));
    addCallers(Made, std::move(Unchecked));
    if (Options.Explained && Kind != IncompleteReason::UnparsedCaller)
      Out.Reasons.push_back(
          {Made.Cause,
           (Kind == IncompleteReason::UndeclaredCode ? "undeclared code: "
                                                     : "spent budget: ") +
               Made.Message + " [" + nameOf(Sink.Rule).str() + "]"});
    Out.Unchecked.insert(std::move(Made));
  }
}

void CoverageTracker::countCoverage() {
  // Whether each function uses undeclared names.
  std::map<Location, bool> Written;
  for (const Function &F : Context.Code.functions())
    if (F.IsWritten)
      Written[F.Where] |= F.UsesUndeclared;
  for (const Location &Declared : Skipped) {
    Written[Declared] = false;
    ++Out.Covered[Declared.File].FunctionsSkipped;
  }
  for (const auto &[Declared, IsOpaque] : Written)
    Out.Covered[Declared.File] +=
        {.Functions = 1, .FunctionsOpaque = IsOpaque ? 1U : 0U};

  std::set<Location> Unfinished;
  for (const Incomplete &One : Out.Unchecked)
    if (One.Rule)
      Unfinished.insert(One.Where);
  for (const Location &Sink : make_first_range(Out.Sinks))
    Out.Covered[Sink.File] +=
        {.Sinks = 1, .SinksUnfinished = Unfinished.count(Sink)};
}

} // namespace backend_tidy
