// The JSON format.
#include "driver/report/Report.h"
#include "driver/support/Paths.h"

#include "llvm/Support/JSON.h"

using namespace llvm;

namespace backend_tidy {

static void writeString(json::OStream &Out, StringRef Key, StringRef Text) {
  Out.attribute(Key, json::fixUTF8(Text));
}

static void writeLocation(json::OStream &Out, const Location &Where) {
  writeString(Out, "path", displayPath(Where.File));
  Out.attribute("line", Where.Line);
  Out.attribute("column", Where.Column);
}

template <class Range, class Writer>
static void writeObjects(json::OStream &Out, StringRef Key, Range &&Items,
                         Writer Write) {
  Out.attributeArray(Key, [&] {
    for (const auto &Item : Items)
      Out.object([&] { Write(Out, Item); });
  });
}

static void writeNote(json::OStream &Out, const Note &N) {
  writeLocation(Out, N.Where);
  writeString(Out, "message", N.Message);
}

static void writeEntry(json::OStream &Out, const Incomplete &G) {
  writeNote(Out, {G.Where, describe(G)});
  Out.attribute("reason", nameOf(G.Kind));
  Out.attributeObject("cause", [&] { writeLocation(Out, G.cause()); });
  writeString(Out, "rule", G.Rule ? nameOf(*G.Rule) : "");
  writeString(Out, "function", G.Function);
}

static void writeOrigin(json::OStream &Out, const Origin &From) {
  writeString(Out, "function", From.Function);
  writeLocation(Out, From.Steps.front());
  writeString(Out, "message", From.Message);
  writeString(Out, "input", From.Input);
  writeString(Out, "fingerprint", From.Fingerprint);
  writeObjects(Out, "notes", From.Notes, writeNote);
}

static void writeEdit(json::OStream &Out, const Edit &Change) {
  writeString(Out, "path", displayPath(Change.File));
  Out.attribute("offset", Change.Offset);
  Out.attribute("length", Change.Replaces.size());
  writeString(Out, "text", Change.Text);
}

static void writeFix(json::OStream &Out, const Fix &Offered) {
  writeString(Out, "message", Offered.Description);
  Out.attribute("safe", Offered.IsSafe);
  writeObjects(Out, "edits", Offered.Edits, writeEdit);
}

static void writeKernel(json::OStream &Out, const KernelCounts &Counts) {
  writeString(Out, "name", Counts.Name);
  Out.attribute("invocations", Counts.Invocations);
  Out.attribute("reads", Counts.Reads);
  Out.attribute("writes", Counts.Writes);
  Out.attribute("out_of_range", Counts.OutOfRange);
}

static void writeEvidence(json::OStream &Out, const Evidence &Seen) {
  Out.attribute("verdict", nameOf(Seen.Reached));
  Out.attributeObject("evidence", [&] {
    writeString(Out, "called", Seen.Called);
    writeString(Out, "input", Seen.Input);
    writeString(Out, "observed", Seen.Observed);
    writeString(Out, "control", Seen.Control);
    Out.attributeArray("setup", [&] {
      for (const std::string &Used : Seen.Setup)
        Out.value(json::fixUTF8(Used));
    });
    writeObjects(Out, "kernels", Seen.Kernels, writeKernel);
    writeString(Out, "reproducer",
                Seen.Reproducer.empty() ? "" : displayPath(Seen.Reproducer));
  });
}

static void writeFinding(json::OStream &Out, const Finding &Found) {
  writeString(Out, "rule", Found.Rule);
  writeLocation(Out, Found.Where);
  writeString(Out, "message", Found.lead().Message);
  writeString(Out, "function", Found.Function);
  writeString(Out, "fingerprint", Found.Fingerprint);
  writeObjects(Out, "notes", Found.lead().Notes, writeNote);
  writeObjects(Out, "origins", Found.Origins, writeOrigin);
  writeObjects(Out, "fixes", Found.Fixes, writeFix);
  if (Found.Verified)
    writeEvidence(Out, *Found.Verified);
}

json::Value toJSON(const Coverage &Covered) {
  return json::Object{{"functions", Covered.Functions},
                      {"functions_skipped", Covered.FunctionsSkipped},
                      {"functions_opaque", Covered.FunctionsOpaque},
                      {"sinks", Covered.Sinks},
                      {"sinks_unfinished", Covered.SinksUnfinished}};
}

void writeJsonValue(json::OStream &Json, const Report &Whole) {
  Json.object([&] {
    Json.attribute("version", 1);
    Json.attribute("coverage", toJSON(Whole.Covered));
    writeObjects(Json, "incomplete",
                 concat<const Incomplete>(Whole.Errors, Whole.Warnings),
                 writeEntry);
    writeObjects(Json, "findings", Whole.Findings, writeFinding);
  });
}

void writeJson(raw_ostream &Out, const Report &Whole) {
  json::OStream Json(Out, /*IndentSize=*/2);
  writeJsonValue(Json, Whole);
  Out << '\n';
}

} // namespace backend_tidy
