#include "checks/vulkan/Zeros.h"

#include "checks/flow/Fields.h"
#include "checks/model/Inputs.h"
#include "checks/model/Triggers.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {

static bool isSize(const Parameter &P) {
  const auto NameHas = [&](std::initializer_list<StringRef> Words) {
    return any_of(Words, [&](StringRef W) {
      return StringRef(P.Name).contains_insensitive(W);
    });
  };
  if (P.Type.Kind != Type::Integer ||
      NameHas({"align", "offset", "index", "idx", "stride"}))
    return false;
  return NameHas({"size", "bytes", "numel", "count", "length"}) ||
         (P.Type.Alias == "size_t" && P.Name != "i") ||
         StringRef(P.Type.Alias).ends_with("DeviceSize");
}

/// Whether \p F takes \p Size as Vulkan's own commands do. As a callback it
/// stands in for one, in a layer or a table of wrappers, and its callers owe it
/// the same.
static bool isLikeCommand(const Signature &F, const Parameter &Size) {
  return is_contained({"VkCommandBuffer", "VkDevice", "VkQueue"},
                      F.Parameters[F.HasObject ? 1 : 0].Type.Alias) &&
         is_contained({"VkDeviceSize", "uint32_t"}, Size.Type.Alias);
}

/// Whether \p Place is a size that callers outside the project pass in.
static bool isSizeFromOutside(const Inquiry &Whole, Term Place) {
  if (Place->is(Op::Contents))
    Place = (*Place)[0];
  if (!Place->is(Op::Parameter))
    return false;
  const Program &Code = Whole.W.Code;
  const Function &F = Code.functions()[Terms::parameterOwner(Place)];
  const Parameter &P = F.Interface->Parameters[Terms::parameterIndex(Place)];
  if (Whole.isEntryPoint(F))
    return P.Type.Kind == Type::Integer;
  const bool IsCallback = Code.isAddressTaken(F) && Whole.kernels(F).empty();
  return isSize(P) && Code.isComplete() &&
         (F.IsOverride || (IsCallback && !isLikeCommand(*F.Interface, P)));
}

/// Whether \p Parameter is of a type that only a driver fills in.
static bool isDriversAnswer(const Program &Code, Term Parameter) {
  StringRef Name = Code.functions()[Terms::parameterOwner(Parameter)]
                       .Interface->Parameters[Terms::parameterIndex(Parameter)]
                       .Type.Name;
  return (Name.consume_front("Vk") || Name.consume_front("vk::")) &&
         (Name.starts_with("MemoryRequirements") ||
          Name.starts_with("PhysicalDevice"));
}

/// With `strict`, any number that the project does not compute may be zero.
static bool isStrictSource(const Inquiry &Whole, Term Place) {
  if (!Whole.Configured.IsStrict || keptField(Whole.W, Place))
    return false;
  Term Root = rootOf(Place);
  if (Root->is(Op::Unknown))
    return Root->Why == Ignorance::Foreign ||
           (Root->Why == Ignorance::Unseen &&
            !Whole.W.T.appliedFunction(Root).empty());
  return Root->is(Op::Global) ||
         (Root->is(Op::Parameter) && !isDriversAnswer(Whole.Code, Root));
}

ZeroFinder zeroFinderFor(Inquiry &Whole) {
  return {Whole.W, Whole.Solve, [&Whole](Term Place) {
            return isSizeFromOutside(Whole, Place) ||
                   isStrictSource(Whole, Place);
          }};
}

std::string messageForZero(const model::Requirement &Need, Term Value,
                           StringRef Skipped) {
  std::string Message =
      Need.Label + (Value->isFalse() ? " is 0 here" : " can be 0 here");
  if (!Need.Vuid.empty())
    Message += ", which Vulkan forbids (" + Need.Vuid + ")";
  return Message + (Value->isFalse()
                        ? "; set it before the call, or skip " + Skipped.str()
                        : "; skip " + Skipped.str() + " for empty input");
}

std::string whyNotZero(Inquiry &Whole, ArrayRef<Term> Values) {
  Terms &T = Whole.W.T;
  for (Term Value : Values)
    for (Term Unknown : zeroFinderFor(Whole).unknownsIn(Value)) {
      Term Zeroed = T.replace(Value, {{Unknown, T.False}});
      if (!Whole.Solve.mayHold(T.equal(Zeroed, T.False)))
        continue;
      std::string Name = model::spell(Whole.W, Unknown, Assignment());
      return "unknown source: nothing shows that " +
             (Name.empty() || Name.starts_with('(')
                  ? "a value computed out of sight"
                  : "'" + Name + "'") +
             " can be 0; if it can, see 'sources', 'entry-points' and 'strict' "
             "in the configuration";
    }
  return "safe: the value cannot be 0 here";
}

Origin originOfZero(Inquiry &Whole, const Trail &Way,
                    const model::Requirement &Need, Term Value,
                    const ZeroAnswer &Found, std::string Message) {
  Terms &T = Whole.W.T;
  // A literal may be left by a loop over nothing, whose bound is then the
  // input.
  auto Named = Found.Causes;
  if (Named.empty())
    copy_if(variablesIn(Value), std::back_inserter(Named), [&](Term Chooser) {
      return Chooser->is(Op::Select) && rootOf(Chooser)->is(Op::Parameter) &&
             Found.Values.valueOr(Chooser, 1) == 0;
    });
  Origin From = Whole.originOf(
      Way, std::move(Message),
      model::describeInput(Whole.W, *Way.origin().In, Named, Found.Values));
  for (const Read &R : Way.Reads) {
    Term Size = R.Size->is(Op::Source) ? (*R.Size)[0] : R.Size;
    if (Found.Causes.empty() || Size != Found.Causes.front())
      continue;
    if (const std::string Name = model::spell(Whole.W, Size, Found.Values);
        !Name.empty())
      From.Notes.push_back({*R.Where, Need.Label + " comes from " + Name});
    break;
  }
  const model::Planner Calls(Whole.W, Whole.Configured, Whole.Torch, Way,
                             T.both(T.equal(Value, T.False), Way.Condition),
                             Found.Values);
  From.Trigger = {.Shows = Symptom::InvalidCall,
                  .Vuid = Need.Vuid,
                  .Faulty = Calls.faulty(),
                  .Control = Calls.withLargerSizes(Value, Found.Causes)};
  return From;
}

} // namespace backend_tidy
