// vulkan-zero-size-allocation: a buffer, image or memory whose size can be
// zero.
#include "checks/models/Libraries.h"
#include "checks/rules/FlowRuleContext.h"
#include "checks/rules/sizes/Zeros.h"
#include "checks/support/Budget.h"
#include "checks/support/FieldPath.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {

namespace {

class AllocationChecker final : public ZeroChecker {
public:
  AllocationChecker(QueryContext &Context, unsigned Argument,
                    ArrayRef<model::Requirement> Needs,
                    ArrayRef<int64_t> ExemptingTypes = {})
      : ZeroChecker(Context, ExemptingTypes.empty() ? 0 : 1),
        Argument(Argument), Needs(Needs), ExemptingTypes(ExemptingTypes) {}

  /// One value for each requirement, then the types in the pNext chain.
  SmallVector<Term, 4> observe(const Site &AtSink) override {
    const Memory &Objects = AtSink.Before.Objects;
    const Type &Ty = AtSink.Made->Callee->Parameters[Argument].Type;
    Term Passed = AtSink.Arguments[Argument];
    if (Ty.IsReference || Ty.Kind == Type::Pointer)
      Passed = Objects.load(Passed);
    SmallVector<Term, 4> Values;
    for (const model::Requirement &Need : Needs) {
      Term Value = Passed;
      for (const FieldStep &Step : parseFieldPath(Need.Field))
        Value = T.select(Value, Step.Name);
      Values.push_back(T.convert(Value, Int64Type));
    }
    if (!ExemptingTypes.empty())
      Values.push_back(isExempt(Objects, Passed));
    return Values;
  }

  Truth conclude(const SinkPath &Path) override {
    Term IsNoImport = ExemptingTypes.empty()
                          ? T.True
                          : T.negate(assumingImports(Path.Values.back()));
    Term Given = T.both(IsNoImport, model::emptinessSpreads(T, Path.Condition));
    Truth Result = Truth::No;
    for (const auto &[Need, Value] : zip_first(Needs, Path.Values)) {
      const ZeroAnswer Found = Zeros.find(Path, Value, Given);
      if (Found.Holds == Truth::Yes) {
        Origins.push_back(
            originOfZero(Context, Path, Need, Value, Found,
                         messageForZero(Need, Value, "the allocation")));
        return Truth::Yes;
      }
      Result = std::max(Result, Found.Holds);
    }
    return Result;
  }

private:
  /// Its size must be 0 (VUID-VkMemoryAllocateInfo-pNext-01874).
  Term exportsHardwareBuffer(Term Structure) {
    constexpr int64_t ExportMemoryAllocateInfo = 1'000'072'002;
    constexpr int64_t AndroidHardwareBufferBit = 0x400;
    Term IsExport =
        T.equal(T.select(Structure, "sType"), ExportMemoryAllocateInfo);
    return T.both(IsExport, T.truth(T.binary(
                                Op::BitAnd, T.select(Structure, "handleTypes"),
                                T.constant(AndroidHardwareBufferBit))));
  }

  Term isExempt(const Memory &Objects, Term Structure) {
    Term Exempt = T.False;
    Term IsLinked = T.True;
    for (unsigned I = 0; I < budget::MaxChainLength; ++I) {
      Term Next = T.select(Structure, "pNext");
      IsLinked = T.both(IsLinked, T.truth(Next));
      Structure = Objects.load(Next);
      Exempt =
          T.either(Exempt, T.both(IsLinked, exportsHardwareBuffer(Structure)));
      for (const int64_t Exempting : ExemptingTypes)
        Exempt = T.either(
            Exempt,
            T.both(IsLinked, T.equal(T.select(Structure, "sType"), Exempting)));
    }
    return Exempt;
  }

  /// \p Exempt, taking a structure of unknown type to be an exempting one.
  Term assumingImports(Term Exempt) {
    DenseMap<Term, Term> Types;
    for (Term Variable : variablesIn(Exempt))
      if (T.keyOf(Variable) == "sType")
        Types[Variable] = T.constant(ExemptingTypes.front());
    return T.replace(Exempt, std::move(Types));
  }

  unsigned Argument;
  ArrayRef<model::Requirement> Needs;
  ArrayRef<int64_t> ExemptingTypes;
};

} // namespace

static CheckerFactory openArgument(FlowRuleContext &Context,
                                   const model::SinkSpec &Sink,
                                   const Call &Made) {
  const Signature &Callee = *Made.Callee;
  const unsigned Index = Sink.Argument.value_or(0) + (Callee.HasObject ? 1 : 0);
  if (Index < Callee.Parameters.size() &&
      (!Sink.Needs.Field.empty() ||
       Callee.Parameters[Index].Type.Kind == Type::Integer))
    return checkerFactory<AllocationChecker>(Index, ArrayRef(Sink.Needs));
  Context.noteUnfitSetting(Made.Where, "the configured sink '" +
                                           Sink.Function.text().str() +
                                           "' has no integer as argument " +
                                           utostr(Sink.Argument.value_or(0)) +
                                           " here; arguments count from 0");
  return nullptr;
}

static CheckerFactory openStructure(FlowRuleContext &Context,
                                    const Signature &Callee) {
  for (const auto [Index, P] : enumerate(Callee.Parameters))
    for (const model::Structure &Known : Context.Configured.Structures)
      if (matchesAny(Known.Names, P.Type.Name))
        return checkerFactory<AllocationChecker>(
            Index, ArrayRef(Known.Requirements),
            ArrayRef(Known.ExemptingTypes));
  return nullptr;
}

void checkZeroSizeAllocation(FlowRuleContext &Context) {
  StringMap<SmallVector<const model::SinkSpec *, 1>> SinksByName;
  const auto Open = [&](const Call &Made,
                        const Function &In) -> CheckerFactory {
    const StringRef Name = Context.Code.calleeName(Made, In);
    const auto [Matching, IsNew] = SinksByName.try_emplace(Name);
    if (IsNew)
      for (const model::SinkSpec &Sink : Context.Configured.Sinks)
        if (Sink.Function.matches(Name))
          Matching->second.push_back(&Sink);
    for (const model::SinkSpec *Sink : Matching->second) {
      if (Sink->Argument)
        return openArgument(Context, *Sink, Made);
      // The project's own wrapper of that name is followed instead.
      if (Made.Target != NoValue || Context.Code.targets(Made, In).empty())
        return openStructure(Context, *Made.Callee);
    }
    return nullptr;
  };
  Context.watch(Open, /*FollowsPath=*/true);
}

} // namespace backend_tidy
