#include "driver/verify/WitnessRunner.h"

#include "driver/verify/Control.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using backend_tidy::trace::Event;

namespace backend_tidy::verify {

constexpr size_t MaxQuoted = 200;
constexpr size_t MaxKernels = 16;
constexpr size_t MaxNamedSymbols = 20;

/// One run of a program.
struct WitnessRunner::Observation {
  std::string Fault;      ///< The finding's own, at its line.
  std::string ValidCall;  ///< At that line.
  std::string OtherFault; ///< The first, with its place.
  std::string NoDevice;
  std::string Thrown;
  std::string CrashPlace;
  std::string Step;   ///< The last that began.
  std::string Needed; ///< A function that nothing may stand in for.
  std::vector<KernelCounts> Kernels;
  SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      StandIns;
  bool CalledStandIn = false; ///< For a missing function.
  bool GotNoObject = false;
  /// A violation without a stack is about the call's result.
  bool ResultCounts = false;
  bool HasBegun = false;
  bool HasReturned = false;
  bool HitBreakpoint = false; ///< On the finding's line.
  /// Such as "returned", or "threw ...".
  std::string End;
};

static std::string codeOf(const Trigger &Planned) {
  switch (Planned.Shows) {
  case Symptom::KernelFault:
  case Symptom::None:
  case Symptom::InvalidCall:
  case Symptom::TooManyGroups:
    return Planned.Vuid.empty() ? trace::ZeroCode : Planned.Vuid;
  case Symptom::MissingStorage:
    return trace::NoStorageCode;
  case Symptom::MissedWrite:
    return trace::VersionCounterCode;
  case Symptom::UnsupportedStrides:
    return trace::StridesCode;
  case Symptom::ChangedStrides:
    return trace::ChangedStridesCode;
  case Symptom::FaultyCopy:
    return trace::FaultyCopyCode;
  case Symptom::DeadMemory:
    return trace::DeadMemoryCode;
  case Symptom::WrongStructureType:
    return trace::StructureTypeCode;
  case Symptom::StridesMatter:
  case Symptom::OffsetMatters:
  case Symptom::ChangedArgument:
    return trace::DifferenceCode;
  case Symptom::DivisionTraps:
    return trace::DivisionCode;
  }
  llvm_unreachable("every symptom has its code");
}

static std::string quote(StringRef Text) {
  return ("\"" + Text.take_front(MaxQuoted) +
          (Text.size() > MaxQuoted ? "...\"" : "\""))
      .str();
}

static std::string placeOf(const Location &Where) {
  return displayPath(Where.File) + ":" + utostr(Where.Line);
}

static KernelCounts countsIn(const TraceRecord &Event) {
  KernelCounts Counts{Event.Subject};
  StringRef Numbers = Event.Detail;
  for (uint32_t *Count :
       {&Counts.Invocations, &Counts.Reads, &Counts.Writes, &Counts.OutOfRange})
    (Numbers = Numbers.ltrim()).consumeInteger(10, *Count);
  return Counts;
}

/// How a program ended that neither returned nor threw, with its last words.
static std::string describeDeath(const std::string &How,
                                 const std::string &LogFile) {
  const auto Read = MemoryBuffer::getFile(LogFile, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  const StringRef Log = Read ? (*Read)->getBuffer().rtrim() : "";
  const StringRef Last = Log.drop_front(Log.rfind('\n') + 1);
  if (const StringRef Symbol = Last.split("undefined symbol: ").second;
      !Symbol.empty())
    return "needed '" + demangle(Symbol.split(',').first) +
           "', which a library lacks";
  if (const StringRef Missing = Last.split("loading shared libraries: ").second;
      !Missing.empty())
    return "could not load " + Missing.split(':').first.str() +
           "; add its folder to LD_LIBRARY_PATH";
  return How + (Last.empty() ? "" : " after printing " + quote(Last));
}

/// Whether the dead memory or the structure that \p Next reports is that of \p
/// One's finding.
static bool isFlaggedObject(const TraceRecord &Next, const Blame &Blamed,
                            const Witness &One) {
  const Trigger &Planned = One.From->Trigger;
  // Heap memory and a chained structure have no name.
  const auto IsWordPart = [](char C) { return isAlnum(C) || C == '_'; };
  if (!Next.Subject.empty() && all_of(Next.Subject, IsWordPart) &&
      Next.Subject != Planned.Owner)
    return false;
  return !Planned.Uses || any_of(Blamed.Path, [&](const StackFrame &Frame) {
    return Frame.Where.File == One.Of->Where.File &&
           Frame.Where.Line <= Planned.Uses->second &&
           Frame.Where.Line >=
               std::min(Planned.Uses->first, One.Of->Where.Line);
  });
}

static std::string placeOf(const Blame &Blamed) {
  return placeOf(Blamed.Calls.empty() ? Blamed.Path.front().Where
                                      : Blamed.Calls.front());
}

/// The project's own check of a limit that \p Blamed passes through, or null.
static const Location *limitCheckIn(const Blame &Blamed,
                                    const Trigger &Planned) {
  for (const auto &[First, Further] : Planned.Checks)
    for (const StackFrame &Frame : Blamed.Path)
      if (Frame.Where.File == First.File && Frame.Where.Line >= First.Line &&
          Frame.Where.Line <= First.Line + Further)
        return &First;
  return nullptr;
}

void WitnessRunner::take(const TraceRecord &Next, const Blame &Blamed,
                         const Witness &One, Observation &Seen) {
  const auto KeepFirst = [](std::string &Kept, const Twine &Text) {
    if (Kept.empty())
      Kept = Text.str();
  };
  const Symptom Shows = One.From->Trigger.Shows;
  const bool IsAtLine =
      Seen.HasBegun &&
      (Shows == Symptom::DeadMemory || Shows == Symptom::WrongStructureType
           ? Seen.HitBreakpoint && Next.Code == codeOf(One.From->Trigger) &&
                 isFlaggedObject(Next, Blamed, One)
       : Next.Where->empty() ? Seen.ResultCounts
                             : is_contained(Blamed.Calls, One.Of->Where));
  switch (Next.Kind) {
  case Event::Call:
    if (IsAtLine)
      KeepFirst(Seen.ValidCall, Next.Subject + " was called" +
                                    (Next.Detail.empty() ? "" : " with ") +
                                    Next.Detail);
    break;
  case Event::Violation:
    if (IsAtLine && Next.Code != trace::VersionCounterCode)
      Seen.ValidCall.clear();
    if (IsAtLine && Next.Code == codeOf(One.From->Trigger))
      KeepFirst(Seen.Fault,
                Next.Detail +
                    (Shows == Symptom::DeadMemory && !Blamed.Path.empty()
                         ? ", at " + placeOf(Blamed.Path.front().Where)
                         : ""));
    // The run goes on unchanged after these.
    else if (!Blamed.Path.empty() && Next.Code != trace::VersionCounterCode &&
             Next.Code != trace::DeadMemoryCode)
      KeepFirst(Seen.OtherFault, placeOf(Blamed) + ", where " + Next.Detail);
    break;
  case Event::StandIn:
    // What comes after the fault has no part in it.
    if (!Seen.Fault.empty())
      break;
    Seen.CalledStandIn |= Blamed.Path.empty();
    Seen.StandIns.insert(Blamed.Path.empty()
                             ? "a stand-in for " + Next.Subject
                             : "a valid " + Next.Subject +
                                   " in place of that at " + placeOf(Blamed));
    break;
  case Event::Kernel:
    if (Seen.HasBegun && Seen.Kernels.size() < MaxKernels)
      Seen.Kernels.push_back(countsIn(Next));
    break;
  case Event::Line:
    Seen.HitBreakpoint = true;
    Seen.ResultCounts |=
        Shows == Symptom::ChangedStrides || One.Chosen.comparesValues();
    break;
  case Event::Crash:
    if (const Location *Check = limitCheckIn(Blamed, One.From->Trigger);
        Check && Next.Code == trace::AbortCode)
      KeepFirst(Seen.Fault, "the check of the limit at " + placeOf(*Check) +
                                " aborted the program");
    Seen.CrashPlace =
        Blamed.Path.empty() ? "" : " at " + placeOf(Blamed.Path.front().Where);
    break;
  case Event::NoDevice:
    Seen.NoDevice = Next.Detail;
    break;
  case Event::Uncaught:
    Seen.Thrown = Next.Detail;
    break;
  case Event::Step:
    Seen.Step = Next.Subject;
    break;
  case Event::Needed:
    Seen.Needed = Next.Subject;
    break;
  default:
    Seen.GotNoObject |= Next.Kind == Event::Null;
    Seen.HasBegun |= Next.Kind == Event::Begin;
    Seen.HasReturned |= Next.Kind == Event::Return;
  }
}

WitnessRunner::Observation WitnessRunner::observe(const Executable &Built,
                                                  const Witness &One,
                                                  bool IsControl) {
  const std::string Traces = Folders.folder();
  const std::string Log = Traces + ".log";
  // Its input is made up, so it gets no folder of the user's to write in.
  Launch Child{{Built.Path, Built.Source.nameOf(One, IsControl)},
               Folders.folder(),
               Log,
               {{trace::TraceVariable, Traces}},
               &Within};
  // These leave no record of a sound call, and a fault in a result has no
  // stack. A breakpoint shows that the line has run, unless it has no code.
  const Symptom Shows = One.From->Trigger.Shows;
  const std::string Watched =
      !is_contained({Symptom::InvalidCall, Symptom::MissedWrite,
                     Symptom::FaultyCopy, Symptom::TooManyGroups},
                    Shows)
          ? addressesOf(
                Built.Path, One.Of->Where,
                is_contained({Symptom::StridesMatter, Symptom::OffsetMatters,
                              Symptom::ChangedArgument},
                             Shows))
          : "";
  Observation Seen;
  Seen.ResultCounts = Shows == Symptom::FaultyCopy ||
                      (Shows == Symptom::ChangedStrides && Watched.empty());
  if (!Watched.empty())
    Child.Environment.emplace_back(trace::LineVariable, Watched);
  const Ending Ended = run(Child);
  for (const TraceRecord &Next : readTraces(Traces))
    take(Next, Stacks.blame(*Next.Where, Built.Path), One, Seen);
  if (Seen.HasReturned)
    Seen.End = "returned";
  else if (Seen.GotNoObject)
    Seen.End = "got no object from the project's factory";
  else if (!Seen.Needed.empty())
    Seen.End = "needed '" + Seen.Needed +
               "', which nothing defines, and which may stop or guard the call";
  else if (!Seen.Thrown.empty())
    Seen.End = "threw " + quote(Seen.Thrown);
  else // A witness that crashes after a violation exits with 1.
    Seen.End = Seen.CrashPlace.empty() ||
                       (Seen.Fault.empty() && Seen.OtherFault.empty())
                   ? describeDeath(Ended.How + Seen.CrashPlace, Log)
                   : "crashed" + Seen.CrashPlace;
  return Seen;
}

/// The fault has shown for the faulty input.
void WitnessRunner::compareWithControl(const Executable &Built,
                                       const Witness &One, Evidence &Seen) {
  const Observation Control = observe(Built, One, /*IsControl=*/true);
  addControl(Seen, join(One.Control->Facts, ", "), Control.Fault, Control.End,
             Control.HitBreakpoint || !Control.ValidCall.empty());
}

/// What a run has shown that passed the line, and returned without any fault.
static std::string describeSoundRun(Symptom Shows) {
  switch (Shows) {
  case Symptom::UnsupportedStrides:
    return "the line ran, and did not ask the device for strides";
  case Symptom::ChangedStrides:
    return "the line ran, and the result kept the strides";
  case Symptom::FaultyCopy:
    return "the copy has its source's class, counter and state";
  case Symptom::MissedWrite:
    return "the copy was made, and no tensor that is still alive missed a "
           "write through it";
  case Symptom::DeadMemory:
    return "the line ran, and AddressSanitizer saw no use of dead memory";
  case Symptom::WrongStructureType:
    return "the line ran, and the layer saw no wrong sType";
  case Symptom::StridesMatter:
  case Symptom::OffsetMatters:
    return "the line ran, and the results were those of a dense tensor";
  case Symptom::ChangedArgument:
    return "the line ran, and the argument kept its values and its sizes";
  case Symptom::DivisionTraps:
    return "the line ran, and did not trap";
  default:
    return "the line ran, and did not throw";
  }
}

/// Names all that is missing at once, so that one change can mend it.
static std::string describeMissing(const Executable &Built) {
  const size_t Named = std::min(Built.Missing.size(), MaxNamedSymbols);
  std::string Text = "nothing defines " +
                     join(map_range(ArrayRef(Built.Missing).take_front(Named),
                                    [](StringRef Symbol) {
                                      return "'" + demangle(Symbol) + "'";
                                    }),
                          ", ");
  if (Named < Built.Missing.size())
    Text += " and " + utostr(Built.Missing.size() - Named) + " more";
  if (!Built.LeftOut.empty())
    Text += "; '" + displayPath(Built.LeftOut.front()) + "' does not compile";
  return Text + "; 'verify: link' and --link add libraries";
}

/// The class that a fixture should supply, if any.
static StringRef classToSupply(const Body &Written, StringRef FailedStep) {
  for (const Choice &One : reverse(Written.Choices))
    if (!One.Class.empty() && (FailedStep.empty() || One.Key == FailedStep))
      return One.Class;
  return "";
}

/// The fault has not shown.
void WitnessRunner::explainAbsence(const Observation &Run,
                                   const Executable &Built, const Witness &One,
                                   WitnessResult &Out) {
  const Symptom Shows = One.From->Trigger.Shows;
  const bool WasValid = isSeenByLayer(Shows) && !Run.ValidCall.empty();
  std::string &Observed = Out.Seen.Observed;
  Out.FailedStep = Run.HasBegun ? "" : Run.Step;
  Out.Failure = Out.FailedStep + Run.End;
  const std::string Advice =
      Run.CalledStandIn || !Run.Needed.empty()
          ? describeMissing(Built)
          : "if it lacks some set-up, " +
                fixtureAdvice(classToSupply(One.Faulty, Out.FailedStep),
                              *One.Around);
  if (!Run.NoDevice.empty() && (!Run.HasReturned || isSeenByLayer(Shows) ||
                                Shows == Symptom::WrongStructureType)) {
    Observed = Out.Lacks = Run.NoDevice;
  } else if (!Run.OtherFault.empty() && !(WasValid && Run.HasReturned) &&
             (Run.StandIns.empty() || !Run.HasReturned)) {
    Out.IsMasked = true;
    Observed =
        "it is masked by an earlier fault at " + Run.OtherFault +
        "; mend that first" +
        (Run.StandIns.empty() ? "" : ", as after it the call " + Run.End);
  } else if (One.Calls.size() < One.From->Trigger.Faulty.size()) {
    Observed = "the value goes on to '" +
               One.From->Trigger.Faulty[One.Calls.size()].Function +
               "', which the file of the first call cannot call; cover both "
               "with a test, and use --run";
  } else if (WasValid && One.Faulty.GuessesFlow) {
    Out.ReachedTheLine = false;
    Observed = Run.ValidCall +
               ", but the witness may not have handed the first call's result "
               "on; cover both with a test, and use --run";
  } else if (WasValid ||
             (Run.HasReturned && (Out.ReachedTheLine || Run.HitBreakpoint ||
                                  Shows == Symptom::FaultyCopy))) {
    Out.Seen.Reached = Verdict::NotReproduced;
    // Another input may yet make the copy that dies, or have strides that
    // matter.
    Out.ReachedTheLine =
        Shows != Symptom::DeadMemory && One.Chosen.Subject != Skew::Gaps;
    Out.Failure.clear();
    Observed =
        WasValid ? Run.ValidCall + ", which is valid" : describeSoundRun(Shows);
  } else if (Run.HasReturned) {
    Observed = Shows == Symptom::MissedWrite
                   ? "it returned without copying a probe tensor at this line"
                   : "it returned without reaching this line";
    Observed += "; a guard out of sight may be why; " + Advice;
  } else {
    Observed = (Run.HasBegun ? "before any fault showed, it "
                             : "before it could make the call, the witness ") +
               Run.End;
    // A limit names its own option, and another recipe would cost as much.
    if (StringRef(Run.End).contains("--"))
      Out.Failure.clear();
    else
      Observed += "; " + Advice;
  }
  Out.Threw = !Run.Thrown.empty();

  static const Regex NoKernel(
      "^Could not run '([^']+)' with arguments from the '([^']+)' backend");
  if (SmallVector<StringRef> Parts; NoKernel.match(Run.Thrown, &Parts))
    Out.MissingKernel = {Parts[1].str(), Parts[2].str()};
}

WitnessResult WitnessRunner::judge(const Executable &Built,
                                   const Witness &One) {
  const Observation Run = observe(Built, One, /*IsControl=*/false);
  const auto Names = map_range(
      One.Calls, [](const PlannedCall &Call) { return Call.Function; });
  WitnessResult Out{.Seen = {.Called = join(Names, ", then "),
                             .Input = join(One.Faulty.Facts, ", "),
                             .Kernels = Run.Kernels},
                    .ReachedTheLine =
                        !Run.Fault.empty() || !Run.ValidCall.empty(),
                    .Progress = Run.HasReturned ? WitnessResult::Returned
                                : Run.HasBegun  ? WitnessResult::InCall
                                                : WitnessResult::InSetUp};
  for (const std::string &Fixture : One.Faulty.Fixtures)
    Out.Seen.Setup.push_back("the fixture " + Fixture);
  append_range(Out.Seen.Setup, Run.StandIns);
  if (Run.Fault.empty()) {
    explainAbsence(Run, Built, One, Out);
    return Out;
  }
  Out.Seen.Reached = Verdict::Confirmed;
  Out.Seen.Observed = Run.Fault;
  if (One.Control)
    compareWithControl(Built, One, Out.Seen);
  return Out;
}

} // namespace backend_tidy::verify
