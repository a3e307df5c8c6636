// Writes findings for people and for programs.
#pragma once

#include "checks/Finding.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace backend_tidy {

class SourceText;

enum class Format : uint8_t { Text, Json };

/// `path:line:col: level: message`, in colour if the stream has any.
void writeDiagnostic(llvm::raw_ostream &Out, const Location &Where,
                     llvm::StringRef Level, const llvm::Twine &Message);
void writeText(llvm::raw_ostream &Out, llvm::ArrayRef<Finding> Findings,
               SourceText &Text);
void writeJson(llvm::raw_ostream &Out, llvm::ArrayRef<Finding> Findings,
               llvm::ArrayRef<Gap> Incomplete);

/// The notes of the lead origin, then one for each of the first few others.
std::vector<Note> notesOf(const Finding &Found);

/// "1 file", "2 files".
std::string countOf(size_t Count, llvm::StringRef Noun);

} // namespace backend_tidy
