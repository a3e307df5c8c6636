// Models of library functions on numbers, and of the checks that compare them.
#include "checks/models/Models.h"
#include "checks/models/Traits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace backend_tidy::model {

static Term applyOperator(flow::Terms &T, StringRef Symbol, Term Left,
                          Term Right, bool IsSigned) {
  const Op Less = IsSigned ? Op::SLess : Op::ULess;
  if (Symbol == "!=")
    return T.negate(T.equal(Left, Right));
  if (Symbol == ">" || Symbol == "<=")
    std::swap(Left, Right);
  if (Symbol == "<=" || Symbol == ">=")
    return T.negate(T.binary(Less, Left, Right));
  const auto Kind = StringSwitch<std::optional<Op>>(Symbol)
                        .Case("==", Op::Equal)
                        .Case("<", Less)
                        .Case(">", Less)
                        .Case("+", Op::Add)
                        .Case("-", Op::Sub)
                        .Case("*", Op::Mul)
                        .Default(std::nullopt);
  return Kind ? T.binary(*Kind, Left, Right) : nullptr;
}

Term applyOperator(const Invocation &I, Term Left, Term Right, bool IsSigned) {
  StringRef Symbol = I.Callee.baseName();
  return Symbol.consume_front("operator")
             ? applyOperator(I.T, Symbol, Left, Right, IsSigned)
             : nullptr;
}

static bool isNumber(const flow::Type &Ty) { return Ty.Width.Bits != 0; }

static bool modelExtremum(Invocation &I, StringRef Name) {
  flow::Terms &T = I.T;
  const flow::IntegerType Width = I.Callee.Result.Width;
  const auto Pick = [&](Term Left, Term Right, bool Greater) {
    Left = T.convert(Left, Width);
    Right = T.convert(Right, Width);
    Term IsLess = T.binary(Width.Signed ? Op::SLess : Op::ULess, Left, Right);
    return Greater ? T.choice(IsLess, Right, Left)
                   : T.choice(IsLess, Left, Right);
  };
  if (Name == "clamp" && I.size() == 3)
    return I.yield(Pick(Pick(I.value(0), I.value(1), true), I.value(2), false));
  if (Name != "max" && Name != "min")
    return false;
  if (I.size() == 2 && isNumber(I.type(0)))
    return I.yield(Pick(I.value(0), I.value(1), Name == "max"));
  Term Count = T.length(I.value(0));
  if (I.size() != 1 || !Count->isConstant())
    return false;
  Term Best = T.select(I.value(0), T.False);
  for (int64_t At = 1; At < Count->Value; ++At)
    Best = Pick(Best, T.select(I.value(0), T.constant(At)), Name == "max");
  return I.yield(Best);
}

static bool modelRounding(Invocation &I, StringRef Name) {
  flow::Terms &T = I.T;
  constexpr int64_t One = int64_t{1} << flow::FractionBits;
  std::optional<int64_t> Bias;
  if (hasTrait(Name, Trait::RoundsUp))
    Bias = One - 1;
  else if (hasTrait(Name, Trait::RoundsToNearest))
    Bias = One / 2;
  else if (hasTrait(Name, Trait::RoundsDown))
    Bias = 0;
  if (!Bias || I.Callee.Result.Kind != flow::Type::Real)
    return false;
  if (I.type(0).Kind == flow::Type::Integer)
    return I.yield(T.binary(Op::Mul, I.value(0), T.constant(One)));
  return I.yield(T.binary(Op::BitAnd,
                          T.binary(Op::Add, I.value(0), T.constant(*Bias)),
                          T.constant(-One)));
}

/// A symbolic integer is its value.
static bool modelSymbolicInteger(Invocation &I, StringRef Name) {
  const auto IsSymbolic = [&](unsigned Index) {
    return I.type(Index).Name == "c10::SymInt";
  };
  if (!IsSymbolic(0) && !IsSymbolic(1))
    return false;
  const auto Number = [&](unsigned Index) {
    return I.T.convert(I.value(Index), flow::Int64Type);
  };
  if (I.Callee.IsConstructor)
    return I.size() == 2 && I.type(1).Kind == flow::Type::Integer &&
           I.yield(Number(1));
  if (hasTrait(Name, Trait::GivesInteger))
    return I.yield(Number(0));
  if (Name == "maybe_as_int")
    return I.yield(optionalOf(I.T, Number(0)));
  Term Left = Number(0);
  Term Result =
      I.size() == 2 ? applyOperator(I, Left, Number(1), true) : nullptr;
  return Result ? I.yield(Result) : I.yieldUnknown(UnknownKind::Opaque);
}

/// The result of `<=>` is -1, 0 or 1, and is only compared with 0 or another.
static bool modelOrdering(Invocation &I) {
  const auto IsOrdering = [&](unsigned Index) {
    const StringRef Name = I.type(Index).Name;
    return Name.starts_with("std::") && Name.ends_with("_ordering");
  };
  if (!IsOrdering(0) && !IsOrdering(1))
    return false;
  const auto Sign = [&](unsigned Index) {
    return IsOrdering(Index) ? I.T.convert(I.value(Index), flow::Int64Type)
                             : I.T.False;
  };
  if (I.Callee.HasObject)
    return I.size() == 1 && I.yield(Sign(0)); // To a weaker ordering.
  Term Left = Sign(0);
  Term Result = applyOperator(I, Left, Sign(1), true);
  return Result && I.yield(Result);
}

static bool modelMemory(Invocation &I, StringRef Name) {
  Term Object = I.argument(0);
  if (Name == "memset" && I.size() == 3 && I.value(1)->isFalse() &&
      (!Object->is(Op::Member) || (*Object)[1]->is(Op::Name))) {
    I.store(Object, I.T.False);
    return I.yield(Object);
  }
  if (I.size() != 2 ||
      (I.Callee.Name != "std::swap" && I.Callee.Name != "std::exchange"))
    return false;
  Term Old = I.value(0);
  I.store(Object, I.value(1));
  if (Name == "swap")
    I.store(I.argument(1), Old);
  return I.yield(Old);
}

bool modelArithmetic(Invocation &I) {
  flow::Terms &T = I.T;
  const StringRef Name = I.Callee.baseName();
  if (modelSymbolicInteger(I, Name) || modelOrdering(I))
    return true;
  if (I.Callee.HasObject)
    return false;
  if (!isNumber(I.Callee.Result) || Name == "exchange")
    return modelMemory(I, Name);
  if (StringRef Test = I.Callee.Name;
      Test.consume_front("std::cmp_") && I.size() == 2) {
    const auto Symbol = StringSwitch<StringRef>(Test)
                            .Case("equal", "==")
                            .Case("not_equal", "!=")
                            .Case("less", "<")
                            .Case("less_equal", "<=")
                            .Case("greater", ">")
                            .Default(">=");
    return I.yield(applyOperator(T, Symbol, I.value(0), I.value(1), true));
  }
  // Sizes are too small to overflow.
  if (hasTrait(Name, Trait::DetectsOverflow)) {
    I.store(I.argument(2), T.binary(Name.contains("mul") ? Op::Mul : Op::Add,
                                    I.value(0), I.value(1)));
    return I.yield(T.False);
  }
  if (hasTrait(Name, Trait::TransfersItems) && I.size() == 4) {
    Term HasBytes = T.both(T.truth(I.value(1)), T.truth(I.value(2)));
    I.yieldUnknown(UnknownKind::Derived); // For what it writes.
    return I.yield(
        T.choice(HasBytes, T.unknown(UnknownKind::Derived), T.False));
  }
  if (hasTrait(Name, Trait::Absolute))
    return I.yield(T.choice(T.less(I.value(0), T.False),
                            T.binary(Op::Sub, T.False, I.value(0)),
                            I.value(0)));
  if ((Name == "ceil_div" || Name == "round_up") && I.size() == 2) {
    Term Step = I.value(1);
    I.assume(T.truth(Step));
    Term Steps = T.binary(
        Op::SDiv,
        T.binary(Op::Add, I.value(0), T.binary(Op::Sub, Step, T.True)), Step);
    return I.yield(Name == "ceil_div" ? Steps : T.binary(Op::Mul, Steps, Step));
  }
  return modelExtremum(I, Name) || modelRounding(I, Name);
}

/// What `CHECK_GT` and `TORCH_CHECK_GT` expand to, with glog and without.
bool modelLogging(Invocation &I) {
  flow::Terms &T = I.T;
  StringRef Name = I.Callee.Name;
  if (Name == "c10::MessageLogger::MessageLogger") {
    constexpr int64_t Fatal = 3;
    for (unsigned Index = 1; Index < I.size(); ++Index)
      if (I.Callee.Parameters[Index].Name == "severity")
        I.assume(T.negate(T.equal(I.value(Index), Fatal)));
    return true;
  }
  if (!Name.consume_front("google::"))
    return false;
  if (Name == "GetReferenceableValue" || Name == "CheckOpString::CheckOpString")
    return I.yield(I.value(I.size() - 1));
  if (Name == "CheckOpString::operator bool")
    return I.yield(T.truth(I.value(0)));
  if (!Name.consume_front("Check_") || I.size() < 2 || !isNumber(I.type(0)))
    return false;
  const auto Symbol = StringSwitch<StringRef>(Name.take_front(2))
                          .Case("EQ", "==")
                          .Case("NE", "!=")
                          .Case("LT", "<")
                          .Case("LE", "<=")
                          .Case("GT", ">")
                          .Case("GE", ">=")
                          .Default("");
  Term Holds =
      applyOperator(T, Symbol, I.value(0), I.value(1), I.type(0).Width.Signed);
  return Holds && I.yield(T.negate(Holds));
}

} // namespace backend_tidy::model
