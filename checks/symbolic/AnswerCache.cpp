#include "checks/symbolic/AnswerCache.h"

#include "checks/support/Digest.h"

#include "llvm/ADT/STLExtras.h"

#include <mutex>

using namespace llvm;

namespace backend_tidy::flow {

/// Hashes \p Conditions, whatever their \p Variables stand for.
static uint64_t keyOf(ArrayRef<Term> Conditions, unsigned Effort,
                      SmallVectorImpl<Term> &Variables) {
  Digest Key(Effort, Conditions.size());
  DenseMap<Term, size_t> Numbers;
  SmallVector<Term> Met;
  const auto Name = [&](Term Part) {
    const auto [Entry, IsNew] = Numbers.try_emplace(Part, Met.size());
    if (IsNew)
      Met.push_back(Part);
    Key.add(Entry->second);
  };
  for_each(Conditions, Name);
  // NOLINTNEXTLINE(modernize-loop-convert): it grows.
  for (size_t Next = 0; Next < Met.size(); ++Next) {
    Term Part = Met[Next];
    if (Part->isVariable()) {
      Key.add(Op::Unknown);
      Variables.push_back(Part);
    } else if (!Part->isComputed()) {
      Key.add(Op::Constant,
              Part->isConstant() ? Part->Value : addressValue(Part));
    } else {
      Key.add(Part->Kind, Part->Fits.Bits, Part->Fits.Signed);
      for_each(make_filter_range(Part->Operands, std::identity()), Name);
    }
  }
  return Key.value();
}

Answer cachedAnswer(ArrayRef<Term> Conditions, unsigned Effort,
                    function_ref<Answer()> Solve) {
  static std::mutex Lock;
  static DenseMap<uint64_t, std::pair<Truth, std::vector<int64_t>>> Kept;
  SmallVector<Term> Variables;
  const uint64_t Key = keyOf(Conditions, Effort, Variables);
  std::unique_lock Held(Lock);
  if (!Kept.contains(Key)) {
    Held.unlock();
    const Answer Found = Solve();
    std::vector<int64_t> Values;
    if (Found.Holds == Truth::Yes)
      for (Term Variable : Variables)
        Values.push_back(Found.Values.valueOr(Variable, 1));
    Held.lock();
    Kept.try_emplace(Key, Found.Holds, std::move(Values));
  }
  const auto &[Holds, Values] = Kept.at(Key);
  Answer Found{Holds};
  for (const auto [Variable, Value] : zip(Variables, Values))
    Found.Values[Variable] = Value;
  return Found;
}

} // namespace backend_tidy::flow
