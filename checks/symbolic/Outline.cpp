#include "checks/symbolic/Outline.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace backend_tidy::flow {

/// What \p Part's type tells of it stays.
static Term standIn(Terms &T, Term Part) {
  Term Free = T.apply("(outline)", UnknownKind::Derived, Part);
  return Part->Fits.Bits == 0 ? Free : T.convert(Free, Part->Fits);
}

Term outlineOf(Terms &T, ArrayRef<Term> Conditions, unsigned Depth) {
  SetVector<Term> Met(Conditions.begin(), Conditions.end());
  DenseMap<Term, Term> Edge;
  for (size_t Level = 0, Next = 0; Next < Met.size(); ++Level)
    for (const size_t End = Met.size(); Next < End; ++Next) {
      Term Part = Met[Next];
      if (!Part->isComputed())
        Edge[Part] = Part;
      else if (Level == Depth || Part->isNonlinear())
        Edge[Part] = standIn(T, Part);
      else
        for (Term Operand : Part->Operands)
          if (Operand)
            Met.insert(Operand);
    }
  Term All = T.True;
  for (Term Condition : Conditions)
    All = T.both(All, Condition);
  return T.replace(All, std::move(Edge));
}

} // namespace backend_tidy::flow
