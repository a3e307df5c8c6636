// The protocol of PyTorch's lintrunner: one JSON object a line.
#include "driver/project/SourceText.h"
#include "driver/report/Fixes.h"
#include "driver/report/Report.h"
#include "driver/support/Paths.h"

#include "llvm/Support/JSON.h"

using namespace llvm;

namespace backend_tidy {

static json::Object lintMessage(StringRef Severity, StringRef Name,
                                StringRef Description) {
  return json::Object{{"path", nullptr},
                      {"line", nullptr},
                      {"char", nullptr},
                      {"code", "BACKENDTIDY"},
                      {"severity", Severity},
                      {"name", Name},
                      {"original", nullptr},
                      {"replacement", nullptr},
                      {"description", json::fixUTF8(Description)}};
}

/// lintrunner may have been started in another folder, so paths are absolute.
static void writeAt(raw_ostream &Out, json::Object Message,
                    const Location &Where, SourceText &Text) {
  Message["path"] = json::fixUTF8(Where.File);
  if (Where.Line != 0) {
    Message["line"] = Where.Line;
    Message["char"] = Text.character(Where);
  }
  Out << json::Value(std::move(Message)) << '\n';
}

void writeLintrunnerFailure(raw_ostream &Out, StringRef Message) {
  Out << json::Value(lintMessage("error", "command-failed", Message)) << '\n';
}

void writeLintrunner(raw_ostream &Out, const Report &Whole) {
  Whole.forEachIncomplete([&](const Incomplete &One, bool IsError) {
    writeAt(Out,
            lintMessage(IsError ? "error" : "advice", "not-analysed",
                        describe(One, Whole.Root)),
            One.Where, Whole.Text);
  });
  // lintrunner takes one patch for a file.
  SafeFixes Unsent = safeFixesOf(Whole.Findings);
  for (const Finding &Found : Whole.Findings) {
    json::Object Message = lintMessage(isConfirmed(Found) ? "error" : "warning",
                                       Found.Rule, describe(Found, Whole.Root));
    if (const auto Fixes = Unsent.find(Found.Where.File);
        Fixes != Unsent.end() && any_of(Found.Fixes, [](const Fix &Offered) {
          return Offered.IsSafe;
        })) {
      // A patch is the whole file as UTF-8, which would damage any other.
      if (const StringRef Old = Whole.Text.whole(Found.Where.File);
          json::isUTF8(Old)) {
        Message["original"] = Old;
        Message["replacement"] = withFixes(Old, Fixes->second).Text;
      }
      Unsent.erase(Fixes);
    }
    writeAt(Out, std::move(Message), Found.Where, Whole.Text);
  }
}

} // namespace backend_tidy
