// Models of Vulkan-Hpp's handles and structures. The latter's generated
// constructors and setters name each parameter after its field, with an
// underscore added.
#include "checks/models/Models.h"
#include "checks/models/Traits.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::model {

bool isVulkanResource(const flow::Type &Ty) {
  return Ty.Kind == flow::Type::Record && hasTrait(Ty.Name, Trait::HppResource);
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

bool modelVulkanStructure(Invocation &I) {
  flow::Terms &T = I.T;
  const StringRef Name = I.Callee.baseName();
  if (!I.Callee.HasObject)
    return false;
  const auto IsTwin = [&](const flow::Type &Ty) {
    return Ty.Name ==
           "Vk" + StringRef(I.Callee.Class).rsplit("::").second.str();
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
    // A proxy sets a pointer and a count, whose names it does not give.
    if (!I.Callee.IsConstructor &&
        StringRef(I.type(Index).Name).starts_with("vk::ArrayProxy"))
      return false;
    if (Field.consume_back("_"))
      Structure = T.update(Structure, Field, I.value(Index));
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
