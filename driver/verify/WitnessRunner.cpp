#include "driver/verify/WitnessRunner.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using backend_tidy::trace::Event;

namespace backend_tidy::verify {

constexpr size_t MaxQuoted = 200;
constexpr size_t MaxKernels = 16;

/// One run of a program.
struct WitnessRunner::Observation {
  std::string Fault;      ///< The finding's own, at its line.
  std::string ValidCall;  ///< At that line.
  std::string OtherFault; ///< The first, with its place.
  std::string NoDevice;
  std::string Thrown;
  std::string CrashPlace;
  std::vector<KernelCounts> Kernels;
  bool HasBegun = false;
  bool HasReturned = false;
  bool HitBreakpoint = false; ///< On the finding's line.
  /// Such as "returned", or "threw ...".
  std::string End;
};

static std::string codeOf(const Trigger &Planned) {
  switch (Planned.Shows) {
  case Symptom::None:
  case Symptom::InvalidCall:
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
           "', which no file of the project defines; --link adds libraries";
  if (const StringRef Missing = Last.split("loading shared libraries: ").second;
      !Missing.empty())
    return "could not load " + Missing.split(':').first.str() +
           "; add its folder to LD_LIBRARY_PATH";
  return How + (Last.empty() ? "" : " after printing " + quote(Last));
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
      is_contained({Symptom::ChangedStrides, Symptom::MissingStorage,
                    Symptom::UnsupportedStrides},
                   Shows)
          ? addressesOf(Built.Path, One.Of->Where)
          : "";
  bool ResultCounts = Shows == Symptom::FaultyCopy ||
                      (Shows == Symptom::ChangedStrides && Watched.empty());
  if (!Watched.empty())
    Child.Environment.emplace_back(trace::LineVariable, Watched);
  const Ending Ended = run(Child);
  Observation Seen;
  const auto KeepFirst = [](std::string &Kept, const Twine &Text) {
    if (Kept.empty())
      Kept = Text.str();
  };
  for (const TraceRecord &Next : readTraces(Traces)) {
    const Blame Blamed = Stacks.blame(*Next.Where, Built.Path);
    const bool IsAtLine =
        Seen.HasBegun &&
        (Next.Where->empty() ? ResultCounts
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
        KeepFirst(Seen.Fault, Next.Detail);
      else if (!Blamed.Path.empty() && Next.Code != trace::VersionCounterCode)
        KeepFirst(Seen.OtherFault,
                  placeOf(Blamed.Calls.empty() ? Blamed.Path.front().Where
                                               : Blamed.Calls.front()) +
                      ", where " + Next.Detail);
      break;
    case Event::Kernel:
      if (Seen.HasBegun && Seen.Kernels.size() < MaxKernels)
        Seen.Kernels.push_back(countsIn(Next));
      break;
    case Event::Line:
      Seen.HitBreakpoint = true;
      ResultCounts |= Shows == Symptom::ChangedStrides;
      break;
    case Event::Crash:
      Seen.CrashPlace = Blamed.Path.empty()
                            ? ""
                            : " at " + placeOf(Blamed.Path.front().Where);
      break;
    case Event::NoDevice:
      Seen.NoDevice = Next.Detail;
      break;
    case Event::Uncaught:
      Seen.Thrown = Next.Detail;
      break;
    default:
      Seen.HasBegun |= Next.Kind == Event::Begin;
      Seen.HasReturned |= Next.Kind == Event::Return;
    }
  }
  Seen.End = Seen.HasReturned ? "returned"
             : Seen.Thrown.empty()
                 ? describeDeath(Ended.How + Seen.CrashPlace, Log)
                 : "threw " + quote(Seen.Thrown);
  return Seen;
}

/// The fault has shown for the faulty input.
void WitnessRunner::compareWithControl(const Executable &Built,
                                       const Witness &One, Evidence &Seen) {
  const Observation Control = observe(Built, One, /*IsControl=*/true);
  const std::string Input = One.Control->Facts.empty()
                                ? "a harmless input"
                                : join(One.Control->Facts, ", ");
  if (Control.Fault.empty()) {
    Seen.Control =
        "with " + Input + ", the fault did not show, and it " + Control.End;
    return;
  }
  Seen.Reached = Verdict::NotRun;
  Seen.Control = "with " + Input + ", " + Control.Fault;
  Seen.Observed = "the line fails for a harmless input too, so the witness may "
                  "be to blame, and not this input";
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
  default:
    return "the line ran, and did not throw";
  }
}

/// The fault has not shown.
void WitnessRunner::explainAbsence(const Observation &Run, const Witness &One,
                                   WitnessResult &Out) {
  const Symptom Shows = One.From->Trigger.Shows;
  const bool WasValid = Shows == Symptom::InvalidCall && !Run.ValidCall.empty();
  std::string &Observed = Out.Seen.Observed;
  if (!Run.NoDevice.empty() &&
      (!Run.HasReturned || Shows == Symptom::InvalidCall)) {
    Observed = Out.Lacks = Run.NoDevice;
  } else if (!Run.OtherFault.empty() && !(WasValid && Run.HasReturned)) {
    Out.IsMasked = true;
    Observed = "it is masked by an earlier fault at " + Run.OtherFault +
               "; mend that first";
  } else if (One.Calls < One.From->Trigger.Faulty.size()) {
    Observed = "the value goes on to '" +
               One.From->Trigger.Faulty[One.Calls].Function +
               "', which the file of the first call cannot call; cover both "
               "with a test, and use --run";
  } else if (WasValid ||
             (Run.HasReturned && (Out.ReachedTheLine || Run.HitBreakpoint ||
                                  Shows == Symptom::FaultyCopy))) {
    Out.Seen.Reached = Verdict::NotReproduced;
    Observed =
        WasValid ? Run.ValidCall + ", which is valid" : describeSoundRun(Shows);
  } else if (Run.HasReturned) {
    Observed = Shows == Symptom::MissedWrite
                   ? "it returned without copying a probe tensor at this line"
                   : "it returned without reaching this line";
    Observed +=
        "; a guard out of sight or missing set-up may be why, and --run "
        "watches your own tests";
  } else {
    Observed = (Run.HasBegun ? "before any fault showed, it "
                             : "before it could make the call, the witness ") +
               Run.End;
    if (!StringRef(Run.End).contains("--"))
      Observed += "; if it lacks some set-up, add that to a reproducer "
                  "(--keep), or use --run";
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
  const auto Names =
      map_range(ArrayRef(One.From->Trigger.Faulty).take_front(One.Calls),
                [](const PlannedCall &Call) { return Call.Function; });
  WitnessResult Out{.Seen = {.Called = join(Names, ", then "),
                             .Input = join(One.Faulty.Facts, ", "),
                             .Kernels = Run.Kernels},
                    .ReachedTheLine =
                        !Run.Fault.empty() || !Run.ValidCall.empty()};
  if (Run.Fault.empty()) {
    explainAbsence(Run, One, Out);
    return Out;
  }
  Out.Seen.Reached = Verdict::Confirmed;
  Out.Seen.Observed = Run.Fault;
  if (One.Control)
    compareWithControl(Built, One, Out.Seen);
  return Out;
}

} // namespace backend_tidy::verify
