// Simplification, evaluation and Z3 must agree on what a term means.
#include "checks/symbolic/BitVectorSolver.h"
#include "checks/symbolic/Outline.h"

#include <gtest/gtest.h>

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

INSTANTIATE_TEST_SUITE_P(Seed, RandomTerms, testing::Range(0U, 8U));

} // namespace
} // namespace backend_tidy::flow
