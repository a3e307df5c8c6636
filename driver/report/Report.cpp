#include "driver/report/Report.h"

#include "driver/support/Paths.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace backend_tidy {

constexpr size_t MaxOtherOrigins = 3;

std::string countOf(size_t Count, StringRef Noun) {
  return utostr(Count) + " " + Noun.str() + (Count == 1 ? "" : "s");
}

bool isConfirmed(const Finding &Found) {
  return Found.Verified && Found.Verified->Reached == Verdict::Confirmed;
}

std::vector<Note> notesOf(const Finding &Found) {
  std::vector<Note> Notes = Found.lead().Notes;
  const ArrayRef<Origin> Others = ArrayRef(Found.Origins).drop_front();
  for (const Origin &From : Others.take_front(MaxOtherOrigins))
    Notes.push_back({From.Steps.front(),
                     "also from '" + From.Function + "'" +
                         (From.Input.empty() ? "" : ", with " + From.Input)});
  if (Others.size() > MaxOtherOrigins)
    Notes.back().Message +=
        "; JSON output lists " +
        countOf(Others.size() - MaxOtherOrigins, "more origin");
  return Notes;
}

std::vector<std::string> evidenceOf(const Finding &Found) {
  if (!Found.Verified)
    return {};
  const Evidence &Seen = *Found.Verified;
  std::vector<std::string> Said{nameOf(Seen.Reached) + (": " + Seen.Observed)};
  if (!Seen.Called.empty())
    Said.push_back((Seen.Reached == Verdict::NotRun ? "tried '" : "ran '") +
                   Seen.Called + (Seen.Input.empty() ? "'" : "' with ") +
                   Seen.Input);
  if (!Seen.Setup.empty())
    Said.push_back("set-up: " + join(Seen.Setup, "; "));
  for (const auto &[Name, Invocations, Reads, Writes, OutOfRange] :
       Seen.Kernels)
    Said.push_back("the " + Name + " kernel counted " +
                   countOf(Invocations, "invocation") + ", " +
                   countOf(Reads, "read") + ", " + countOf(Writes, "write") +
                   " and " + utostr(OutOfRange) + " out of range");
  if (!Seen.Control.empty())
    Said.push_back("control: " + Seen.Control);
  if (!Seen.Reproducer.empty())
    Said.push_back("reproduce it with " + displayPath(Seen.Reproducer));
  return Said;
}

std::string describe(const Finding &Found, StringRef Root) {
  std::vector<std::string> Lines{Found.lead().Message};
  for (const auto &[Where, Message] : notesOf(Found))
    Lines.push_back(relativePath(Where.File, Root) + ":" + utostr(Where.Line) +
                    ": " + Message);
  append_range(Lines, evidenceOf(Found));
  return join(Lines, "\n");
}

std::string describe(const Incomplete &Unchecked) {
  std::string Text = Unchecked.Message;
  if (!Unchecked.Source.empty() && Unchecked.Source != Unchecked.Where.File)
    Text += " (while parsing " + displayPath(Unchecked.Source) + ")";
  if (!Unchecked.Advice.empty())
    Text += "; " + Unchecked.Advice;
  return Unchecked.Rule ? Text + " [" + nameOf(*Unchecked.Rule).str() + "]"
                        : Text;
}

std::string describe(const Incomplete &Unchecked, StringRef Root) {
  const Location &Cause = Unchecked.cause();
  return describe(Unchecked) +
         (Cause == Unchecked.Where
              ? ""
              : "\n" + relativePath(Cause.File, Root) + ":" +
                    utostr(Cause.Line) + ": the cause is here");
}

std::string describe(const Coverage &Covered) {
  const auto &[Functions, Skipped, Opaque, Sinks, Unfinished] = Covered;
  return utostr(Functions - Skipped) + " of " + countOf(Functions, "function") +
         (Opaque == 0 ? "" : " (" + utostr(Opaque) + " with opaque code)") +
         " and " + utostr(Sinks - Unfinished) + " of " +
         countOf(Sinks, "sink") + " checked";
}

void Report::forEachIncomplete(
    function_ref<void(const Incomplete &, bool)> Visit) const {
  for (const Incomplete &One : Errors)
    Visit(One, true);
  for (const Incomplete &One : Warnings)
    Visit(One, false);
}

} // namespace backend_tidy
