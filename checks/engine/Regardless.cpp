#include "checks/engine/Regardless.h"

#include "checks/symbolic/Subterms.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace backend_tidy::flow {

/// A quantifier would take Z3 far longer than these three instances: all ones,
/// and large odd numbers in rising and in falling order. A divisor is most
/// often an alignment, and gets a power of two. A shift to the left stays 1, or
/// it would clear every bit.
Term holdsRegardless(Terms &T, Term Test, Term Value, ArrayRef<Term> Unknowns) {
  constexpr std::array<int64_t, 4> Large{0x3FFF'FFFB, 0x00FF'FFFD, 0x0003'FFFB,
                                         0x0000'1FFF};
  DenseSet<Term> Divisors;
  DenseSet<Term> Shifts;
  forEachPart(Value, [&](Term Part) {
    if (Part->isDivision() || Part->is(Op::Shl))
      set_union(Part->is(Op::Shl) ? Shifts : Divisors, operandsIn((*Part)[1]));
  });
  std::array<DenseMap<Term, Term>, 3> Instances;
  for (const auto [Index, Unknown] : enumerate(Unknowns)) {
    const size_t Opposite = Unknowns.size() - 1 - Index;
    const auto At = [&, IsDivisor = Divisors.contains(Unknown)](size_t Rank) {
      const uint64_t Odd = Large[Rank % Large.size()];
      return T.constant(static_cast<int64_t>(IsDivisor ? bit_floor(Odd) : Odd));
    };
    const bool IsShift = Shifts.contains(Unknown);
    Instances[0][Unknown] = T.True;
    Instances[1][Unknown] = IsShift ? T.True : At(Index);
    Instances[2][Unknown] = IsShift ? T.True : At(Opposite);
  }
  Term Regardless = T.True;
  for (DenseMap<Term, Term> &Instance : Instances)
    Regardless = T.both(Regardless, T.replace(Test, std::move(Instance)));
  return Regardless;
}

} // namespace backend_tidy::flow
