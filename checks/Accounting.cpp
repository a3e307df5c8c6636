#include "checks/Accounting.h"

#include "checks/flow/Fields.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {

const Versions &Accounting::versions() {
  // The rules' choice of sinks follows from this, and from the premises.
  const auto StandingOf = [&](const Function &F) {
    Digest Standing;
    for (const model::Kernel &Registered : Whole.kernels(F))
      Standing.add(Registered.Operator, Registered.DispatchKey);
    return Standing.value();
  };
  if (!Versions)
    Versions.emplace(Whole.Code, Options.Root, StandingOf);
  return *Versions;
}

Accounting::Functions
Accounting::withCallers(Functions Callees, std::set<std::string> &Files) const {
  // NOLINTNEXTLINE(modernize-loop-convert): it grows.
  for (size_t Next = 0; Next < Callees.size(); ++Next) {
    const Function &F = *Callees[Next];
    Files.insert(F.Where.File);
    Callees.set_union(Whole.Code.callers(F));
    for (const Location &Caller : Whole.Code.unparsedCallers(F)) {
      Files.insert(Caller.File);
      Callees.set_union(make_pointer_range(Whole.Code.functionsAt(Caller)));
    }
  }
  return Callees;
}

void Accounting::addCallers(Gap &Made, Functions Unchecked) {
  // A sum does not depend on the order, which moved code changes.
  for (const Function *F : withCallers(std::move(Unchecked), Made.Affected))
    Made.Version += versions().of(*F);
}

void Accounting::listUndefined() {
  std::map<StringRef, Functions> Callers;
  for (const Function &F : Whole.Code.functions())
    for (const Call &Made : F.Calls)
      if (const Signature &Callee = *Made.Callee;
          Callee.InProject && !Callee.Name.empty() &&
          Whole.Code.targets(Made, F).empty())
        Callers[Callee.baseName()].insert(&F);
  for (auto &[Name, Direct] : Callers)
    withCallers(std::move(Direct), Out.CallersOfUndefined[Name.str()]);
}

void Accounting::addLoss(const Loss &One) {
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

  Gap Made{.Where = One.Where,
           .Kind = One.Kind,
           .Message = Effect,
           .Function = One.Function};
  Functions Holders;
  Holders.set_union(make_pointer_range(Whole.Code.functionsAt(One.Declared)));
  addCallers(Made, std::move(Holders));
  if (One.Errors.empty())
    Out.Gaps.insert(Made);
  for (const auto &[Where, Message] : One.Errors) {
    Made.Message = (Twine(Effect) + ": " + Message).str();
    Made.Cause = Where;
    Out.Gaps.insert(Made);
  }
}

/// What has happened to a sink, and what the user can do about it.
static std::pair<StringRef, StringRef> wordsFor(GapKind Kind) {
  constexpr StringLiteral Guard =
      "a test of the value just before the call ends the search there";
  switch (Kind) {
  case GapKind::PathLimit:
    return {"too many paths lead to this call to check each", Guard};
  case GapKind::FieldLimit:
    return {"the value of this call passes through too many fields to be "
            "followed",
            Guard};
  case GapKind::SolverLimit:
    return {"the solver could not decide a path to this call", Guard};
  case GapKind::UndeclaredCode:
    return {"undeclared code may compute or guard the value of this call",
            "provide its header, or list it under 'guards' if it is one"};
  case GapKind::UnparsedCaller:
    return {"code that did not parse may pass the value of this call",
            "provide the headers that it lacks"};
  default:
    return {"the step budget ran out before every path to this call was "
            "checked",
            Guard};
  }
}

void Accounting::addCuts(const WatchedSink &Sink, ArrayRef<Cut> Cuts,
                         const std::set<std::string> &Fields) {
  std::map<GapKind, std::set<Location>> ByKind;
  for (const Cut &Made : Cuts)
    ByKind[Made.Kind].insert(Made.Where);
  for (const auto &[Kind, Places] : ByKind) {
    const auto [Message, Advice] = wordsFor(Kind);
    Gap Made{.Where = Sink.Made->Where,
             .Kind = Kind,
             .Message = Message.str(),
             .Advice = Advice.str(),
             .Cause = *Places.begin(),
             .Rule = Sink.Rule.str(),
             .Function = Sink.In->name()};
    Functions Unchecked;
    for (const Cut &One : Cuts)
      if (One.Kind == Kind)
        Unchecked.set_union(make_pointer_range(Whole.Code.functionsAt(One.In)));
    for (const std::string &Key : Fields)
      Unchecked.set_union(writersOf(Whole.Code, Key));
    addCallers(Made, std::move(Unchecked));
    if (Options.Explained && Kind != GapKind::UnparsedCaller)
      Out.Reasons.push_back(
          {Made.Cause, (Kind == GapKind::UndeclaredCode ? "undeclared code: "
                                                        : "spent budget: ") +
                           Made.Message + " [" + Made.Rule + "]"});
    Out.Gaps.insert(std::move(Made));
  }
}

void Accounting::countCoverage() {
  // Whether each function uses undeclared names.
  std::map<Location, bool> Written;
  for (const Function &F : Whole.Code.functions())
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
  for (const Gap &One : Out.Gaps)
    if (!One.Rule.empty())
      Unfinished.insert(One.Where);
  for (const Location &Sink : make_first_range(Out.Sinks))
    Out.Covered[Sink.File] +=
        {.Sinks = 1, .SinksUnfinished = Unfinished.count(Sink)};
}

} // namespace backend_tidy
