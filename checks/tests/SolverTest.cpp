// Simplification, evaluation and Z3 must agree on what a term means.
#include "checks/support/Budget.h"
#include "checks/symbolic/BitVectorSolver.h"
#include "checks/symbolic/Cases.h"
#include "checks/symbolic/Outline.h"
#include "checks/symbolic/Ranges.h"
#include "checks/symbolic/Widening.h"

#include <gmock/gmock.h>

#include <random>

namespace backend_tidy::flow {
namespace {

constexpr int64_t Low = -3;
constexpr int64_t High = 4;
constexpr size_t Span = High - Low + 1;

/// A term of two variables, and its value for each pair of theirs.
struct Sample {
  Term Symbolic;
  std::array<int64_t, Span * Span> Values;
};

class RandomTerms : public testing::TestWithParam<unsigned> {
protected:
  static int64_t valueOf(unsigned Variable, size_t Index) {
    return Low +
           static_cast<int64_t>(Variable == 0 ? Index % Span : Index / Span);
  }

  static Sample tabulate(Term Symbolic,
                         llvm::function_ref<int64_t(size_t)> At) {
    Sample Made{Symbolic, {}};
    for (size_t I = 0; I < Made.Values.size(); ++I)
      Made.Values[I] = At(I);
    return Made;
  }

  Sample generate(unsigned Depth) {
    if (Depth == 0) {
      const unsigned Kind = Random() % 3;
      const int64_t Number = static_cast<int64_t>(Random() % 7) - 2;
      if (Kind == 2)
        return tabulate(T.constant(Number), [&](size_t) { return Number; });
      return tabulate(T.parameter(0, Kind),
                      [&](size_t I) { return valueOf(Kind, I); });
    }
    const Sample A = generate(Depth - 1);
    const Sample B = generate(Random() % Depth);
    if (Random() % 6 == 0) {
      const IntegerType To{static_cast<uint8_t>(8 << (Random() % 3)),
                           Random() % 2 == 0};
      return tabulate(T.convert(A.Symbolic, To),
                      [&](size_t I) { return wrap(A.Values[I], To); });
    }
    if (Random() % 6 == 0) {
      const Sample If = generate(1);
      return tabulate(T.choice(T.truth(If.Symbolic), A.Symbolic, B.Symbolic),
                      [&](size_t I) {
                        return If.Values[I] != 0 ? A.Values[I] : B.Values[I];
                      });
    }
    constexpr auto First = static_cast<unsigned>(Op::Add);
    const auto Kind = static_cast<Op>(
        First + (Random() % (static_cast<unsigned>(Op::Not) - First)));
    return tabulate(T.binary(Kind, A.Symbolic, B.Symbolic), [&](size_t I) {
      return fold(Kind, A.Values[I], B.Values[I]);
    });
  }

  Terms T;
  std::mt19937 Random{GetParam()};
};

TEST_P(RandomTerms, MeanTheSameEverywhere) {
  constexpr unsigned Limit = 100'000'000;
  Solver Bounds(T, Limit);
  BitVectorSolver Exact(Limit);
  Term X = T.parameter(0, 0);
  Term Y = T.parameter(0, 1);
  for (unsigned Round = 0; Round < 50; ++Round) {
    const Sample S = generate(3);
    for (size_t I = 0; I < S.Values.size(); ++I)
      ASSERT_EQ(evaluate(S.Symbolic, {{X, valueOf(0, I)}, {Y, valueOf(1, I)}}),
                S.Values[I])
          << Round;
    const int64_t Wanted =
        Round % 2 == 0 ? S.Values[Random() % S.Values.size()] : 5;
    const Answer Found =
        Exact.solve({T.equal(S.Symbolic, Wanted), Bounds.within(X, Low, High),
                     Bounds.within(Y, Low, High)});
    ASSERT_EQ(Found.Holds == Truth::Yes, llvm::is_contained(S.Values, Wanted))
        << Round;
    if (Found.Holds == Truth::Yes) {
      EXPECT_EQ(evaluate(S.Symbolic, Found.Values), Wanted) << Round;
    }
  }
}

TEST_P(RandomTerms, HaveAnOutlineThatHoldsWheneverTheyDo) {
  BitVectorSolver Exact(/*Limit=*/100'000);
  for (unsigned Round = 0; Round < 50; ++Round) {
    const Sample S = generate(3);
    Term Holds = T.equal(S.Symbolic, S.Values[Random() % S.Values.size()]);
    EXPECT_NE(Exact.solve(outlineOf(T, Holds, 1 + (Round % 3))).Holds,
              Truth::No)
        << Round;
  }
}

TEST_P(RandomTerms, AreNotRefutedByIntervalsWhereTheyHold) {
  Solver Bounds(T, /*Limit=*/1);
  for (unsigned Round = 0; Round < 500; ++Round) {
    const size_t At = Random() % (Span * Span);
    llvm::SmallVector<Term> Holding{
        Bounds.within(T.parameter(0, 0), Low, High)};
    for (const Sample &S : {generate(2), generate(3)})
      Holding.push_back(T.equal(S.Symbolic, S.Values[At]));
    EXPECT_FALSE(Ranges::refute(Holding)) << Round;
  }
}

TEST_P(RandomTerms, KeepTheirValuesWhenWidened) {
  BitVectorSolver Exact(/*Limit=*/1'000'000);
  Provenance From;
  Widening Widen(T, From, /*Limit=*/6);
  for (unsigned Round = 0; Round < 50; ++Round) {
    const size_t At = Random() % (Span * Span);
    const Sample S = generate(4);
    const Sample Other = generate(2);
    Term Holds =
        T.either(T.equal(S.Symbolic, S.Values[At]), T.truth(Other.Symbolic));
    Widen.renew();
    EXPECT_NE(Exact
                  .solve({T.equal(T.parameter(0, 0), valueOf(0, At)),
                          T.equal(T.parameter(0, 1), valueOf(1, At)),
                          T.equal(Widen.value(S.Symbolic), S.Values[At]),
                          Widen.slice(Holds, {}, /*Room=*/6)})
                  .Holds,
              Truth::No)
        << Round;
  }
}

TEST_P(RandomTerms, HoldInOneCaseJustWhenTheyHold) {
  unsigned Split = 0;
  for (unsigned Round = 0; Round < 300; ++Round) {
    const Sample S = generate(4);
    const int64_t Wanted = S.Values[Random() % S.Values.size()];
    const auto Cases = casesOf(T, T.equal(S.Symbolic, Wanted));
    Split += !Cases.empty();
    for (size_t I = 0; I < S.Values.size() && !Cases.empty(); ++I) {
      const Assignment At{{T.parameter(0, 0), valueOf(0, I)},
                          {T.parameter(0, 1), valueOf(1, I)}};
      ASSERT_EQ(llvm::count_if(
                    Cases, [&](Term Case) { return evaluate(Case, At) != 0; }),
                S.Values[I] == Wanted)
          << Round;
    }
  }
  EXPECT_GT(Split, 10U);
}

TEST(Solver, SplitsAQuestionThatIsTooLarge) {
  Terms T;
  Solver Solve(T, budget::SolverUnits);
  Term Kind = T.parameter(0, 0);
  // Each arm is an even number, which takes more than intervals to see.
  Term Bytes = T.False;
  for (unsigned Arm = 1; Arm <= 10; ++Arm) {
    Term Sum = T.False;
    for (unsigned Index = 0; Index < 4; ++Index)
      Sum = T.binary(Op::Add, Sum,
                     T.binary(Op::Mul, T.parameter(Arm, Index),
                              T.parameter(Arm, Index + 4)));
    Bytes = T.choice(T.equal(Kind, Arm), T.binary(Op::Shl, Sum, T.True), Bytes);
  }
  EXPECT_EQ(Solve.solve(T.equal(Bytes, 1)).Holds, Truth::No);
}

TEST(Solver, FindsAProductThatNeedsLargeFactors) {
  Terms T;
  Solver Solve(T, /*Limit=*/10'000'000);
  Term X = T.parameter(0, 0);
  Term Y = T.parameter(0, 1);
  Term Bounded = T.both(Solve.within(X, 2, 4096), Solve.within(Y, 2, 4096));
  const auto Reaches = [&](int64_t Product) {
    return Solve
        .solve(T.both(Bounded, T.equal(T.binary(Op::Mul, X, Y), Product)))
        .Holds;
  };
  EXPECT_EQ(Reaches(int64_t{251} * 257), Truth::Yes);
  EXPECT_EQ(Reaches(65'537), Truth::No);
}

TEST(Solver, AsksZ3OnceForTheSameArithmetic) {
  const auto Solve = [](unsigned Function, int64_t Product) {
    Terms T;
    Solver Fresh(T, /*Limit=*/9'000'000);
    Term X = T.parameter(Function, 0);
    Term Y = T.parameter(Function, 1);
    const Answer Found =
        Fresh.solve(T.all({Fresh.within(X, 2, 4096), Fresh.within(Y, 2, 4096),
                           T.equal(T.binary(Op::Mul, X, Y), Product)}));
    return std::pair(Found.Values.lookup(X) * Found.Values.lookup(Y),
                     Fresh.Z3Calls);
  };
  constexpr int64_t First = int64_t{1009} * 1013;
  constexpr int64_t Second = int64_t{1009} * 1019;
  using testing::Gt;
  using testing::Pair;
  EXPECT_THAT(Solve(0, First), Pair(First, Gt(0U)));
  EXPECT_THAT(Solve(1, First), Pair(First, 0U));
  EXPECT_THAT(Solve(1, Second), Pair(Second, Gt(0U)));
}

TEST(Solver, DividesByAChoiceOfConstantsAsTheMachineDoes) {
  Terms T;
  Term X = T.parameter(0, 0);
  Term Flag = T.truth(T.parameter(0, 1));
  Term Divisor = T.choice(Flag, T.constant(4), T.constant(-3));
  BitVectorSolver Exact(budget::SolverUnits);
  for (const Op Kind : {Op::Mul, Op::SDiv, Op::SRem, Op::UDiv, Op::URem})
    for (const int64_t Value : {-9, -4, 0, 7})
      for (const bool IsSet : {false, true})
        EXPECT_EQ(Exact
                      .solve({T.equal(X, Value), IsSet ? Flag : T.negate(Flag),
                              T.equal(T.binary(Kind, X, Divisor),
                                      fold(Kind, Value, IsSet ? 4 : -3))})
                      .Holds,
                  Truth::Yes)
            << static_cast<int>(Kind) << ", " << Value << ", " << IsSet;
}

INSTANTIATE_TEST_SUITE_P(Seed, RandomTerms, testing::Range(0U, 8U));

} // namespace
} // namespace backend_tidy::flow
