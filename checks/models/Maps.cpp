// Models of sets and maps. One whose entries are all in sight is a list of
// them, in the order in which they were added.
#include "checks/models/Models.h"
#include "checks/models/Traits.h"
#include "checks/support/Budget.h"
#include "checks/symbolic/Ranges.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::model {

static bool isMap(const flow::Type &Ty) {
  return hasTrait(Ty.Name, Trait::Map);
}

namespace {

class Entries {
public:
  Entries(Invocation &I, Term Key)
      : I(I), T(I.T), Key(Key), Object(I.argument(0)),
        Length(T.length(I.value(0))), IsMap(isMap(I.type(0))) {}

  [[nodiscard]] bool areInSight() const {
    return Length->Size <= budget::MaxAtomTerms &&
           mostEntries() < budget::MaxListElements;
  }

  /// The position of the entry for the key, or else of the end.
  [[nodiscard]] Term find() const {
    Term Found = Length;
    for (auto Count = static_cast<int64_t>(mostEntries()); Count != 0;
         --Count) {
      Term At = T.constant(Count - 1);
      Found = T.choice(T.both(holds(At), isKey(I.load(keyAt(At)))), At, Found);
    }
    return Found;
  }

  /// When \p Position is that of an entry.
  [[nodiscard]] Term holds(Term Position) const {
    return T.less(Position, Length);
  }

  /// Adds the key with \p Mapped, unless it is there. \p At is from find().
  void add(Term At, Term Mapped) const {
    Term IsOld = holds(At);
    Term Entry = Key;
    if (IsMap)
      Entry = T.update(T.update(T.False, "first", Entry), "second", Mapped);
    I.store(entryAt(At), T.choice(IsOld, I.load(entryAt(At)), Entry));
    I.store(T.member(Object, T.Length),
            T.binary(Op::Add, Length, T.negate(IsOld)));
  }

  [[nodiscard]] Term entryAt(Term Position) const {
    return T.member(Object, Position);
  }
  [[nodiscard]] Term mappedAt(Term Position) const {
    return T.member(entryAt(Position), T.name("second"));
  }

private:
  [[nodiscard]] uint64_t mostEntries() const {
    return flow::Ranges({}).of(Length).getUnsignedMax().getZExtValue();
  }

  [[nodiscard]] Term keyAt(Term Position) const {
    return IsMap ? T.member(entryAt(Position), T.name("first"))
                 : entryAt(Position);
  }

  /// Objects compare in their own way, which may stand for a test of them.
  [[nodiscard]] Term isKey(Term Other) const {
    if (Key == Other || !StringRef(I.type(0).Element).contains("::"))
      return T.equal(Key, Other);
    return T.truth(T.apply("(same key)", UnknownKind::Opaque, {Key, Other}));
  }

  Invocation &I;
  flow::Terms &T;
  Term Key;
  Term Object;
  Term Length;
  bool IsMap;
};

} // namespace

static bool modelInSight(Invocation &I, StringRef Name) {
  flow::Terms &T = I.T;
  if (I.size() < 2 || StringRef(I.type(0).Name).contains("multi"))
    return false;
  const bool IsMap = isMap(I.type(0));
  const bool TakesEntry = IsMap && I.size() == 2 &&
                          (I.Made.Constructed || I.type(1).Name == "std::pair");
  Term Given =
      I.Made.Constructed && I.size() == 2 ? I.load(I.argument(1)) : I.value(1);
  const Entries All(I, TakesEntry ? T.select(Given, "first") : Given);
  if (!All.areInSight())
    return false;
  Term At = All.find();
  if (hasTrait(Name, Trait::TestsKey))
    return I.yield(All.holds(At));
  if (Name == "find")
    return I.yield(All.entryAt(At));
  if (Name == "at") {
    I.assume(All.holds(At));
    return I.yieldObject(All.mappedAt(At));
  }
  if (Name == "operator[]") {
    All.add(At, T.unknown(UnknownKind::Derived));
    return I.yieldObject(All.mappedAt(At));
  }
  if (!hasTrait(Name, Trait::AddsKey) ||
      (!TakesEntry &&
       (I.size() != (IsMap ? 3 : 2) || I.type(1).Name != I.type(0).Element)))
    return false;
  Term IsNew = T.negate(All.holds(At));
  Term Mapped = T.unknown(UnknownKind::Derived);
  if (TakesEntry)
    Mapped = T.select(Given, "second");
  else if (IsMap && I.Made.Constructed)
    Mapped = I.load(I.argument(2));
  else if (IsMap && I.type(2).Kind == flow::Type::Integer)
    Mapped = I.value(2);
  All.add(At, Mapped);
  if (Name == "insert_or_assign")
    I.store(All.mappedAt(At), Mapped);
  return I.yield(
      T.update(T.update(T.False, "first", All.entryAt(At)), "second", IsNew));
}

/// To find a key may be a test of it, as in a table of valid sizes. To miss
/// one, as in a pool, is none.
bool modelMap(Invocation &I) {
  flow::Terms &T = I.T;
  const StringRef Name = I.Callee.baseName();
  if (modelInSight(I, Name))
    return true;
  Term Length = T.length(I.value(0));
  if (Name == "at")
    I.assume(T.truth(Length));
  const bool Counts = hasTrait(Name, Trait::TestsKey);
  if (!Counts && !hasTrait(Name, Trait::Finds))
    return I.yieldUnknown(UnknownKind::Derived);
  Term IsFound = T.both(T.truth(T.unknown(UnknownKind::Derived)),
                        T.truth(T.unknown(UnknownKind::Opaque, I.value(1))));
  IsFound = T.both(IsFound, T.truth(Length));
  Term Found = T.unknown(UnknownKind::Derived);
  return I.yield(
      Counts ? IsFound
             : T.choice(IsFound, Found, T.member(I.argument(0), Length)));
}

} // namespace backend_tidy::model
