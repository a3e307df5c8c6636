// Models of Vulkan-Hpp's handles and structures. The latter's generated
// constructors and setters name each parameter after its field, with an
// underscore added.
#include "checks/models/Models.h"
#include "checks/models/Registry.h"
#include "checks/models/Traits.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::model {

bool isVulkanResource(const flow::Type &Ty) {
  return Ty.Kind == flow::Type::Record && hasTrait(Ty.Name, Trait::HppResource);
}

bool isArrayProxy(StringRef Class) {
  return Class.starts_with("vk::ArrayProxy");
}

bool modelVulkanResource(Invocation &I) {
  flow::Terms &T = I.T;
  const StringRef Name = I.Callee.baseName();
  if (I.Callee.IsConstructor || Name == "operator=") {
    I.store(I.argument(0), I.size() == 1 ? T.False : I.value(1));
    return I.yieldObject(I.argument(0));
  }
  if (Name == "operator cast")
    return I.yield(I.value(0));
  if (Name == "operator bool")
    return I.yield(T.truth(I.value(0)));
  if (Name == "operator!")
    return I.yield(T.equal(I.value(0), T.False));
  Term Compared =
      I.size() == 2 ? applyOperator(I, I.value(0), I.value(1), false) : nullptr;
  return Compared && I.yield(Compared);
}

static std::string twinOf(StringRef Class) {
  return "Vk" + Class.rsplit("::").second.str();
}

/// A proxy such as `regions_` sets `pRegions` and its count. Of several that a
/// constructor takes for one count, all but one are empty.
static Term setArray(Invocation &I, Term Structure, unsigned Index,
                     StringRef Name) {
  flow::Terms &T = I.T;
  const std::string Pointer =
      "p" + Name.take_front().upper() + Name.drop_front().str();
  Term List = I.value(Index);
  Structure = T.update(Structure, Pointer, T.member(T.view(List), T.False));
  const StringRef Count = countOf(twinOf(I.Callee.Class), Pointer);
  if (Count.empty())
    return Structure;
  Term Length = T.length(List);
  if (I.Callee.IsConstructor)
    Length = T.choice(T.truth(Length), Length, T.select(Structure, Count));
  return T.update(Structure, Count, Length);
}

bool modelStructureChain(Invocation &I) {
  flow::Terms &T = I.T;
  if (I.Callee.baseName() == "get" && I.size() == 1)
    return I.yieldObject(T.member(I.argument(0), T.name(I.Callee.Result.Name)));
  if (!I.Callee.IsConstructor || I.size() < 2 ||
      I.type(1).Name == I.Callee.Class)
    return false;
  // Only a structure that imports memory matters to the one before it.
  Term Chain = T.unknown(UnknownKind::Derived);
  Term Next = T.False;
  for (unsigned Index = I.size() - 1; Index != 0; --Index) {
    const StringRef Type = I.type(Index).Name;
    Chain = T.update(Chain, Type, T.update(I.value(Index), "pNext", Next));
    if (hasTrait(Type, Trait::SharesMemory))
      Next = T.member(I.argument(0), T.name(Type));
  }
  return I.yield(Chain);
}

bool modelVulkanStructure(Invocation &I) {
  flow::Terms &T = I.T;
  const StringRef Name = I.Callee.baseName();
  if (!I.Callee.HasObject)
    return false;
  const auto IsTwin = [&](const flow::Type &Ty) {
    return Ty.Name == twinOf(I.Callee.Class);
  };
  if (Name == "operator cast" && IsTwin(I.Callee.Result))
    return I.Callee.Result.Kind == flow::Type::Pointer
               ? I.yield(I.argument(0))
               : I.yieldObject(I.argument(0));
  if (!I.Callee.IsConstructor && Name != "operator=" &&
      !Name.starts_with("set"))
    return false;
  if (!I.Callee.IsConstructor && I.Callee.Result.Name != I.Callee.Class)
    return false;

  Term Structure =
      I.Callee.IsConstructor ? T.unknown(UnknownKind::Derived) : I.value(0);
  for (unsigned Index = 1; Index < I.size(); ++Index) {
    StringRef Field = I.Callee.Parameters[Index].Name;
    if (Field.consume_back("_"))
      Structure = isArrayProxy(I.type(Index).Name)
                      ? setArray(I, Structure, Index, Field)
                      : T.update(Structure, Field, I.value(Index));
    else if (Index == 1 &&
             (IsTwin(I.type(1)) || I.type(1).Name == "vk::Extent2D"))
      Structure = I.value(1);
    else
      return false;
  }
  I.store(I.argument(0), Structure);
  return I.yieldObject(I.argument(0));
}

bool createsHandle(const flow::Signature &Callee) {
  StringRef Name = Callee.Name;
  Name.consume_front("PFN_");
  return hasTrait(Name, Trait::Creates);
}

/// No input makes a creation fail, so a failure is of no interest.
bool modelCreation(Invocation &I) {
  I.yieldUnknown(UnknownKind::Derived);
  for (unsigned Index = 0; Index < I.size(); ++Index)
    // A pointer to a handle, which is a pointer itself and so has no name.
    if (const flow::Type &Ty = I.type(Index);
        Ty.Kind == flow::Type::Pointer && Ty.IsMutable && Ty.Name.empty())
      I.store(I.argument(Index), I.T.object());
  return true;
}

} // namespace backend_tidy::model
