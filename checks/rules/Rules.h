// The registry of rules, which feeds the command line and the plugin alike.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace backend_tidy {

struct ASTRuleContext;
class FlowRuleContext;
class KernelRuleContext;

struct Rule {
  llvm::StringLiteral Name;
  void (*CheckAST)(ASTRuleContext &);
  void (*CheckFlow)(FlowRuleContext &);
  void (*CheckKernel)(KernelRuleContext &) = nullptr;
};

/// As Rules.def lists them.
extern const llvm::ArrayRef<Rule> AllRules;

/// A rule's position in AllRules, which unlike a pointer can be cached.
enum class RuleId : uint8_t {};
RuleId idOf(const Rule &Listed);
llvm::StringRef nameOf(RuleId Id);

} // namespace backend_tidy
