// The text format, which looks like Clang's.
#include "driver/project/SourceText.h"
#include "driver/report/Report.h"
#include "driver/support/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace backend_tidy {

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
  const std::string Path = printable(displayPath(Where.File));
  // GitHub would take the line for a command.
  Out.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << (StringRef(Path).ltrim().starts_with("::") ? "./" : "") << Path;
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

void writeText(raw_ostream &Out, const Report &Whole) {
  for (const Finding &Found : Whole.Findings) {
    writeDiagnostic(Out, Found.Where, "warning",
                    Found.lead().Message + " [" + Found.Rule + "]");
    if (Found.Where.Line != 0)
      writeSourceLine(Out, Found.Where, Whole.Text.line(Found.Where));
    for (const Note &N : notesOf(Found))
      writeDiagnostic(Out, N.Where, "note", N.Message);
    for (const Fix &Offered : Found.Fixes)
      writeDiagnostic(
          Out, Found.Where, "note",
          (Offered.IsSafe ? "--fix can " : "a fix that needs your review: ") +
              Offered.Description + ": '" + Offered.Edits.front().Text + "'");
    for (const std::string &Seen : evidenceOf(Found))
      writeDiagnostic(Out, Found.Where, "note", Seen);
  }
}

} // namespace backend_tidy
