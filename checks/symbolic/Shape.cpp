#include "checks/symbolic/Shape.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace backend_tidy::flow {

uint64_t shapeOf(const Terms &T, ArrayRef<Term> Roots,
                 const ShapeOptions &Options) {
  Term Subject = Options.Subject;
  // Each part is known by the order in which it is met.
  DenseMap<Term, unsigned> Numbers{{nullptr, 0}};
  Numbers.try_emplace(Subject, 1);
  SmallVector<Term> Met;
  SmallVector<uint64_t, 256> Words;
  const auto Name = [&](Term Part) {
    const auto [Entry, IsNew] = Numbers.try_emplace(Part, Met.size() + 2);
    if (IsNew)
      Met.push_back(Part);
    Words.push_back(Entry->second);
  };
  for_each(Roots, Name);
  // NOLINTNEXTLINE(modernize-loop-convert): it grows.
  for (size_t Next = 0; Next < Met.size(); ++Next) {
    Term Part = Met[Next];
    Words.push_back(static_cast<unsigned>(Part->Kind) | (Part->Fits.Bits << 8) |
                    (static_cast<unsigned>(Part->Fits.Signed) << 16) |
                    (static_cast<unsigned>(Part->Why) << 24));
    if (Part->is(Op::Name) || Part->is(Op::Global))
      Words.push_back(xxh3_64bits(T.text(Part)));
    else if (Part->is(Op::Parameter) && Options.IgnoresOwners)
      Words.push_back(Terms::parameterIndex(Part));
    else if (Part->isConstant() || Part->is(Op::Function) ||
             (Part->is(Op::Parameter) && !Subject))
      Words.push_back(Part->Value);
    if (Options.IgnoresChoosers && Part->is(Op::Select) &&
        !(*Part)[1]->is(Op::Name)) {
      Name((*Part)[0]);
      continue;
    }
    // What a widened value is computed from may yet be a source.
    if (Options.IgnoresDependencies && Part->is(Op::Unknown))
      Name((*Part)[2]);
    else
      for_each(drop_begin(Part->Operands,
                          Options.IgnoresChoosers && Part->is(Op::Choice)),
               Name);
  }
  return xxh3_64bits(ArrayRef(reinterpret_cast<const uint8_t *>(Words.data()),
                              Words.size_in_bytes()));
}

} // namespace backend_tidy::flow
