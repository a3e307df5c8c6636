// The text format, which looks like Clang's.
#include "driver/Paths.h"
#include "driver/Report.h"
#include "driver/SourceText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace backend_tidy {

constexpr size_t MaxOtherOrigins = 3;

std::string countOf(size_t Count, StringRef Noun) {
  return utostr(Count) + " " + Noun.str() + (Count == 1 ? "" : "s");
}

/// Keeps the user's text from ending a line or steering the terminal.
static std::string printable(StringRef Text) {
  std::string Safe = Text.str();
  std::ranges::replace_if(
      Safe, [](char C) { return isASCII(C) && !isPrint(C) && C != '\t'; }, '?');
  return Safe;
}

void writeDiagnostic(raw_ostream &Out, const Location &Where, StringRef Level,
                     const Twine &Message) {
  const bool IsNote = Level == "note";
  const auto Severe =
      Level == "error" ? raw_ostream::RED : raw_ostream::MAGENTA;
  Out.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << printable(displayPath(Where.File));
  // A program without debug information has no lines.
  if (Where.Line != 0)
    Out << ':' << Where.Line << ':' << Where.Column;
  Out << ": ";
  Out.changeColor(IsNote ? raw_ostream::CYAN : Severe, /*Bold=*/true)
      << Level << ": ";
  Out.resetColor();
  if (!IsNote)
    Out.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true);
  Out << printable(Message.str());
  Out.resetColor() << '\n';
}

static void writeSourceLine(raw_ostream &Out, const Location &Where,
                            StringRef Line) {
  const std::string Number = utostr(Where.Line);
  const unsigned Width = std::max<size_t>(Number.size(), 5);
  Out.indent(Width - Number.size())
      << Number << " | " << printable(Line) << '\n';
  Out.indent(Width) << " | ";
  for (const char C : Line.take_front(Where.Column - 1))
    if ((C & 0xC0) != 0x80) // Not the rest of a UTF-8 character.
      Out << (C == '\t' ? C : ' ');
  Out.changeColor(raw_ostream::GREEN, /*Bold=*/true) << '^';
  Out.resetColor() << '\n';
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

static void writeEvidence(raw_ostream &Out, const Location &Where,
                          const Evidence &Seen) {
  const auto Say = [&](const Twine &Message) {
    writeDiagnostic(Out, Where, "note", Message);
  };
  Say(nameOf(Seen.Reached) + (": " + Seen.Observed));
  if (!Seen.Called.empty())
    Say("ran '" + Seen.Called + (Seen.Input.empty() ? "'" : "' with ") +
        Seen.Input);
  for (const auto &[Name, Invocations, Reads, Writes, OutOfRange] :
       Seen.Kernels)
    Say("the " + Name + " kernel counted " +
        countOf(Invocations, "invocation") + ", " + countOf(Reads, "read") +
        ", " + countOf(Writes, "write") + " and " + Twine(OutOfRange) +
        " out of range");
  if (!Seen.Control.empty())
    Say("control: " + Seen.Control);
  if (!Seen.Reproducer.empty())
    Say("reproduce it with " + displayPath(Seen.Reproducer));
}

void writeText(raw_ostream &Out, ArrayRef<Finding> Findings, SourceText &Text) {
  for (const Finding &Found : Findings) {
    writeDiagnostic(Out, Found.Where, "warning",
                    Found.lead().Message + " [" + Found.Rule + "]");
    if (Found.Where.Line != 0)
      writeSourceLine(Out, Found.Where, Text.line(Found.Where));
    for (const Note &N : notesOf(Found))
      writeDiagnostic(Out, N.Where, "note", N.Message);
    for (const Fix &Offered : Found.Fixes)
      writeDiagnostic(
          Out, Found.Where, "note",
          (Offered.KeepsBehaviour ? "--fix can "
                                  : "a fix that changes behaviour: ") +
              Offered.Description + ": '" + Offered.Edits.front().Text + "'");
    if (Found.Verified)
      writeEvidence(Out, Found.Where, *Found.Verified);
  }
}

} // namespace backend_tidy
