#include "checks/models/Inputs.h"

#include "checks/engine/Fields.h"
#include "checks/ir/FieldKey.h"
#include "checks/models/Models.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace backend_tidy::model {

constexpr int64_t MaxListedElements = 8;
constexpr size_t MaxListedInputs = 4;

static const flow::Parameter &declarationOf(const flow::AnalysisContext &Ctx,
                                            Term Parameter) {
  return Ctx.Code.functions()[flow::Terms::parameterOwner(Parameter)]
      .Interface->Parameters[flow::Terms::parameterIndex(Parameter)];
}

static bool isSizes(flow::Terms &T, Term Place) {
  return T.keyOf(Place) == key::Sizes;
}

/// What stands before the name of a member of \p Object.
static std::string spellObject(flow::AnalysisContext &Ctx, Term Object,
                               const flow::Assignment &Values) {
  if (!Object->is(Op::Contents))
    return spell(Ctx, Object, Values) + ".";
  Term Pointer = (*Object)[0];
  const std::string Name = spell(Ctx, Pointer, Values);
  if (Name == "this")
    return "";
  const bool IsReference = Pointer->is(Op::Parameter) &&
                           declarationOf(Ctx, Pointer).Type.IsReference;
  return Name + (IsReference ? "." : "->");
}

static std::string spellPart(flow::AnalysisContext &Ctx, Term Whole, Term Key,
                             const flow::Assignment &Values) {
  flow::Terms &T = Ctx.T;
  const bool OfSizes = isSizes(T, Whole);
  const std::string Object =
      spellObject(Ctx, OfSizes ? (*Whole)[0] : Whole, Values);
  if (!Key->is(Op::Name)) {
    const std::string Index = itostr(flow::evaluate(Key, Values));
    return OfSizes ? Object + "size(" + Index + ")"
                   : spell(Ctx, Whole, Values) + "[" + Index + "]";
  }
  if (Key == T.Length)
    return Object + (OfSizes ? "dim()" : "size()");
  const StringRef Field = flow::FieldKey::parse(T.text(Key)).Name;
  if (!Field.starts_with("("))
    return Object + Field.str();
  return Object + Field.trim("()").str() + "()";
}

std::string spell(flow::AnalysisContext &Ctx, Term Place,
                  const flow::Assignment &Values) {
  Term Root = flow::rootOf(Place);
  if (!Root->is(Op::Parameter) && !Root->is(Op::Unknown))
    return "";
  Term Whole = (*Place)[0];
  switch (Place->Kind) {
  case Op::Parameter:
    if (const std::string &Name = declarationOf(Ctx, Place).Name; !Name.empty())
      return Name;
    return "argument " + utostr(flow::Terms::parameterIndex(Place) + 1);
  case Op::Unknown:
    if (const StringRef Function = Ctx.T.appliedFunction(Place);
        !Function.empty() && !Function.starts_with("("))
      return Function.str() + (Whole ? "(...)" : "()");
    return "(a call's result)";
  case Op::Product:
    return isSizes(Ctx.T, Whole)
               ? spellObject(Ctx, (*Whole)[0], Values) + "numel()"
               : "the product of " + spell(Ctx, Whole, Values);
  case Op::Select:
    return spellPart(Ctx, Whole, (*Place)[1], Values);
  case Op::Offset:
    return spell(Ctx, Whole, Values) + "[" +
           itostr(flow::evaluate((*Place)[1], Values)) + "]";
  default:
    return spell(Ctx, Whole, Values);
  }
}

/// Where no condition speaks of the elements, the first one makes the product.
static std::string listWithProduct(flow::Terms &T, Term Product,
                                   const flow::Assignment &Values) {
  Term List = (*Product)[0];
  SmallVector<std::string> Elements;
  for (int64_t At = 0;
       At <
       std::min(Values.valueOr(T.select(List, T.Length), 1), MaxListedElements);
       ++At)
    Elements.push_back(
        itostr(Values.valueOr(T.select(List, T.constant(At)),
                              At == 0 ? Values.valueOr(Product, 1) : 1)));
  return "{" + join(Elements, ", ") + "}";
}

/// The whole list that \p Cause is an element of, or an empty string.
static std::string describeList(flow::AnalysisContext &Ctx, Term Cause,
                                const flow::Assignment &Values) {
  flow::Terms &T = Ctx.T;
  if (Cause->is(Op::Product) && !isSizes(T, (*Cause)[0]))
    return spell(Ctx, (*Cause)[0], Values) + " = " +
           listWithProduct(T, Cause, Values);
  if (!Cause->is(Op::Select) || (*Cause)[1]->is(Op::Name))
    return "";
  Term List = (*Cause)[0];
  const int64_t Length = Values.valueOr(T.select(List, T.Length), -1);
  const int64_t Index = flow::evaluate((*Cause)[1], Values);
  if (Length <= Index || Length > MaxListedElements)
    return "";
  SmallVector<std::string> Elements;
  for (int64_t At = 0; At < Length; ++At)
    Elements.push_back(itostr(Values.valueOr(
        At == Index ? Cause : T.select(List, T.constant(At)), 1)));
  return spell(Ctx, List, Values) + " = {" + join(Elements, ", ") + "}";
}

std::string describeInput(flow::AnalysisContext &Ctx,
                          const flow::Function &Start, ArrayRef<Term> Causes,
                          const flow::Assignment &Values) {
  std::vector<std::string> Parts;
  const auto Add = [&](std::string Part) {
    const auto NamesTheSame = [&](StringRef Other) {
      return Other.split(" = ").first == StringRef(Part).split(" = ").first;
    };
    if (Parts.size() < MaxListedInputs && none_of(Parts, NamesTheSame))
      Parts.push_back(std::move(Part));
  };
  for (Term Cause : Causes)
    if (std::string List = describeList(Ctx, Cause, Values); !List.empty())
      Add(std::move(List));
    else if (const std::string Name = spell(Ctx, Cause, Values); !Name.empty())
      Add(Name + " = " + itostr(Values.valueOr(Cause, 1)));
  for (const auto [Index, Declared] : enumerate(Start.Interface->Parameters)) {
    Term Parameter = Ctx.T.parameter(Start.Index, Index);
    const auto Chosen = Values.find(Parameter);
    if (Chosen == Values.end() || Declared.Type.Kind != flow::Type::Integer)
      continue;
    const int64_t Value = flow::wrap(Chosen->second, Declared.Type.Width);
    // 1 is what the solver leaves in a number that does not matter.
    if (Value == 1 && Declared.Type.Width != flow::BoolType)
      continue;
    Add(spell(Ctx, Parameter, Values) + " = " +
        (Declared.Type.Width == flow::BoolType ? toStringRef(Value != 0).str()
                                               : itostr(Value)));
  }
  return join(Parts, ", ");
}

} // namespace backend_tidy::model
