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
#include "checks/Rules.def"

inline constexpr std::array AllRules{
#define SYNTAX_RULE(Name, Function) Rule{Name, Function, nullptr},
#define FLOW_RULE(Name, Function) Rule{Name, nullptr, Function},
#include "checks/Rules.def"
};

/// Names kept for rules to come. A configuration may turn them off already.
inline constexpr std::array<llvm::StringLiteral, 8> ReservedRuleNames{
    "torch-as-strided-support",    "torch-dangling-array-ref",
    "torch-dangling-data-ptr",     "torch-preserve-memory-format",
    "torch-shallow-copy-override", "vulkan-dangling-create-info",
    "vulkan-null-resource",        "vulkan-zero-size-range"};

} // namespace backend_tidy
