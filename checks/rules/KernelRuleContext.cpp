#include "checks/rules/KernelRuleContext.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace backend_tidy::kernel;

namespace backend_tidy {

/// The positions of the parameters that steer the shader.
static SmallVector<size_t> usedParameters(const Program &Code) {
  SmallVector<size_t> Used;
  for (const Input &One : Code.Inputs)
    if (One.Kind == Input::Parameter &&
        Code.Takes.Parameters[One.Value].IsInteger)
      Used.push_back(One.Value);
  return Used;
}

KernelRuleContext::Run KernelRuleContext::run(Scenario Given) {
  Observations Seen = simulate(Code, Given);
  return {std::move(Given), std::move(Seen)};
}

Scenario KernelRuleContext::allAt(uint64_t Value, uint32_t Group) const {
  Scenario Made{std::vector<uint64_t>(Code.Takes.Parameters.size(), 1), Group};
  for (const size_t Index : usedParameters(Code))
    Made.Parameters[Index] = Value;
  return Made;
}

/// Sets each single bit that the shader picks out of a parameter.
Scenario KernelRuleContext::withFlags(Scenario Given) const {
  std::map<Register, const Input *> Inputs;
  for (const Input &One : Code.Inputs)
    Inputs[One.Into] = &One;
  for (const Instruction &I : Code.Code)
    if (const Input *Flags = Inputs[I.A], *Bit = Inputs[I.B];
        I.Operator == spirv::Op::OpBitwiseAnd && Flags && Bit &&
        Flags->Kind == Input::Parameter && Bit->Kind == Input::Constant &&
        has_single_bit(Bit->Value))
      Given.Parameters[Flags->Value] |= Bit->Value;
  Given.TakesJumps = true;
  return Given;
}

void KernelRuleContext::addRun(Scenario Given) {
  if (!Runs.emplace_back(run(std::move(Given))).Seen.IsFinished)
    Cutoff = {{Shader, 1, 1},
              IncompleteReason::StepBudget,
              "the step budget ran out before this shader's end"};
}

const KernelRuleContext::Run &KernelRuleContext::runPastTheEnd() {
  if (Runs.empty())
    addRun(allAt(Code.LocalSize[0] + 1, /*Group=*/1));
  return Runs.front();
}

const std::vector<KernelRuleContext::Run> &KernelRuleContext::runs() {
  runPastTheEnd();
  if (Runs.size() == 1)
    for (const Scenario &Given :
         {allAt(Code.invocations() + 1, 0), allAt(1, 0),
          allAt(uint64_t{2} * Code.invocations(), 0), withFlags(allAt(1, 0))})
      if (Runs.back().Seen.IsFinished)
        addRun(Given);
  return Runs;
}

KernelRuleContext::Run KernelRuleContext::simplify(Run Faulty, Shows HasFault) {
  for (const size_t Index : usedParameters(Code)) {
    Scenario Simpler = Faulty.Given;
    if (std::exchange(Simpler.Parameters[Index], 1) == 1)
      continue;
    if (Run Tried = run(std::move(Simpler)); HasFault(Tried.Seen))
      Faulty = std::move(Tried);
  }
  return Faulty;
}

std::optional<Scenario> KernelRuleContext::controlFor(const Scenario &Faulty,
                                                      Taint Changed,
                                                      Shows HasFault) {
  Scenario Control = Faulty;
  for (const size_t Index : usedParameters(Code))
    if ((taintOf(Index) & Changed) != 0)
      Control.Parameters[Index] = uint64_t{2} * Code.invocations();
  for (Control.Group = 0; Control.Group < 2; ++Control.Group)
    if (HasFault(simulate(Code, Control)))
      return std::nullopt;
  return Control;
}

Location KernelRuleContext::placeOf(const Instruction &I) const {
  const Location &Where = Code.Sites[I.Site].Where;
  return Where.File.empty() ? Location{Shader, 1} : Where;
}

KernelInput KernelRuleContext::inputFor(const Scenario &Given,
                                        Taint Named) const {
  KernelInput Made;
  for (const size_t Index : usedParameters(Code))
    if (Given.Parameters[Index] != 1 || (taintOf(Index) & Named) != 0)
      Made.Parameters.emplace_back(Code.Takes.Parameters[Index].Name,
                                   Given.Parameters[Index]);
  return Made;
}

Origin &KernelRuleContext::report(const Instruction &At, const Twine &Message,
                                  const Scenario &Faulty, Taint Named,
                                  const Twine &WhatHappens) {
  const Location Where = placeOf(At);
  const Location Top{Shader, 1, 1};
  Origin From{sys::path::filename(Shader).str(), Top, {Where}, Message.str()};
  if (Where.File != Shader)
    From.Steps.insert(From.Steps.begin(), Top);
  From.Trigger.Shows = Symptom::KernelFault;
  KernelTrigger &Planned = From.Trigger.Kernel;
  Planned.Faulty = inputFor(Faulty, Named);
  Planned.Constants = Code.Constants;
  Planned.NeedsData = Faulty.TakesJumps;
  const std::string Given = Planned.Faulty.describe();
  From.Input = (Given.empty() ? WhatHappens : Given + ": " + WhatHappens).str();
  From.Notes.push_back({Where, (Given.empty() ? "" : "with ") + From.Input});
  if (Code.IsSizeAssumed)
    From.Notes.push_back(
        {Where,
         formatv("the host chooses the local size, and {0:$[ x ]} is "
                 "assumed; 'constants' under 'kernels' says otherwise",
                 make_range(Code.LocalSize.begin(), Code.LocalSize.end()))});
  // The file tells apart functions of one name, as a namespace would.
  Findings.push_back(
      {Current->Name.str(),
       Where,
       (sys::path::stem(Where.File) + "." + Code.Sites[At.Site].Function).str(),
       {std::move(From)}});
  return Findings.back().Origins.front();
}

} // namespace backend_tidy
