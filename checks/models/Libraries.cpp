#include "checks/models/Libraries.h"

#include "checks/models/Models.h"
#include "checks/models/Traits.h"
#include "checks/symbolic/Subterms.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::model {

bool LibraryNames::isModelled(StringRef Name) const {
  for (size_t End = 0; End != StringRef::npos;)
    if (End = Name.find("::", End + 1);
        hasTrait(Name.take_front(End), Trait::Modelled))
      return true;
  return false;
}

bool LibraryNames::isLibrary(StringRef Name) const {
  return hasTrait(Name, Trait::Essential);
}

bool LibraryNames::constructs(StringRef Name) const {
  return hasTrait(Name.rsplit("::").second, Trait::Constructs);
}

bool LibraryNames::exports(StringRef Name) const {
  return hasTrait(Name, Trait::Exports);
}

bool LibraryNames::isSourceField(StringRef Name) const {
  return matchesAny(Configured.Sources, Name);
}

bool LibraryNames::isSink(StringRef Name) const {
  const StringRef Base = Name.substr(Name.rfind(':') + 1);
  return hasTrait(Base, Trait::TensorSink) ||
         hasTrait(Name, Trait::Dispatches) ||
         any_of(Configured.Sinks,
                [&](const SinkSpec &One) {
                  return One.Function.matches(Name) ||
                         One.Function.text().ends_with(("::" + Name).str());
                }) ||
         any_of(Configured.Commands, [&](const Command &One) {
           return is_contained(One.Names, Name);
         });
}

bool LibraryNames::isDeviceGuard(StringRef Name) const {
  return hasWord(Name, Trait::DeviceGuardWord);
}

bool LibraryNames::isDeviceLimit(StringRef Name) const {
  return hasWord(Name, Trait::GroupLimitWord);
}

bool LibraryNames::hasGuards() const { return !Configured.Guards.empty(); }

bool LibraryNames::isGuardMacro(StringRef Name) const {
  return matchesAny(Configured.Guards, Name);
}

static SmallVector<Term> valuesOf(const Invocation &I) {
  SmallVector<Term> Values;
  for (unsigned Index = 0; Index < I.size(); ++Index)
    Values.push_back(I.value(Index));
  return Values;
}

constexpr StringLiteral Emptiness = "(empty)";

/// Whether the object that a source or an emptiness test is given is empty.
static Term isEmpty(const Invocation &I) {
  return I.T.truth(I.T.apply(Emptiness, UnknownKind::Derived, I.value(0)));
}

Term emptinessSpreads(flow::Terms &T, Term Condition) {
  MapVector<Term, Term> IsEmpty;
  for (Term Variable : flow::variablesIn(Condition))
    if (Variable->is(Op::Unknown) && T.appliedFunction(Variable) == Emptiness)
      IsEmpty[(*(*Variable)[0])[0]] = T.truth(Variable);
  Term Spreads = T.True;
  for (const auto &[Operand, Holds] : IsEmpty)
    for (Term Owner = Operand; (Owner = flow::parentOf(Owner));)
      if (Term Tested = IsEmpty.lookup(Owner))
        Spreads = T.both(Spreads, T.implies(Holds, Tested));
  return Spreads;
}

Term withEmptinessTied(flow::Terms &T, Term Value) {
  DenseMap<Term, Term> Ties;
  for (Term Variable : flow::variablesIn(Value))
    if (Variable->is(Op::Unknown) && Variable->Why == UnknownKind::Foreign &&
        (*Variable)[0])
      Ties[T.equal(T.truth(T.apply(Emptiness, UnknownKind::Derived,
                                   (*(*Variable)[0])[0])),
                   T.equal(T.source(Variable), T.False))] = T.True;
  return Ties.empty() ? Value : T.replace(Value, std::move(Ties));
}

static bool modelSource(Invocation &I, bool HasTests) {
  flow::Terms &T = I.T;
  Term Size =
      T.source(T.apply(I.Callee.Name, UnknownKind::Foreign, valuesOf(I)));
  if (HasTests && I.size() == 1)
    I.assume(T.equal(isEmpty(I), T.equal(Size, T.False)));
  return I.yield(Size);
}

/// A guard passes when its first argument is true, not zero or not empty. One
/// that returns a bool says so; any other returns only then.
static bool modelGuard(Invocation &I) {
  flow::Terms &T = I.T;
  const unsigned Index = I.Callee.HasObject && I.size() > 1 ? 1 : 0;
  if (Index >= I.size())
    return false;
  Term Checked = I.value(Index);
  Term Passes = T.truth(Checked);
  if (isTensor(I.type(Index))) {
    if (I.type(Index).Kind == flow::Type::Pointer)
      Checked = I.load(Checked);
    Passes = T.both(T.truth(numelOf(T, Checked)), hasStorage(T, Checked));
  } else if (isContainer(I.type(Index))) {
    Passes = T.truth(T.length(listIn(I, Index)));
  }
  if (I.Callee.Result.Width == flow::BoolType)
    return I.yield(Passes);
  I.assume(Passes);
  return I.yield(I.Callee.Result.Name == I.type(Index).Name
                     ? Checked
                     : T.unknown(UnknownKind::Derived));
}

/// Whether a function whose body is out of sight is named like a throwing
/// check, or like what a failed check calls.
static bool isNamedLikeGuard(const flow::Signature &Callee) {
  const StringRef Name = Callee.baseName();
  return hasTrait(Name, Trait::Stops) ||
         (Callee.Result.Kind == flow::Type::Void && !Callee.IsConstructor &&
          !Name.starts_with("~") && hasWord(Name, Trait::GuardWord));
}

/// Empty for a name that has none.
static StringRef outermostScope(StringRef Name) {
  return Name.contains("::") ? Name.split("::").first : "";
}

/// Whether \p Callee is a library function whose arguments alone decide what
/// it gives. How an allocation or a stream has fared says nothing of them.
static bool isPure(const flow::Signature &Callee) {
  const StringRef Name = Callee.Name;
  const auto IsStream = [](const flow::Parameter &P) {
    return StringRef(P.Type.Name).ends_with("stream") ||
           P.Type.Name == "std::basic_ios";
  };
  if (Name.starts_with("std::"))
    return !isSmartPointer(Callee.Result) &&
           none_of(Callee.Parameters, IsStream);
  if (Name.starts_with("__builtin_"))
    return Callee.Result.Kind != flow::Type::Pointer;
  if (hasTrait(outermostScope(Name), Trait::TorchNamespace))
    return !Callee.HasObject && Callee.Result.Kind == flow::Type::Integer;
  return !Name.contains("::") && (Callee.Result.Kind == flow::Type::Real ||
                                  hasTrait(Name, Trait::Pure));
}

static bool modelByFirstType(Invocation &I, const Settings &Configured,
                             const TorchFacts &Torch) {
  const flow::Type &First = I.type(0);
  const bool IsOperator = isTensor(I.Callee.Result) && !I.Callee.HasObject;
  if (isTensor(First))
    trackCopies(I);
  if (modelTensorSupport(I))
    return true;
  if (isContainer(First) && !IsOperator && modelContainer(I))
    return true;
  if (isIterator(First) && modelIterator(I))
    return true;
  if (isSmartPointer(First) && modelSmartPointer(I))
    return true;
  if (isOptional(First) && modelOptional(I))
    return true;
  if (isTensor(First) && modelTensor(I))
    return true;
  return modelReverseIterator(I) || modelTie(I) || modelVariant(I) ||
         modelTuple(I) || modelReferenceWrapper(I) || modelFunctionWrapper(I) ||
         modelAlgorithm(I) || modelArithmetic(I) || modelLogging(I) ||
         modelPlacement(I, Configured, Torch) ||
         modelTensorOperator(I, Configured, Torch);
}

/// The result of a factory, given the object that it built.
static bool modelFactory(Invocation &I) {
  Term Built = I.argument(0);
  if (isSmartPointer(I.Callee.Result))
    return I.yield(Built);
  if (isOptional(I.Callee.Result))
    return I.yield(optionalOf(I.T, I.load(Built)));
  return I.yield(I.load(Built));
}

bool Libraries::replacesObject(const flow::Signature &Callee) const {
  return hasTrait(Callee.baseName(), Trait::ReplacesObject);
}

flow::Model Libraries::find(const flow::Signature &Callee, bool HasBody) const {
  if (matchesAny(Configured.Sources, Callee.Name))
    return [this](Invocation &I) {
      return modelSource(I, !Configured.EmptinessTests.empty());
    };
  if (matchesAny(Configured.EmptinessTests, Callee.Name))
    return [](Invocation &I) { return I.size() == 1 && I.yield(isEmpty(I)); };
  if (matchesAny(Configured.Guards, Callee.Name))
    return modelGuard;
  const bool IsLibrary = !Callee.InProject;
  if (HasBody && !(IsLibrary && Callee.Class == "c10::TensorImpl"))
    return nullptr;
  if (IsLibrary && hasTrait(Callee.baseName(), Trait::ChecksNoSize))
    return [](Invocation & /*I*/) { return true; };
  if (!HasBody && isNamedLikeGuard(Callee))
    return [](Invocation &I) {
      return I.yieldUnknown(UnknownKind::Unseen, /*MayStop=*/true);
    };
  if (!IsLibrary)
    return nullptr;
  if (flow::Model Found = gpuModelOf(Callee))
    return Found;
  if (createsHandle(Callee))
    return modelCreation;
  if (isArrayProxy(Callee.Class))
    return modelContainer;
  if (Callee.Class == "vk::StructureChain")
    return modelStructureChain;
  if (StringRef(Callee.Name).starts_with("vk::") &&
      !Callee.Parameters.empty() &&
      isVulkanResource(Callee.Parameters.front().Type))
    return modelVulkanResource;
  if (StringRef(Callee.Class).starts_with("vk::"))
    return modelVulkanStructure;
  if (StringRef(Callee.Name).contains("::") &&
      !hasTrait(outermostScope(Callee.Name), Trait::HasModels))
    return nullptr;
  return [this](Invocation &I) {
    if (I.Made.Constructed && !I.Callee.HasObject)
      return modelFactory(I);
    return I.size() != 0 &&
           (modelByFirstType(I, Configured, Torch) ||
            (I.Made.Target == flow::NoValue && isPure(I.Callee) &&
             I.yieldUnknown(UnknownKind::Opaque)));
  };
}

} // namespace backend_tidy::model
