#include "checks/ir/Versions.h"

#include "checks/ir/Components.h"
#include "checks/support/Digest.h"

using namespace llvm;

namespace backend_tidy::flow {

static StringRef relative(StringRef Path, StringRef Root) {
  Path.consume_front(Root);
  return Path;
}

static void describe(const Type &Ty, Digest &Into) {
  const auto &[Kind, Width, IsReference, IsMutable, Name, Element, Extent,
               Alias] = Ty;
  Into.add(Kind, Width.Bits, Width.Signed, IsReference, IsMutable, Name,
           Element, Extent, Alias);
}

static void describe(const Signature &Declared, Digest &Into) {
  const auto &[Id, Name, Class, Parameters, Result, Index, HasObject,
               IsConstructor, InProject, IsUndeclared] = Declared;
  Into.add(Id, Name, Class, Index, HasObject, IsConstructor, InProject,
           IsUndeclared);
  describe(Result, Into);
  for (const Parameter &P : Parameters)
    describe(P.Type, Into.add(P.Name));
}

uint64_t Versions::nameOf(const Function &F) const {
  return Digest(F.Interface->Id, relative(F.Where.File, Root), F.Variant)
      .value();
}

uint64_t meaningOf(const Function &F) {
  Digest Own(formOf(F), F.IsOverride, F.IsPublic, F.IsInternal, F.IsWritten);
  describe(*F.Interface, Own);
  for (const Call &Made : F.Calls)
    describe(*Made.Callee, Own);
  for (const Binding &Bound : F.Bindings)
    Own.add(Bound.Slot, Bound.Id);
  for (const auto [To, From] : F.SlotCopies)
    Own.add(To, From);
  return Own.value();
}

uint64_t Versions::ownPart(const Function &F) const {
  Digest Own(meaningOf(F), nameOf(F), Code.weight(F), Code.mayStop(F),
             Code.isUncalled(F), Code.callers(F).empty(), Code.isTarget(F),
             Code.isAddressTaken(F), Code.isExported(F),
             Code.unparsedCallers(F).empty());
  for (const Call &Made : F.Calls) {
    Own.add(Made.Position);
    for (const Function *Callee : Code.reaches(Made, F))
      Own.add(nameOf(*Callee));
  }
  return Own.value();
}

Versions::Versions(const Program &Code, StringRef Root,
                   function_ref<uint64_t(const Function &)> Standing)
    : Code(Code), Root(Root), All(Code.functions().size()) {
  std::vector<SmallVector<const Function *>> Used(All.size());
  // An address that is passed on may be called from anywhere.
  const auto Uses = [&](const Function &F) -> ArrayRef<const Function *> {
    return Used[F.Index] = Code.uses(F);
  };
  const auto Starts = to_vector(make_pointer_range(Code.functions()));
  for (Component &Members : componentsOf(Code, Starts, Uses)) {
    // The ranks say where the summaries of a cycle are cut.
    std::ranges::sort(Members, {},
                      [&](const Function *F) { return Code.rank(*F); });
    Digest Whole;
    for (const Function *F : Members) {
      Whole.add(ownPart(*F), Standing(*F));
      for (const Function *Other : Used[F->Index])
        Whole.add(of(*Other));
    }
    for (const Function *F : Members)
      All[F->Index] = Digest(Whole.value(), nameOf(*F)).value();
  }
}

} // namespace backend_tidy::flow
