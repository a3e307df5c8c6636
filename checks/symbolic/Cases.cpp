#include "checks/symbolic/Cases.h"

#include "checks/support/Budget.h"
#include "checks/symbolic/Ranges.h"
#include "checks/symbolic/Subterms.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace llvm;

namespace backend_tidy::flow {
namespace {

/// The tests of one number against constants, and how many terms use them.
struct TestsOfNumber {
  SmallSetVector<Term, 8> Tests;
  unsigned Uses = 0;
};

} // namespace

/// A size fits 31 bits, so its wider conversions all have its own value.
static Term withoutWidening(Term Number) {
  Term Inner = Number;
  while (Inner->is(Op::Convert) && Inner->Fits.Bits >= 32)
    Inner = (*Inner)[0];
  return Inner->is(Op::Source) && (*Inner)[0]->isVariable() ? (*Inner)[0]
                                                            : Number;
}

static MapVector<Term, TestsOfNumber> testsIn(Term Condition) {
  MapVector<Term, TestsOfNumber> All;
  forEachPart(Condition, [&](Term User) {
    if (!User->isComputed())
      return;
    for (Term Test : User->Operands)
      if (Term Number =
              Test && Test->isComparison() ? boundedBy(Test) : nullptr;
          Number && bareValue(Number)->isVariable()) {
        TestsOfNumber &Known = All[withoutWidening(Number)];
        Known.Tests.insert(Test);
        ++Known.Uses;
      }
  });
  return All;
}

SmallVector<Term> casesOf(Terms &T, Term Condition) {
  MapVector<Term, TestsOfNumber> All = testsIn(Condition);
  All.remove_if([](auto &One) {
    return One.second.Tests.size() > budget::MaxSplitTests;
  });
  if (All.empty())
    return {};
  const auto &[Number, Known] = *std::ranges::max_element(
      All, {}, [](const auto &One) { return One.second.Uses; });

  // Between two neighbours of these, no test changes its answer.
  std::set<uint64_t> Edges{0};
  for (Term Test : Known.Tests) {
    const ConstantRange Allowed = boundIn(Test)->Allowed;
    Edges.insert(
        {Allowed.getLower().getZExtValue(), Allowed.getUpper().getZExtValue()});
  }
  if (Edges.size() == 1)
    return {};
  SmallVector<Term> Cases;
  for (auto Edge = Edges.begin(); Edge != Edges.end(); ++Edge) {
    const uint64_t End = std::next(Edge) == Edges.end() ? 0 : *std::next(Edge);
    Term First = T.constant(static_cast<int64_t>(*Edge));
    Term Count = T.constant(static_cast<int64_t>(End - *Edge));
    DenseMap<Term, Term> Decided;
    if (Count == T.True)
      Decided[Number] = First;
    else
      for (Term Test : Known.Tests)
        Decided[Test] =
            T.constant(boundIn(Test)->Allowed.contains(APInt(64, *Edge)));
    Term Inside = Count == T.True
                      ? T.equal(Number, First)
                      : T.binary(Op::ULess,
                                 T.binary(Op::Add, Number,
                                          T.binary(Op::Sub, T.False, First)),
                                 Count);
    if (Term Case = T.both(T.replace(Condition, std::move(Decided)), Inside);
        !Case->isFalse())
      Cases.push_back(Case);
  }
  if (Cases.empty())
    Cases.push_back(T.False);
  return Cases;
}

} // namespace backend_tidy::flow
