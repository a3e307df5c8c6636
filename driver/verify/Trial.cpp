#include "driver/verify/Trial.h"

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
struct Trial::Observation {
  std::string Fault;      ///< The finding's own, at its line.
  std::string ValidCall;  ///< At that line.
  std::string OtherFault; ///< The first, with its place.
  std::string NoDevice;
  std::string Thrown;
  std::vector<KernelCounts> Kernels;
  bool HasBegun = false;
  bool HasReturned = false;
  /// Such as "returned", or "threw ...".
  std::string End;
};

static std::string codeOf(const Trigger &Planned) {
  if (Planned.Shows == Symptom::InvalidCall)
    return Planned.Vuid.empty() ? trace::ZeroCode : Planned.Vuid;
  return Planned.Shows == Symptom::MissingStorage ? trace::NoStorageCode
                                                  : trace::VersionCounterCode;
}

static std::string quote(StringRef Text) {
  return ("\"" + Text.take_front(MaxQuoted) +
          (Text.size() > MaxQuoted ? "...\"" : "\""))
      .str();
}

static std::string placeOf(const Location &Where) {
  return displayPath(Where.File) + ":" + utostr(Where.Line);
}

static KernelCounts countsIn(const Record &Event) {
  KernelCounts Counts{Event.Subject};
  StringRef Numbers = Event.Detail;
  for (uint32_t *Count :
       {&Counts.Invocations, &Counts.Reads, &Counts.Writes, &Counts.OutOfRange})
    (Numbers = Numbers.ltrim()).consumeInteger(10, *Count);
  return Counts;
}

/// How a program ended that neither returned nor threw, with its last words.
static std::string describeDeath(const Ending &Ended,
                                 const std::string &LogFile) {
  const auto Read = MemoryBuffer::getFile(LogFile);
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
  return Ended.How + (Last.empty() ? "" : " after printing " + quote(Last));
}

Trial::Observation Trial::observe(const Program &Built, const Witness &One,
                                  bool IsControl) {
  const std::string Traces = Folders.folder();
  const std::string Log = Traces + ".log";
  // Its input is made up, so it gets no folder of the user's to write in.
  const Ending Ended = run({{Built.Path, Built.Source.nameOf(One, IsControl)},
                            Folders.folder(),
                            Log,
                            {{trace::TraceVariable, Traces}},
                            &Within});
  Observation Seen;
  const auto KeepFirst = [](std::string &Kept, const Twine &Text) {
    if (Kept.empty())
      Kept = Text.str();
  };
  for (const Record &Next : readTraces(Traces)) {
    const Blame Blamed = Stacks.blame(*Next.Where, Built.Path);
    const bool IsAtLine =
        Seen.HasBegun && is_contained(Blamed.Calls, One.Of->Where);
    switch (Next.Kind) {
    case Event::Call:
      if (IsAtLine)
        KeepFirst(Seen.ValidCall, Next.Subject + " was called" +
                                      (Next.Detail.empty() ? "" : " with ") +
                                      Next.Detail);
      break;
    case Event::Violation:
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
  Seen.End = Seen.HasReturned      ? "returned"
             : Seen.Thrown.empty() ? describeDeath(Ended, Log)
                                   : "threw " + quote(Seen.Thrown);
  return Seen;
}

Outcome Trial::judge(const Program &Built, const Witness &One) {
  const Observation Faulty = observe(Built, One, /*IsControl=*/false);
  const Symptom Shows = One.From->Trigger.Shows;
  Outcome Out{{.Called = join(map_range(One.From->Trigger.Faulty,
                                        [](const PlannedCall &Call) {
                                          return Call.Function;
                                        }),
                              ", then "),
               .Input = join(One.Faulty.Facts, ", "),
               .Kernels = Faulty.Kernels}};
  const auto Conclude = [&](Verdict Reached, const Twine &Observed) {
    Out.Seen.Reached = Reached;
    Out.Seen.Observed = Observed.str();
    return Out;
  };
  Out.ReachedTheLine = !Faulty.Fault.empty() || !Faulty.ValidCall.empty();

  if (!Faulty.Fault.empty()) {
    if (!One.Control)
      return Conclude(Verdict::Confirmed, Faulty.Fault);
    const Observation Control = observe(Built, One, /*IsControl=*/true);
    const std::string Input = One.Control->Facts.empty()
                                  ? "a harmless input"
                                  : join(One.Control->Facts, ", ");
    Out.Seen.Control =
        "with " + Input + ", " +
        (Control.Fault.empty() ? "the fault did not show, and it " + Control.End
                               : Control.Fault);
    if (Control.Fault.empty())
      return Conclude(Verdict::Confirmed, Faulty.Fault);
    return Conclude(Verdict::NotReproduced,
                    "the line fails for a harmless input too, so the witness "
                    "may be to blame, and not this input");
  }

  if (!Faulty.NoDevice.empty() &&
      (!Faulty.HasReturned || Shows == Symptom::InvalidCall))
    return Conclude(Verdict::NotRun, Out.Lacks = Faulty.NoDevice);
  if (!Faulty.OtherFault.empty()) {
    Out.IsMasked = true;
    return Conclude(Verdict::NotRun, "it is masked by an earlier fault at " +
                                         Faulty.OtherFault +
                                         "; mend that first");
  }
  if (Shows == Symptom::InvalidCall && Out.ReachedTheLine)
    return Conclude(Verdict::NotReproduced,
                    Faulty.ValidCall + ", which is valid");
  if (Faulty.HasReturned)
    return Conclude(
        Verdict::NotReproduced,
        Shows == Symptom::MissingStorage
            ? "it returned, and the line did not throw"
        : Out.ReachedTheLine ? "the copy was made, and no tensor that is still "
                               "alive missed a write through it"
        : Shows == Symptom::MissedWrite
            ? "it returned without copying a probe tensor at this line"
            : "it returned without making this call");

  static const Regex NoKernel(
      "^Could not run '([^']+)' with arguments from the '([^']+)' backend");
  if (SmallVector<StringRef> Parts; NoKernel.match(Faulty.Thrown, &Parts))
    Out.MissingKernel = {Parts[1].str(), Parts[2].str()};
  return Conclude(Verdict::NotRun,
                  (Faulty.HasBegun
                       ? "before any fault showed, it "
                       : "while its input was being made, the witness ") +
                      Faulty.End);
}

} // namespace backend_tidy::verify
