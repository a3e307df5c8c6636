#include "checks/rules/vulkan/CommandChecker.h"

#include "checks/models/Traits.h"
#include "checks/support/Budget.h"
#include "checks/support/FieldPath.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {

static bool isHpp(const Signature &Callee) {
  return StringRef(Callee.Class).starts_with("vk::");
}

/// `regions` for `pRegions`.
static bool isHppName(StringRef Name, StringRef InC) {
  return InC.consume_front("p") && Name.equals_insensitive(InC);
}

CommandTable::CommandTable(const ProgramContext &Context) : Code(Context.Code) {
  for (const model::Command &Known : Context.Configured.Commands)
    for (StringRef Name : Known.Names) {
      InC[Name].push_back(&Known);
      if (Name.consume_front("vkCmd") || Name.consume_front("vk"))
        InHpp[Name.lower()].push_back(&Known);
    }
}

std::vector<CommandNeed> CommandTable::needsOf(
    const Call &Made, const Function &In,
    std::vector<model::Requirement> model::Command::*Kind) const {
  const Signature &Callee = *Made.Callee;
  StringRef Name =
      isHpp(Callee) ? Callee.baseName() : Code.calleeName(Made, In);
  if (!isHpp(Callee) && Name == Callee.Name &&
      !model::hasTrait(Name, model::Trait::VulkanCommand))
    return {};
  Name.consume_back("Unique");
  const bool Creates =
      Callee.IsConstructor && StringRef(Callee.Class).starts_with("vk::raii::");
  std::vector<CommandNeed> Needs;
  if (Made.Target != NoValue || Code.targets(Made, In).empty())
    for (const model::Command *Known :
         isHpp(Callee) ? InHpp.lookup((Creates ? "create" : "") + Name.lower())
                       : InC.lookup(Name))
      for (const model::Requirement &Need : Known->*Kind)
        Needs.emplace_back(Known, &Need);
  return Needs;
}

Term CommandChecker::parametersOf(const model::Command &Called,
                                  const Site &AtSink) const {
  const Signature &Callee = *AtSink.Made->Callee;
  // What a call leaves out is unknown, and so never zero.
  Term All = T.unknown(UnknownKind::Derived);
  if (!isHpp(Callee)) {
    for (const auto &[Name, Passed] : zip(Called.Parameters, AtSink.Arguments))
      All = T.update(All, Name, Passed);
    return All;
  }
  for (const auto &[P, Passed] : zip(Callee.Parameters, AtSink.Arguments))
    for (const auto [Index, Name] : enumerate(Called.Parameters)) {
      if (P.Name == Name)
        All = T.update(All, Name,
                       P.Type.IsReference ? AtSink.Before.Objects.load(Passed)
                                          : Passed);
      if (!isHppName(P.Name, Name))
        continue;
      if (P.Type.Name != "vk::ArrayProxy") {
        All = T.update(All, Name, Passed);
        continue;
      }
      // It stands for an array and the count or size before that.
      Term List =
          P.Type.IsReference ? AtSink.Before.Objects.load(Passed) : Passed;
      All = T.update(All, Name, T.member(T.view(List), T.False));
      if (Index != 0 &&
          model::hasWord(Called.Parameters[Index - 1], model::Trait::SizeWord))
        All = T.update(All, Called.Parameters[Index - 1], T.length(List));
    }
  return All;
}

/// The value of \p Need's field in element \p Index, or 1 where there is none.
/// Raises \p Elements to the array's length, if that is a constant.
static Term read(Terms &T, const Memory &Objects, Term Value,
                 const model::Requirement &Need, int64_t Index,
                 int64_t &Elements) {
  Term Exists = T.True;
  const std::vector<FieldStep> Steps = parseFieldPath(Need.Field);
  for (const auto [Position, Step] : enumerate(Steps)) {
    Term Holder = std::exchange(Value, T.select(Value, Step.Name));
    if (Need.ExemptingFlags != 0 && Position + 1 == Steps.size())
      Exists =
          T.both(Exists, T.equal(T.binary(Op::BitAnd, T.select(Holder, "flags"),
                                          T.constant(Need.ExemptingFlags)),
                                 T.False));
    if (!Step.isPointer())
      continue;
    Term At = T.constant(Step.isArray() ? std::exchange(Index, 0) : 0);
    if (Step.isArray()) {
      Term Length = T.convert(T.select(Holder, Step.Count), Int64Type);
      Exists = T.both(Exists, T.less(At, Length));
      if (Length->isConstant())
        Elements = std::clamp(Length->Value, Elements, budget::MaxElements);
    }
    if (!Need.DescriptorTypes.empty() && isLastPointer(Steps, Position)) {
      Term IsRead = T.False;
      for (const int64_t Type : Need.DescriptorTypes)
        IsRead =
            T.either(IsRead, T.equal(T.select(Holder, "descriptorType"), Type));
      Exists = T.both(Exists, IsRead);
    }
    Exists = T.both(Exists, T.truth(Value));
    Value = Objects.load(T.offset(Value, At));
  }
  return Index == 0 ? T.choice(Exists, T.convert(Value, Int64Type), T.True)
                    : T.True;
}

SmallVector<Term, 4> CommandChecker::observe(const Site &AtSink) {
  SmallDenseMap<const model::Command *, Term> Parameters;
  for (const model::Command *Called : make_first_range(Needs))
    if (!Parameters.contains(Called))
      Parameters[Called] = parametersOf(*Called, AtSink);
  SmallVector<Term, 4> Values;
  for (int64_t Index = 0, Elements = budget::UsualElements; Index < Elements;
       ++Index)
    for (const auto [Called, Need] : Needs)
      Values.push_back(read(T, AtSink.Before.Objects, Parameters[Called], *Need,
                            Index, Elements));
  return Values;
}

Truth CommandChecker::conclude(const SinkPath &Path) {
  Truth Result = Truth::No;
  for (const auto [First, Need] : enumerate(make_second_range(Needs)))
    for (size_t Slot = First; Slot < Path.Values.size(); Slot += Needs.size()) {
      Term Value = Path.Values[Slot];
      const ZeroAnswer Found =
          Value->isTrue() ? ZeroAnswer() : find(Path, Value);
      if (Found.Holds == Truth::Yes) {
        Origins.push_back(originOfZero(Context, Path, *Need, Value, Found,
                                       messageFor(*Need, Value)));
        return Truth::Yes;
      }
      Result = std::max(Result, Found.Holds);
    }
  return Result;
}

} // namespace backend_tidy
