// Writes findings for people and for programs.
#pragma once

#include "checks/rules/Finding.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace llvm::json {
class OStream;
class Value;
} // namespace llvm::json

namespace backend_tidy {

class SourceText;

struct Report {
  llvm::ArrayRef<Finding> Findings;
  /// What has not been analysed, by whether that fails the run.
  llvm::ArrayRef<Incomplete> Errors, Warnings;
  llvm::ArrayRef<const Rule *> Rules;
  SourceText &Text;
  /// The repository's, from which code hosts count paths.
  std::string Root;
  Coverage Covered = {};

  /// Visits the errors, then the warnings.
  void forEachIncomplete(
      llvm::function_ref<void(const Incomplete &, bool IsError)> Visit) const;
};

using Format = void (*)(llvm::raw_ostream &, const Report &);
void writeText(llvm::raw_ostream &Out, const Report &Whole);
void writeJson(llvm::raw_ostream &Out, const Report &Whole);
/// As one value of a larger document.
void writeJsonValue(llvm::json::OStream &Json, const Report &Whole);
void writeHtml(llvm::raw_ostream &Out, const Report &Whole);
void writeSarif(llvm::raw_ostream &Out, const Report &Whole);
/// Also adds to the job's summary, if the environment names one.
void writeGitHub(llvm::raw_ostream &Out, const Report &Whole);
void writeGitLab(llvm::raw_ostream &Out, const Report &Whole);
void writeLintrunner(llvm::raw_ostream &Out, const Report &Whole);
/// For an error that has kept the run from reporting.
void writeLintrunnerFailure(llvm::raw_ostream &Out, llvm::StringRef Message);

/// `path:line:col: level: message`, in colour if the stream has any.
void writeDiagnostic(llvm::raw_ostream &Out, const Location &Where,
                     llvm::StringRef Level, const llvm::Twine &Message);

/// The notes of the lead origin, then one for each of the first few others.
std::vector<Note> notesOf(const Finding &Found);
/// What `verify` has seen, a sentence each.
std::vector<std::string> evidenceOf(const Finding &Found);
/// The message, then a line for each note and for the evidence. Paths count
/// from \p Root.
std::string describe(const Finding &Found, llvm::StringRef Root);
/// The message, with what to do and the rule.
std::string describe(const Incomplete &Unchecked);
/// As that, with a line for its cause. Paths count from \p Root.
std::string describe(const Incomplete &Unchecked, llvm::StringRef Root);
/// Such as "9 of 10 functions and 2 of 2 sinks checked".
std::string describe(const Coverage &Covered);
llvm::json::Value toJSON(const Coverage &Covered);
bool isConfirmed(const Finding &Found);

/// "1 file", "2 files".
std::string countOf(size_t Count, llvm::StringRef Noun);

} // namespace backend_tidy
