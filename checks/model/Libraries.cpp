#include "checks/model/Libraries.h"

#include "checks/flow/Subterms.h"
#include "checks/model/Models.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::model {

/// In PyTorch's own tree these are project code, yet their models must serve,
/// and the dispatcher's wrappers must not count as a kernel's callers.
constexpr auto ModelledPrefixes =
    std::to_array<StringLiteral>({"at::Tensor::",
                                  "at::TensorBase::",
                                  "at::detail::make_tensor",
                                  "c10::ArrayRef::",
                                  "c10::Device::",
                                  "c10::DispatchKeySet::",
                                  "c10::HeaderOnlyArrayRef::",
                                  "c10::IValue::",
                                  "c10::KernelFunction::",
                                  "c10::List::",
                                  "c10::MaybeOwned::",
                                  "c10::OptionalArrayRef::",
                                  "c10::SmallVector",
                                  "c10::SymInt::",
                                  "c10::TensorImpl::",
                                  "c10::TensorOptions::",
                                  "c10::asIntArrayRef",
                                  "c10::detail::",
                                  "c10::guts::",
                                  "c10::impl::call_functor",
                                  "c10::impl::detail::",
                                  "c10::impl::make_boxed",
                                  "c10::impl::wrap_kernel",
                                  "c10::integer_range::",
                                  "c10::intrusive_ptr::",
                                  "c10::irange",
                                  "c10::make_intrusive",
                                  "c10::multiply_integers",
                                  "c10::operator",
                                  "c10::optional::",
                                  "c10::str::",
                                  "ska::",
                                  "ska_ordered::",
                                  "torch::CppFunction::",
                                  "torch::Library::",
                                  "torch::class_::",
                                  "torch::detail::"});

static bool startsWithAny(StringRef Name, ArrayRef<StringLiteral> Prefixes) {
  return any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); });
}

bool LibraryNames::isModelled(StringRef Name) const {
  return startsWithAny((Name + "::").str(), ModelledPrefixes);
}

bool LibraryNames::isLibrary(StringRef Name) const {
  return is_contained({"VkDevice", "at", "at::Tensor", "c10", "c10::TensorImpl",
                       "std", "std::vector", "vk"},
                      Name);
}

bool LibraryNames::constructs(StringRef Name) const {
  const StringRef Base = Name.rsplit("::").second;
  return Base.starts_with("emplace") ||
         is_contained({"make_shared", "make_unique", "make_optional",
                       "make_intrusive", "make_tensor", "make_tensor_base"},
                      Base);
}

bool LibraryNames::isSourceField(StringRef Name) const {
  return matchesAny(Configured.Sources, Name);
}

bool LibraryNames::isSink(StringRef Name) const {
  const StringRef Base = Name.substr(Name.rfind(':') + 1);
  return Base.ends_with("data_ptr") || Base == "storage" ||
         Base == "is_alias_of" || Base == "as_strided" ||
         any_of(Configured.Sinks,
                [&](const Sink &One) {
                  return One.Function.matches(Name) ||
                         One.Function.text().ends_with(("::" + Name).str());
                }) ||
         any_of(Configured.Commands, [&](const Command &One) {
           return is_contained(One.Names, Name);
         });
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
  return I.T.truth(I.T.apply(Emptiness, Ignorance::Derived, I.value(0)));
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

static bool modelSource(Invocation &I, bool HasTests) {
  flow::Terms &T = I.T;
  Term Size = T.source(T.apply(I.Callee.Name, Ignorance::Foreign, valuesOf(I)));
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
                     : T.unknown(Ignorance::Derived));
}

/// Whether a function whose body is out of sight is named like a throwing
/// check, or like what a failed check calls.
static bool isNamedLikeGuard(const flow::Signature &Callee) {
  constexpr std::array Words{"abort",     "assert",   "check",  "debugbreak",
                             "debugtrap", "enforce",  "ensure", "expect",
                             "fail",      "fatal",    "panic",  "require",
                             "throw",     "validate", "verify"};
  const StringRef Name = Callee.baseName();
  return Name == "die" || Name == "raise" ||
         (Callee.Result.Kind == flow::Type::Void && !Callee.IsConstructor &&
          !Name.starts_with("~") && any_of(Words, [&](StringRef Word) {
            return Name.contains_insensitive(Word);
          }));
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
  if (Name.starts_with("at::") || Name.starts_with("c10::") ||
      Name.starts_with("torch::"))
    return !Callee.HasObject && Callee.Result.Kind == flow::Type::Integer;
  return !Name.contains("::") &&
         (Callee.Result.Kind == flow::Type::Real ||
          is_contained({"div", "ldiv", "lldiv", "llround", "lrint", "lround",
                        "memcmp", "memcpy", "memmove"},
                       Name));
}

static bool modelByFirstType(Invocation &I, const Settings &Configured,
                             const TorchFacts &Torch) {
  const flow::Type &First = I.type(0);
  const bool IsOperator = isTensor(I.Callee.Result) && !I.Callee.HasObject;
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
  return modelReverseIterator(I) || modelTie(I) || modelTuple(I) ||
         modelReferenceWrapper(I) || modelFunctionWrapper(I) ||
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
    return I.yield(I.T.update(I.T.update(I.T.False, key::Engaged, I.T.True),
                              key::Value, I.load(Built)));
  return I.yield(I.load(Built));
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
  if (!HasBody && isNamedLikeGuard(Callee))
    return [](Invocation &I) {
      return I.yieldUnknown(Ignorance::Unseen, /*MayStop=*/true);
    };
  if (!IsLibrary)
    return nullptr;
  if (Callee.Class == "vk::ArrayProxy")
    return modelContainer;
  if (StringRef(Callee.Name).starts_with("vk::") &&
      !Callee.Parameters.empty() &&
      isVulkanResource(Callee.Parameters.front().Type))
    return modelVulkanResource;
  if (StringRef(Callee.Class).starts_with("vk::"))
    return modelVulkanStructure;
  constexpr std::array<StringLiteral, 6> Namespaces{
      "std::", "__gnu_cxx::", "c10::", "at::", "torch::", "google::"};
  if (StringRef(Callee.Name).contains("::") &&
      !startsWithAny(Callee.Name, Namespaces))
    return nullptr;
  return [this](Invocation &I) {
    if (I.Made.Constructed && !I.Callee.HasObject)
      return modelFactory(I);
    return I.size() != 0 &&
           (modelByFirstType(I, Configured, Torch) ||
            (I.Made.Target == flow::NoValue && isPure(I.Callee) &&
             I.yieldUnknown(Ignorance::Opaque)));
  };
}

} // namespace backend_tidy::model
