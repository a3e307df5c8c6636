#include "checks/rules/Rules.h"

namespace backend_tidy {

#define SYNTAX_RULE(Name, Function) void Function(ASTRuleContext &);
#define FLOW_RULE(Name, Function) void Function(FlowRuleContext &);
#define MIXED_RULE(Name, First, Second)                                        \
  void First(ASTRuleContext &);                                                \
  void Second(FlowRuleContext &);
#define KERNEL_RULE(Name, Function) void Function(KernelRuleContext &);
#include "checks/rules/Rules.def"

constexpr std::array Table{
#define SYNTAX_RULE(Name, Function) Rule{Name, Function, nullptr},
#define FLOW_RULE(Name, Function) Rule{Name, nullptr, Function},
#define MIXED_RULE(Name, First, Second) Rule{Name, First, Second},
#define KERNEL_RULE(Name, Function) Rule{Name, nullptr, nullptr, Function},
#include "checks/rules/Rules.def"
};

constexpr llvm::ArrayRef<Rule> AllRules(Table);

RuleId idOf(const Rule &Listed) {
  return static_cast<RuleId>(&Listed - Table.data());
}

llvm::StringRef nameOf(RuleId Id) {
  return Table.at(static_cast<size_t>(Id)).Name;
}

} // namespace backend_tidy
