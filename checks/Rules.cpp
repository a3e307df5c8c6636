#include "checks/Rules.h"

namespace backend_tidy {

#define SYNTAX_RULE(Name, Function) void Function(Inspection &);
#define FLOW_RULE(Name, Function) void Function(Investigation &);
#define MIXED_RULE(Name, First, Second)                                        \
  void First(Inspection &);                                                    \
  void Second(Investigation &);
#include "checks/Rules.def"

constexpr std::array Table{
#define SYNTAX_RULE(Name, Function) Rule{Name, Function, nullptr},
#define FLOW_RULE(Name, Function) Rule{Name, nullptr, Function},
#define MIXED_RULE(Name, First, Second) Rule{Name, First, Second},
#include "checks/Rules.def"
};

constexpr llvm::ArrayRef<Rule> AllRules(Table);

} // namespace backend_tidy
