// SARIF 2.1.0, with what GitHub's code scanning shows.
#include "driver/config/RulePages.h"
#include "driver/project/SourceText.h"
#include "driver/report/Report.h"
#include "driver/support/Paths.h"
#include "driver/support/Percent.h"
#include "driver/support/Version.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace backend_tidy {

/// One finding can have thousands of origins, and GitHub limits a result.
constexpr size_t MaxCodeFlows = 20;

/// In SARIF, `{0}` is a placeholder and `[a](1)` a link.
static std::string escape(StringRef Text) {
  std::string Escaped = json::fixUTF8(Text);
  for (const auto &[Plain, Written] :
       {std::pair("{", "{{"), {"}", "}}"}, {"](", "\\]("}})
    Escaped = join(split(Escaped, Plain), Written);
  return Escaped;
}

static Object message(StringRef Text) { return Object{{"text", escape(Text)}}; }

static std::string uriPath(StringRef Path) {
  return percentEncode(Path, [](char C) {
    return isAlnum(C) || StringRef("/-._~").contains(C);
  });
}

static json::Value describeRule(StringRef Name) {
  const StringRef Page = pageOf(Name).split('\n').second.trim();
  const StringRef Details = Page.split("\n\n").second.split("\n\n").first;
  return Object{
      {"id", Name},
      {"name", convertToCamelFromSnakeCase(join(split(Name, '-'), "_"),
                                           /*capitalizeFirst=*/true)},
      {"shortDescription", message(summaryOf(Name))},
      {"fullDescription",
       message(Details.empty() || Details.starts_with("```") ||
                       Details.starts_with("#")
                   ? summaryOf(Name)
                   : Details)},
      {"help", Object{{"text", Page}, {"markdown", Page}}},
      {"defaultConfiguration", Object{{"level", "warning"}}},
      {"properties",
       Object{{"tags", Array{Name.split('-').first, "correctness"}},
              {"precision", "high"},
              {"problem.severity", "warning"}}}};
}

namespace {

class SarifWriter : Report {
public:
  explicit SarifWriter(const Report &Whole) : Report(Whole) {
    for (const Rule *Enabled : Rules)
      Names.insert(Enabled->Name);
    for (const Finding &Found : Findings)
      Names.insert(Found.Rule);
  }

  Object run() {
    Array Results;
    for (const Finding &Found : Findings)
      Results.push_back(result(Found));
    Array Notifications;
    forEachIncomplete([&](const Incomplete &One, bool IsError) {
      Notifications.push_back(
          Object{{"level", IsError ? "error" : "warning"},
                 {"message", message(describe(One, Root))},
                 {"locations", Array{place(One.Where)}},
                 {"properties", Object{{"reason", nameOf(One.Kind)}}}});
    });
    return Object{
        {"tool",
         Object{{"driver",
                 Object{{"name", "backend-tidy"},
                        {"semanticVersion", ReleaseVersion},
                        {"rules", Array(map_range(Names, describeRule))}}}}},
        {"columnKind", "unicodeCodePoints"},
        {"invocations", Array{Object{{"executionSuccessful", Errors.empty()},
                                     {"toolExecutionNotifications",
                                      std::move(Notifications)}}}},
        {"properties", Object{{"coverage", toJSON(Covered)}}},
        {"results", std::move(Results)}};
  }

private:
  [[nodiscard]] Object artifact(StringRef Path) const {
    if (!isInside(Path, Root))
      return Object{{"uri", "file://" + uriPath(Path)}};
    return Object{{"uri", uriPath(relativePath(Path, Root))},
                  {"uriBaseId", "%SRCROOT%"}};
  }

  Object region(const Location &Begin, const Location &End) {
    return Object{{"startLine", std::max(Begin.Line, 1U)},
                  {"startColumn", Text.character(Begin)},
                  {"endLine", std::max(End.Line, 1U)},
                  {"endColumn", Text.character(End)}};
  }

  /// The word that stands at \p Where.
  Object place(const Location &Where) {
    Location End = Where;
    End.Column += std::max<size_t>(
        1, Text.from(Where)
               .take_while([](char C) { return isAlnum(C) || C == '_'; })
               .size());
    return Object{
        {"physicalLocation", Object{{"artifactLocation", artifact(Where.File)},
                                    {"region", region(Where, End)}}}};
  }

  Object place(const Note &Said) {
    Object Made = place(Said.Where);
    Made["message"] = message(Said.Message);
    return Made;
  }

  Object codeFlow(const Finding &Found, const Origin &From) {
    Array Steps;
    for (const Note &Step : From.Notes)
      Steps.push_back(Object{{"location", place(Step)}});
    Steps.push_back(Object{{"location", place({Found.Where, From.Message})}});
    return Object{
        {"message", message("from '" + From.Function + "'")},
        {"threadFlows", Array{Object{{"locations", std::move(Steps)}}}}};
  }

  json::Value fix(const Fix &Offered) {
    Array Replacements;
    for (const auto &[File, Offset, Replaces, Inserts] : Offered.Edits)
      Replacements.push_back(Object{
          {"deletedRegion",
           region(Text.locate(File, Offset),
                  Text.locate(File, Offset + Replaces.size()))},
          {"insertedContent", Object{{"text", json::fixUTF8(Inserts)}}}});
    return Object{{"description", message(Offered.Description)},
                  {"artifactChanges",
                   Array{Object{{"artifactLocation",
                                 artifact(Offered.Edits.front().File)},
                                {"replacements", std::move(Replacements)}}}},
                  {"properties", Object{{"safe", Offered.IsSafe}}}};
  }

  Object result(const Finding &Found) {
    std::vector<std::string> Said = evidenceOf(Found);
    if (!Found.lead().Input.empty())
      Said.insert(Said.begin(), "with " + Found.lead().Input);
    Said.insert(Said.begin(), Found.lead().Message);
    Object Made{
        {"ruleId", Found.Rule},
        {"ruleIndex", find(Names, Found.Rule) - Names.begin()},
        {"level", isConfirmed(Found) ? "error" : "warning"},
        {"message", message(join(Said, "\n"))},
        {"locations", Array{place(Found.Where)}},
        // GitHub's upload adds its own, and warns about any other.
        {"partialFingerprints", Object{{"backendTidy/v1", Found.Fingerprint}}}};
    Array Flows;
    for (const Origin &From : ArrayRef(Found.Origins).take_front(MaxCodeFlows))
      if (!From.Notes.empty())
        Flows.push_back(codeFlow(Found, From));
    if (!Flows.empty())
      Made["codeFlows"] = std::move(Flows);
    if (!Found.Fixes.empty())
      Made["fixes"] =
          Array(map_range(Found.Fixes, [&](const Fix &F) { return fix(F); }));
    if (const std::optional<Evidence> &Seen = Found.Verified)
      Made["properties"] = Object{{"verdict", nameOf(Seen->Reached)},
                                  {"evidence", json::fixUTF8(Seen->Observed)}};
    return Made;
  }

  SetVector<StringRef> Names;
};

} // namespace

void writeSarif(raw_ostream &Out, const Report &Whole) {
  const json::Value Log = Object{
      {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                  "schemas/sarif-schema-2.1.0.json"},
      {"version", "2.1.0"},
      {"runs", Array{SarifWriter(Whole).run()}}};
  Out << formatv("{0:2}\n", Log);
}

} // namespace backend_tidy
