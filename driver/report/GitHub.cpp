// GitHub Actions' annotations, and the summary of the job.
#include "driver/project/SourceText.h"
#include "driver/report/Report.h"
#include "driver/support/Paths.h"
#include "driver/support/Percent.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace backend_tidy {

/// GitHub refuses a summary above 1 MiB.
constexpr size_t MaxSummaryBytes = size_t{900} << 10;

static std::string escape(StringRef Text, StringRef Special) {
  return percentEncode(json::fixUTF8(Text),
                       [&](char C) { return !Special.contains(C); });
}

static void annotate(raw_ostream &Out, const Report &Whole, StringRef Level,
                     const Location &Where, StringRef Title,
                     StringRef Message) {
  constexpr StringLiteral InProperty = "%\r\n:,";
  Out << "::" << Level
      << " file=" << escape(relativePath(Where.File, Whole.Root), InProperty);
  if (Where.Line != 0)
    Out << ",line=" << Where.Line << ",col=" << Whole.Text.character(Where);
  Out << ",title=" << escape(Title, InProperty)
      << "::" << escape(Message, "%\r\n") << '\n';
}

/// \p Text as the cell of a table, with nothing in it taken for markup.
static std::string cell(StringRef Text) {
  std::string Written;
  for (const char C : json::fixUTF8(Text))
    if (C == '\n')
      Written += "<br>";
    else if (StringRef("\\`*_[]<>|&~$@#:\r").contains(C))
      Written += "&#" + utostr(C) + ";";
    else
      Written += C;
  return Written;
}

static std::string summaryOf(const Report &Whole) {
  std::vector<std::string> Rows;
  const auto Add = [&](const Location &Where, StringRef Kind,
                       StringRef Message) {
    Rows.push_back("| " + cell(relativePath(Where.File, Whole.Root)) + ":" +
                   utostr(Where.Line) + " | " + cell(Kind) + " | " +
                   cell(Message) + " |\n");
  };
  // Those that fail the run come first, where there is surely room.
  for (const Incomplete &Failure : Whole.Errors)
    Add(Failure.Where, "not analysed", describe(Failure, Whole.Root));
  for (const Finding &Found : Whole.Findings)
    Add(Found.Where, Found.Rule, describe(Found, Whole.Root));
  for (const Incomplete &Unchecked : Whole.Warnings)
    Add(Unchecked.Where, "not checked", describe(Unchecked, Whole.Root));

  std::string Text =
      "\n### backend-tidy: " + countOf(Whole.Findings.size(), "finding") +
      "\n\n" + describe(Whole.Covered) + ".\n\n";
  if (!Rows.empty())
    Text += "| Where | Rule | What |\n| --- | --- | --- |\n";
  for (const auto [Index, Row] : enumerate(Rows)) {
    if (Text.size() + Row.size() > MaxSummaryBytes)
      return Text + "\nThe log has " + utostr(Rows.size() - Index) + " more.\n";
    Text += Row;
  }
  return Text;
}

void writeGitHub(raw_ostream &Out, const Report &Whole) {
  for (const Incomplete &Failure : Whole.Errors)
    annotate(Out, Whole, "error", Failure.Where, "backend-tidy",
             describe(Failure, Whole.Root));
  for (const Finding &Found : Whole.Findings)
    annotate(Out, Whole, isConfirmed(Found) ? "error" : "warning", Found.Where,
             Found.Rule, describe(Found, Whole.Root));
  // GitHub shows ten of each level, and these must not crowd out a finding.
  for (const Incomplete &Unchecked : Whole.Warnings)
    annotate(Out, Whole, "notice", Unchecked.Where, "backend-tidy: not checked",
             describe(Unchecked, Whole.Root));

  const std::string Path =
      sys::Process::GetEnv("GITHUB_STEP_SUMMARY").value_or("");
  if (Path.empty())
    return;
  std::error_code Failed;
  raw_fd_ostream Summary(Path, Failed, sys::fs::OF_Append);
  if (!Failed) {
    Summary << summaryOf(Whole);
    Summary.flush();
    Failed = Summary.error();
    Summary.clear_error();
  }
  if (Failed)
    errs() << "backend-tidy: warning: cannot write the job's summary to '"
           << Path << "': " << Failed.message() << '\n';
}

} // namespace backend_tidy
