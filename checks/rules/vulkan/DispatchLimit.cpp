// vulkan-dispatch-limit: a number of workgroups that grows with an input, past
// what every device allows.
#include "checks/engine/Fields.h"
#include "checks/engine/OpaqueGuards.h"
#include "checks/ir/FieldKey.h"
#include "checks/models/Inputs.h"
#include "checks/models/Libraries.h"
#include "checks/models/Planner.h"
#include "checks/models/Traits.h"
#include "checks/rules/FlowRuleContext.h"
#include "checks/rules/sizes/Sources.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace backend_tidy::flow;
using backend_tidy::model::GuaranteedGroups;

namespace backend_tidy {
namespace {

struct Axis {
  StringLiteral Name;
  /// A divisor that is not known is taken for a workgroup's size, at the most
  /// that is usual.
  int64_t LocalSize;
  StringLiteral Vuid;
};

constexpr std::array<Axis, 3> Axes{
    {{"groupCountX", 1024, "VUID-vkCmdDispatch-groupCountX-00386"},
     {"groupCountY", 128, "VUID-vkCmdDispatch-groupCountY-00387"},
     {"groupCountZ", 64, "VUID-vkCmdDispatch-groupCountZ-00388"}}};

using Functions = DenseSet<const Function *>;

class GroupCountChecker final : public SinkChecker {
public:
  GroupCountChecker(QueryContext &Context, unsigned First,
                    std::shared_ptr<const Functions> MakeImages)
      : Context(Context), T(Context.Ctx.T), First(First),
        MakeImages(std::move(MakeImages)) {}

  SmallVector<Term, 4> observe(const Site &AtSink) override {
    SmallVector<Term, 4> Counts;
    for (Term Count : ArrayRef(AtSink.Arguments).slice(First, Axes.size()))
      Counts.push_back(T.convert(Count, Int64Type));
    return Counts;
  }

  SmallVector<Term> inputsOf(const SinkPath &Path) override {
    SmallVector<Term> Inputs;
    for (Term Count : Path.Values)
      append_range(Inputs, dividendsIn(Count));
    return Inputs;
  }

  void prune(SinkPath &Path) override {
    for (auto [Count, On] : zip_equal(Path.Values, Axes)) {
      Count = withAssumed(
          model::withEmptinessTied(T, Count), On, [&](Term Operand) {
            return !mayGrow(Path, Operand) || isBehind(T, Operand, 1);
          });
      if (none_of(dividendsIn(Count),
                  [&](Term Operand) { return mayGrow(Path, Operand); }) ||
          !Context.Solve.isPlausible(isTooLarge(Count),
                                     conditionsOn(T, Path.Condition, Count)))
        Count = T.True;
    }
  }

  bool isPossible(const SinkPath &Path) override {
    return !all_of(Path.Values, std::mem_fn(&Node::isConstant));
  }

  /// A backend's many operators share a dispatch, and often one caller too.
  /// Each that works out its own counts is an origin.
  bool isOrigin(const SinkPath &Path) override {
    return all_of(zip_equal(Path.Values, Axes), [&](const auto &Pair) {
      Term Count = withAssumed(
          std::get<0>(Pair), std::get<1>(Pair),
          [](Term /*Operand*/) { return false; }, /*AllDivisors=*/true);
      const SmallVector<Term> Sizes = sizesIn(Count);
      const SmallVector<Term> Operands = operandsIn(Count);
      return all_of(variablesIn(Count), [&](Term Variable) {
        if (!isOpenToCallers(Variable))
          return true;
        if (is_contained(Sizes, Variable))
          return !Variable->is(Op::Parameter) &&
                 !keptField(Context.Ctx, Variable);
        return is_contained(Operands, Variable)
                   ? isBehind(T, Variable, 1)
                   : !isChoiceOfCaller(Path, Variable);
      });
    });
  }

  /// Code that calls a backend through a table knows nothing of its limits.
  bool isFinal(const SinkPath &Path) override {
    return Path.In->IsOverride ||
           (!Path.In->Interface->HasObject &&
            Context.Code.isAddressTaken(*Path.In)) ||
           SinkChecker::isFinal(Path);
  }

  Truth conclude(const SinkPath &Path) override {
    Truth Result = Truth::No;
    if (MakeImages->contains(Path.origin().In))
      return Result;
    for (const auto [Observed, On] : zip_equal(Path.Values, Axes)) {
      const SmallVector<Term> Sizes = sizesIn(Observed);
      Term Count = withAssumed(Observed, On, [&](Term Operand) {
        return !is_contained(Sizes, Operand);
      });
      for (Term Size : dividendsIn(Count)) {
        if (!is_contained(Sizes, Size))
          continue;
        const Truth Found = hasLostTest(Count)
                                ? Truth::Undecided
                                : tryLarger(Path, On, Count, Size);
        if (Found == Truth::Yes)
          return Found;
        Result = std::max(Result, Found);
      }
      if (any_of(dividendsIn(Observed),
                 [&](Term Operand) { return hidesSize(Operand); }))
        Result = Truth::Undecided;
    }
    return Result;
  }

  std::string whyHarmless(const SinkPath &Path) override {
    if (MakeImages->contains(Path.origin().In))
      return "no evidence: '" + Path.origin().In->name() +
             "' makes images, whose own limit keeps its sizes small";
    return "no evidence: no size of an input is shown to take a count past "
           "65,535; if one does, list it under 'extents' in the configuration";
  }

private:
  Term isTooLarge(Term Count) {
    return T.less(T.constant(GuaranteedGroups), Count);
  }

  /// Whether \p Tested is a number that a caller passes, as to say which
  /// operator it wants. What a pointer leads to is the input itself.
  [[nodiscard]] bool isChoiceOfCaller(const SinkPath &Path, Term Tested) const {
    if (!Tested->is(Op::Parameter))
      return !isBehind(T, Tested, 0) || T.keyOf(Tested).starts_with("(field");
    return Terms::parameterOwner(Tested) != Path.In->Index ||
           Path.In->Interface->Parameters[Terms::parameterIndex(Tested)]
                   .Type.Kind != Type::Pointer;
  }

  /// The name of the function or field that gives \p Variable, or its array.
  [[nodiscard]] StringRef nameOf(Term Variable) const {
    if (Variable->is(Op::Unknown))
      return T.appliedFunction(Variable);
    if (Variable->is(Op::Select) && T.keyOf(Variable).empty())
      Variable = (*Variable)[0];
    return FieldKey::parse(T.keyOf(Variable)).Name;
  }

  /// The key of a plain struct's field does not name the struct.
  [[nodiscard]] bool isExtent(Term Variable) const {
    const StringRef Name = nameOf(Variable);
    return !Name.empty() &&
           any_of(Context.Configured.Extents,
                  [&](const model::NamePattern &One) {
                    return One.matches(Name) ||
                           (!Variable->is(Op::Unknown) &&
                            One.text().rsplit("::").second == Name);
                  });
  }

  /// The variables of \p Count that are the size of an input.
  [[nodiscard]] SmallVector<Term> sizesIn(Term Count) const {
    SmallVector<Term> Sizes;
    forEachPart(Count, [&](Term Part) {
      if (Part->isVariable() && (isSizeSource(Context, Part) || isExtent(Part)))
        Sizes.push_back(Part);
      else if (isInputSource(Context.Ctx, Part))
        Sizes.push_back((*Part)[0]);
    });
    return Sizes;
  }

  /// Whether widening has lost a count that is computed from a size.
  [[nodiscard]] bool hidesSize(Term Operand) const {
    return Operand->Why == UnknownKind::Widened &&
           any_of(Context.Ctx.Inputs.operandsOf(Operand),
                  [&](Term Lost) { return !sizesIn(Lost).empty(); });
  }

  /// Whether widening has lost a test that chooses \p Count, as a clamp's does.
  static bool hasLostTest(Term Count) {
    const SmallVector<Term> Operands = operandsIn(Count);
    return any_of(variablesIn(Count), [&](Term Variable) {
      return Variable->Why == UnknownKind::Widened &&
             !is_contained(Operands, Variable);
    });
  }

  [[nodiscard]] bool mayGrow(const SinkPath &Path, Term Operand) const {
    return !model::hasWord(nameOf(Operand), model::Trait::GroupLimitWord) &&
           (isOpenToCallers(Operand, Path.In) || isExtent(Operand) ||
            isInput(Operand) || !keptFieldsIn(Context.Ctx, Operand).empty() ||
            hidesSize(Operand));
  }

  static SmallDenseSet<Term> divisorsIn(Term Count) {
    SmallDenseSet<Term> Divisors;
    forEachPart(Count, [&](Term Part) {
      if (Part->is(Op::SDiv) || Part->is(Op::UDiv))
        set_union(Divisors, operandsIn((*Part)[1]));
    });
    return Divisors;
  }

  static SmallVector<Term> dividendsIn(Term Count) {
    SmallVector<Term> Operands = operandsIn(Count);
    const SmallDenseSet<Term> Divisors = divisorsIn(Count);
    erase_if(Operands,
             [&](Term Operand) { return Divisors.contains(Operand); });
    return Operands;
  }

  /// Only where \p Root computes with them, and not where code out of sight is
  /// handed them.
  Term replaceOperands(Term Root, DenseMap<Term, Term> Values) {
    if (Values.empty())
      return Root;
    for (Term Variable : variablesIn(Root))
      Values.try_emplace(Variable, Variable);
    return T.replace(Root, std::move(Values));
  }

  /// \p Count with a value that makes it small for each divisor that \p
  /// IsUnknown takes, and for each other operand that can be no input's size.
  Term withAssumed(Term Count, const Axis &On,
                   function_ref<bool(Term)> IsUnknown,
                   bool AllDivisors = false) {
    const SmallDenseSet<Term> Divisors = divisorsIn(Count);
    DenseMap<Term, Term> Assumed;
    for (Term Operand : operandsIn(Count))
      if (model::hasWord(nameOf(Operand), model::Trait::GroupLimitWord))
        Assumed[Operand] = T.constant(GuaranteedGroups);
      else if (Divisors.contains(Operand) &&
               (AllDivisors || IsUnknown(Operand)))
        // One that is computed, as by a square root, may grow with the input.
        Assumed[Operand] = T.constant(
            Operand->is(Op::Unknown) && Operand->Why >= UnknownKind::Opaque &&
                    Operand->HasInput
                ? budget::MaxCount
                : On.LocalSize);
    return replaceOperands(Count, std::move(Assumed));
  }

  /// When no number that \p Size is compared with is above the limit, as each
  /// may be a copy of that.
  Term areBoundsLimits(Term Condition, Term Size) {
    Term Low = T.True;
    forEachPart(Condition, [&](Term Test) {
      if (!Test->is(Op::SLess) && !Test->is(Op::ULess))
        return;
      for (const unsigned Side : {0, 1})
        if (hasPart((*Test)[Side], Size) && !hasPart((*Test)[1 - Side], Size))
          for (Term Bound : operandsIn((*Test)[1 - Side]))
            Low = T.both(Low, Context.Solve.within(Bound, 0, GuaranteedGroups));
    });
    return Low;
  }

  /// Doubles \p Size until \p Count is too large. The solver keeps to small
  /// sizes, and so cannot.
  Truth tryLarger(const SinkPath &Path, const Axis &On, Term Count, Term Size) {
    DenseMap<Term, Term> Values;
    const SmallVector<Term> Sizes = sizesIn(Count);
    for (Term Operand : operandsIn(Count))
      if (!is_contained(Sizes, Operand))
        Values[Operand] = T.True;
    Term Fault = isTooLarge(replaceOperands(Count, Values));
    Term Given = areBoundsLimits(T.both(Path.Condition, Fault), Size);
    const bool IsAxis = Size->is(Op::Select) && T.keyOf(Size).empty();
    Truth Result = Truth::No;
    for (int64_t Large = GuaranteedGroups + 1;
         Large <= (IsAxis ? budget::MaxAxis : budget::MaxCount); Large *= 2) {
      for (Term Other : Sizes)
        Values[Other] = T.True;
      Values[Size] = T.constant(Large);
      if (!Context.Solve.isPlausible(replaceOperands(Fault, Values)))
        continue;
      Values.clear();
      Values[Size] = T.constant(Large);
      if (IsAxis && (*Size)[0]->isPlace())
        Values[T.product((*Size)[0])] = T.constant(Large);
      Answer Found =
          solveDespiteUnseenGuards(T, Context.Solve,
                                   {replaceOperands(Path.Condition, Values),
                                    replaceOperands(Fault, Values), Given},
                                   Size);
      if (Found.Holds == Truth::Yes) {
        for (Term Set : make_first_range(Values))
          Found.Values[Set] = Large;
        report(Path, On, Fault, Size, Found.Values);
        return Truth::Yes;
      }
      Result = std::max(Result, Found.Holds);
    }
    return Result;
  }

  void report(const SinkPath &Path, const Axis &On, Term Fault, Term Size,
              const Assignment &Values) {
    Origin &From = Origins.emplace_back(Context.originOf(
        Path,
        formatv("{0} grows with an input, past the 65,535 that every device "
                "allows ({1}); split the work, or test it against "
                "maxComputeWorkGroupCount",
                On.Name, On.Vuid),
        model::describeInput(Context.Ctx, *Path.origin().In, Size, Values)));
    const model::Planner Calls(Context.Ctx, Context.Configured, Context.Torch,
                               Path, T.both(Fault, Path.Condition), Values);
    From.Trigger = {.Shows = Symptom::TooManyGroups,
                    .Vuid = On.Vuid.str(),
                    .Faulty = Calls.faulty(),
                    .Control = Calls.withSmallerSize(Size)};
    for (const SinkPath *Step = &Path; Step; Step = Step->Rest)
      for (const Call &Made : Step->In->Calls)
        if (Made.Callee->Name == LimitCheckMarker &&
            !is_contained(make_first_range(From.Trigger.Checks), Made.Where)) {
          From.Trigger.Checks.emplace_back(Made.Where, Made.Extent.Last.first -
                                                           Made.Where.Line);
          From.Notes.push_back(
              {Made.Where,
               "this check aborts the program, and so is no guard"});
        }
  }

  QueryContext &Context;
  Terms &T;
  unsigned First; ///< The argument that is groupCountX.
  std::shared_ptr<const Functions> MakeImages;
};

} // namespace

/// The position of groupCountX, if \p Made is a dispatch.
static std::optional<unsigned>
firstCountOf(const Program &Code, const Call &Made, const Function &In) {
  const Signature &Callee = *Made.Callee;
  if (Callee.Parameters.size() <= Axes.size() ||
      !model::hasTrait(Code.calleeName(Made, In), model::Trait::Dispatches) ||
      (Made.Target == NoValue && !Code.targets(Made, In).empty()))
    return std::nullopt;
  // Vulkan-Hpp passes its table of functions last.
  return Callee.Parameters.size() - Axes.size() -
         (Callee.Parameters.back().Type.Kind == Type::Integer ? 0 : 1);
}

/// Those that create one, and all that call them.
static Functions imageMakersIn(const Program &Code) {
  SetVector<const Function *> All;
  for (const Function &F : Code.functions())
    if (any_of(F.Calls, [&](const Call &Made) {
          return model::hasTrait(Code.calleeName(Made, F),
                                 model::Trait::CreatesImage);
        }))
      All.insert(&F);
  for (size_t Next = 0; Next < All.size(); ++Next)
    All.set_union(Code.callers(*All[Next]));
  return {All.begin(), All.end()};
}

void checkDispatchLimit(FlowRuleContext &Context) {
  std::shared_ptr<const Functions> MakeImages;
  Context.watch(
      [&](const Call &Made, const Function &In) -> CheckerFactory {
        const std::optional<unsigned> First =
            firstCountOf(Context.Code, Made, In);
        if (!First)
          return nullptr;
        if (!MakeImages)
          MakeImages = std::make_shared<Functions>(imageMakersIn(Context.Code));
        return checkerFactory<GroupCountChecker>(*First, MakeImages);
      },
      /*FollowsPath=*/true);
}

} // namespace backend_tidy
