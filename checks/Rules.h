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

#define SYNTAX_RULE(Name, Function) void Function(Inspection &);
#define FLOW_RULE(Name, Function) void Function(Investigation &);
#define MIXED_RULE(Name, First, Second)                                        \
  void First(Inspection &);                                                    \
  void Second(Investigation &);
#include "checks/Rules.def"

inline constexpr std::array AllRules{
#define SYNTAX_RULE(Name, Function) Rule{Name, Function, nullptr},
#define FLOW_RULE(Name, Function) Rule{Name, nullptr, Function},
#define MIXED_RULE(Name, First, Second) Rule{Name, First, Second},
#include "checks/Rules.def"
};

} // namespace backend_tidy
