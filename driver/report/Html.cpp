// The HTML format: the page in page/, filled with the JSON report and the lines
// of source around each place that it names.
#include "driver/config/RulePages.h"
#include "driver/project/SourceText.h"
#include "driver/report/Report.h"
#include "driver/support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace backend_tidy {

constexpr unsigned LinesBefore = 4;
constexpr unsigned LinesAfter = 2;
/// Generated code may have a whole table on one line.
constexpr size_t MaxLineBytes = 400;

using LinesByFile = std::map<std::string, std::set<unsigned>>;

static LinesByFile linesToShow(const Report &Whole) {
  LinesByFile Wanted;
  const auto Add = [&](const Location &Where) {
    if (Where.Line != 0)
      for (unsigned Line = std::max(Where.Line, LinesBefore + 1) - LinesBefore;
           Line <= Where.Line + LinesAfter; ++Line)
        Wanted[Where.File].insert(Line);
  };
  for (const Finding &Found : Whole.Findings) {
    Add(Found.Where);
    for (const Origin &From : Found.Origins)
      for (const Note &Step : From.Notes)
        Add(Step.Where);
  }
  Whole.forEachIncomplete([&](const Incomplete &One, bool /*IsError*/) {
    Add(One.Where);
    Add(One.cause());
  });
  return Wanted;
}

static json::Object sourcesOf(const Report &Whole) {
  json::Object Sources;
  for (const auto &[File, Numbers] : linesToShow(Whole)) {
    const size_t Size = Whole.Text.whole(File).size();
    const unsigned Last =
        Size == 0 ? 0 : Whole.Text.locate(File, Size - 1).Line;
    json::Object Lines;
    for (const unsigned Number :
         make_range(Numbers.begin(), Numbers.upper_bound(Last))) {
      const StringRef Line = Whole.Text.line({File, Number, 1});
      Lines[utostr(Number)] = json::fixUTF8(Line.take_front(MaxLineBytes)) +
                              (Line.size() > MaxLineBytes ? " …" : "");
    }
    Sources[json::fixUTF8(displayPath(File))] = std::move(Lines);
  }
  return Sources;
}

static void writeData(raw_ostream &Out, const Report &Whole) {
  json::Object Summaries;
  for (const Finding &Found : Whole.Findings)
    Summaries[Found.Rule] = summaryOf(Found.Rule);
  std::string Text;
  raw_string_ostream Buffer(Text);
  json::OStream Json(Buffer);
  Json.object([&] {
    Json.attributeBegin("report");
    writeJsonValue(Json, Whole);
    Json.attributeEnd();
    Json.attribute("errors", Whole.Errors.size());
    Json.attribute("coverage", describe(Whole.Covered));
    Json.attribute("rules", std::move(Summaries));
    Json.attribute("sources", sourcesOf(Whole));
    Json.attribute("before", LinesBefore);
    Json.attribute("after", LinesAfter);
  });
  // Only a string can hold one, and without it no tag ends the element.
  Out << join(split(Text, '<'), "\\u003c");
}

/// Allows this very text, in a content security policy.
static std::string sourceOf(StringRef Text) {
  return "'sha256-" + encodeBase64(SHA256::hash(arrayRefFromStringRef(Text))) +
         "'";
}

void writeHtml(raw_ostream &Out, const Report &Whole) {
  const StringRef Style = embeddedText("driver/report/page/page.css");
  const StringRef Script = embeddedText("driver/report/page/page.js");
  // The name of each blank stands between two @.
  for (const StringRef Part :
       split(embeddedText("driver/report/page/page.html"), '@'))
    if (Part == "POLICY")
      Out << "default-src 'none'; base-uri 'none'; form-action 'none'; "
          << "style-src " << sourceOf(Style) << "; script-src "
          << sourceOf(Script);
    else if (Part == "DATA")
      writeData(Out, Whole);
    else
      Out << (Part == "STYLE" ? Style : Part == "SCRIPT" ? Script : Part);
}

} // namespace backend_tidy
