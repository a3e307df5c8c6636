#include "checks/engine/Summary.h"

#include "checks/engine/SymbolicExecutor.h"
#include "checks/support/Budget.h"
#include "checks/symbolic/TermImporter.h"
#include "checks/symbolic/Widening.h"

#include "llvm/ADT/STLExtras.h"

#include <deque>

using namespace llvm;

namespace backend_tidy::flow {
namespace {

/// The writes that a caller can see. Those to the result come first, and then
/// those nearest to the parameters. Past a size, only says what has changed.
class VisibleWrites {
public:
  VisibleWrites(Terms &T, const Execution &Ran, Provenance &From,
                Widening &Widen)
      : T(T), Objects(Ran.Exit->Objects), From(From), Widen(Widen) {
    SmallVector<Term> Given;
    for (Term Object : Ran.Table.Objects)
      if (isSmall(Object, budget::MaxAtomTerms)) {
        Unreached.insert(Object);
        if (Term Root = rootOf(Object);
            Root->is(Op::Parameter) || Root->is(Op::Global))
          Given.push_back(Object);
      }
    std::ranges::stable_sort(Given, {}, &Node::Size);
    reach(Result = Widen.value(Ran.Result));
    addReached();
    for (Term Object : Given) {
      if (Unreached.erase(Object))
        Reached.push_back(Object);
      addReached();
    }
  }

  Term Result;
  std::vector<std::pair<Term, Term>> Writes;
  /// The pointers to further objects that have changed.
  std::vector<Term> Changed;
  DenseSet<Term> Parts; ///< Of all those terms.

private:
  [[nodiscard]] bool hasRoom() const {
    return Parts.size() < budget::MaxSummaryTerms;
  }

  void reach(Term Root) {
    walk(Root, [&](Term Part) {
      if (Unreached.erase(Part))
        Reached.push_back(Part);
      return Parts.insert(Part).second;
    });
  }

  void addReached() {
    for (; !Reached.empty(); Reached.pop_front()) {
      Term Object = Reached.front();
      Term Before = T.contents(Object);
      Term After = Objects.load(Object);
      if (Before == After)
        continue;
      if (hasRoom() || !parentOf(Object) || !sizesIn(After, Before).empty())
        add(Object, Before, After);
      else
        Changed.push_back(Object);
    }
  }

  /// The operands of \p Values that may be sizes from outside \p Old's object.
  SmallVector<Term> sizesIn(ArrayRef<Term> Values, Term Old) {
    SmallSetVector<Term, 4> Sizes;
    for (Term Value : Values)
      for (Term Operand : From.operandsOf(Value))
        if (rootOf(Operand) != rootOf(Old) &&
            (Operand->is(Op::Source) || Operand->is(Op::Parameter)))
          Sizes.insert(Operand);
    return to_vector(Sizes);
  }

  void write(Term Address, Term Value) {
    reach(Address);
    reach(Writes.emplace_back(Address, Value).second);
  }

  void writeRoughly(Term Address, Term Before, ArrayRef<Term> Values) {
    const SmallVector<Term> Sizes = sizesIn(Values, Before);
    write(Address, Sizes.empty() ? T.unknown(UnknownKind::Derived)
                                 : T.widened({}, Sizes));
  }

  /// Field by field, as the caller's objects may overlap.
  void add(Term Address, Term Before, Term After) {
    if (Before == After)
      return;
    const Layers Written = layersOf(After);
    if (Address->is(Op::Object) || Written.Bases.size() != 1 ||
        Written.Bases.front() != Before ||
        !all_of(Written.Keys, [](Term Key) { return Key->is(Op::Name); })) {
      if (hasRoom() || After->Size <= budget::MaxAtomTerms)
        write(Address, Widen.value(After));
      else
        writeRoughly(Address, Before, After);
      return;
    }
    auto Values = Written.valuesByKey();
    SmallVector<Term> Keys(reverse(Written.Keys));
    std::ranges::stable_partition(
        Keys, [&](Term Key) { return !sizesIn(Values[Key], Before).empty(); });
    for (Term Key : Keys)
      if (hasRoom())
        add(T.member(Address, Key), T.select(Before, Key),
            T.select(After, Key));
      else
        writeRoughly(T.member(Address, Key), Before, Values[Key]);
  }

  Terms &T;
  const Memory &Objects;
  Provenance &From;
  Widening &Widen;
  DenseSet<Term> Unreached;
  std::deque<Term> Reached;
};

} // namespace

bool Summary::isCheap() const { return Steps <= budget::InPlaceSteps; }

Summary::Summary(Terms &From, const Execution &Ran)
    : ForgetsGlobals(Ran.ForgetsGlobals), Steps(Ran.Steps) {
  if (Ran.CutAt != NoValue)
    return;
  Returns = Result = T.False;
  if (!Ran.Exit)
    return;
  Provenance Inputs;
  Widening Widen(From, Inputs, budget::MaxValueTerms);
  VisibleWrites Visible(From, Ran, Inputs, Widen);

  TermImporter Import(T, From);
  Widen.renew();
  Returns = Import(Widen.slice(Ran.Exit->Condition, Visible.Result,
                               budget::MaxConditionTerms));
  Result = Import(Visible.Result);
  for (const auto &[Address, Value] : Visible.Writes) {
    Term Own = Import(Address);
    Writes.emplace_back(Own, Import(Value));
  }
  for (const auto &[Value, Why] : Ran.Escapes)
    Escapes.push_back({Import(Value), Why});
  for (Term Pointer : ArrayRef(Visible.Changed).take_front(budget::MaxEscapes))
    Escapes.push_back({Import(Pointer), UnknownKind::Derived});
  for (const auto &[Size, Where] : Ran.Reads)
    if (Visible.Parts.erase(Size))
      Reads.push_back({Import(Size), Where});
}

const Summary &Summaries::of(const Function &F) {
  Entry &One = Entries[F.Index];
  std::call_once(One.Made, [&] {
    AnalysisContext Ctx(Code, Models, *this, /*Explains=*/false, nullptr);
    const auto Ran = SymbolicExecutor::asCallee(Ctx, F);
    One.Known = std::make_unique<Summary>(Ctx.T, *Ran);
  });
  return *One.Known;
}

} // namespace backend_tidy::flow
