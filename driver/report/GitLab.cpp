// GitLab's Code Quality report.
#include "driver/cache/Store.h"
#include "driver/report/Report.h"
#include "driver/support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <set>

using namespace llvm;

namespace backend_tidy {

/// GitLab hides a fingerprint that the target branch has too, and a further
/// origin must show.
static std::string fingerprintOf(const Finding &Found) {
  std::set<StringRef> Origins;
  for (const Origin &From : Found.Origins)
    Origins.insert(From.Fingerprint);
  return cache::hashOf(join(Origins, ""));
}

void writeGitLab(raw_ostream &Out, const Report &Whole) {
  json::Array Issues;
  const auto Add = [&](const Location &Where, StringRef Name,
                       StringRef Severity, StringRef Text,
                       std::string Fingerprint) {
    Issues.push_back(json::Object{
        {"type", "issue"},
        {"check_name", Name},
        {"description", json::fixUTF8(Text)},
        {"severity", Severity},
        {"fingerprint", std::move(Fingerprint)},
        {"location",
         json::Object{
             {"path", json::fixUTF8(relativePath(Where.File, Whole.Root))},
             {"lines", json::Object{{"begin", std::max(Where.Line, 1U)}}}}}});
  };
  StringMap<unsigned> Uses;
  Whole.forEachIncomplete([&](const Incomplete &One, bool IsError) {
    std::string Key =
        relativePath(One.Where.File, Whole.Root) + describe(One) + One.Function;
    if (const unsigned Earlier = Uses[Key]++)
      Key += "\n" + utostr(Earlier);
    Add(One.Where, "not-analysed", IsError ? "major" : "info",
        describe(One, Whole.Root), cache::hashOf(Key));
  });
  for (const Finding &Found : Whole.Findings)
    Add(Found.Where, Found.Rule, isConfirmed(Found) ? "critical" : "major",
        describe(Found, Whole.Root), fingerprintOf(Found));
  Out << formatv("{0:2}\n", json::Value(std::move(Issues)));
}

} // namespace backend_tidy
