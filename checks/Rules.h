// The registry of rules, which feeds the command line and the plugin alike.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace backend_tidy {

struct Inspection;
class Investigation;

struct Rule {
  llvm::StringLiteral Name;
  void (*Inspect)(Inspection &);
  void (*Investigate)(Investigation &);
};

/// As Rules.def lists them.
extern const llvm::ArrayRef<Rule> AllRules;

} // namespace backend_tidy
