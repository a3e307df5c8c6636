// How much work the analysis may do, and how far it follows each kind of code.
// All work is counted in steps, never in time, so that results repeat.
// docs/limits.md says what users see past each limit.
#pragma once

#include <cstddef>
#include <cstdint>

namespace backend_tidy::budget {

// Lowering.

/// A longer table of numbers, such as a shader, is of no interest.
inline constexpr size_t MaxListedNumbers = 64;

// Terms.

/// The elements that are followed of a list whose length is unknown.
inline constexpr int64_t MaxListElements = 5;
/// The product of a list of known length is written out up to this length.
inline constexpr int64_t MaxWrittenProduct = 16;
/// Comparisons move into a choice with this many arms, hoping to decide them.
inline constexpr unsigned MaxComparedArms = 8;

// Symbolic execution.

/// One function, with what it calls.
inline constexpr unsigned FunctionSteps = 600'000;
/// One call in it, with what that calls.
inline constexpr unsigned CallSteps = 30'000;
/// One loop, before its effect is forgotten.
inline constexpr unsigned LoopSteps = 4'000;
/// The rounds of a loop that are followed exactly.
inline constexpr unsigned ExactRounds = 5;
/// Likewise, while every path stays in the loop.
inline constexpr unsigned MaxForcedRounds = 64;
/// Past this many parts of one object, a loop forgets the rest of it whole.
inline constexpr size_t MaxComparedParts = 4000;
/// The calls of itself that a function may be nested in.
inline constexpr int64_t MaxRecursionDepth = 5;
/// An indirect call with more possible targets has an unknown effect.
inline constexpr unsigned MaxEnteredTargets = 4;
/// A callee of this weight is entered whatever is left: losing an accessor
/// costs more than it saves.
inline constexpr unsigned AccessorWeight = 64;
/// A branch is compared with this many of the conditions before it.
inline constexpr unsigned RememberedConditions = 24;

// The search.

/// The queries for all sinks, in one component of the call graph.
inline constexpr unsigned ComponentSteps = 3'000'000;
/// What a query gets once that is spent.
inline constexpr unsigned MinQuerySteps = 100'000;
/// All queries through fields, for one sink.
inline constexpr unsigned FieldSteps = 4'000'000;
/// Those for further origins of a sink that has one. Such a search reads every
/// caller of the field's writers, so nearly any edit has it made again.
inline constexpr unsigned FurtherOriginSteps = 100'000;
/// Paths to one sink, from one function.
inline constexpr unsigned MaxPaths = 128;
/// Those of them that differ only in conditions on other values.
inline constexpr unsigned MaxAlikePaths = 6;
/// Merged paths, in one query.
inline constexpr unsigned MaxMergedPaths = 128;
/// Terms in what one path observes at its sink.
inline constexpr unsigned MaxObservedTerms = 4'096;
/// Fields that one path may pass through with no call joining its parts.
inline constexpr unsigned MaxFieldsPerPath = 5;
/// Paths that read one field, in one query.
inline constexpr unsigned MaxFieldReaders = 128;
/// Solutions that are tried, as each shows further code that may be a guard.
inline constexpr unsigned MaxGuardAttempts = 4;
/// The dead ends that `explain` gives a reason for, in one query.
inline constexpr size_t MaxDeadEnds = 16;

// The solver.

/// Sizes that it chooses stay at or below this. Left free, it would find zeros
/// by overflow that no real input reaches.
inline constexpr int64_t MaxExtent = 4096;
/// How often the sizes of one solution may pass 7 or 31, in all.
inline constexpr int64_t MaxMagnitudes = 3;
/// An unknown shift stays at or below this.
inline constexpr int64_t MaxShift = 16;
/// Z3 tries an unknown factor up to this, unless a condition asks for more.
inline constexpr int64_t MaxSolvedFactor = 31;
/// Elements with computed indices that are compared with the others.
inline constexpr size_t MaxIndexedVariables = 16;
/// Terms in a question for Z3. On more, it takes seconds and seldom answers.
inline constexpr size_t MaxSolvedTerms = 2500;
/// A larger question is first tried in outline, cut off at this depth.
inline constexpr size_t MaxShortTerms = 400;
inline constexpr unsigned OutlineDepth = 5;
/// One question, in Z3's own units, and those units in the time of one step.
inline constexpr unsigned SolverUnits = 500'000;
inline constexpr unsigned UnitsPerStep = 8;
/// A small question: its terms, its limit in Z3's units, and what it costs.
inline constexpr size_t MaxSmallTerms = 64;
inline constexpr unsigned SmallSolverUnits = 50'000;
inline constexpr unsigned StepsPerSmallTerm = 8;
/// The local search. Nearly every one that succeeds computes each term fewer
/// times than WorkPerTerm. WorkPerStep terms take the time of one step.
inline constexpr size_t MovesPerTerm = 4;
inline constexpr size_t WorkPerTerm = 256;
inline constexpr size_t MaxWork = 1'500'000;
inline constexpr size_t WorkPerStep = 16;

// Rules.

/// Structures in a pNext chain that are looked at.
inline constexpr unsigned MaxChainLength = 6;
/// Elements of a command's array that are looked at: if its length is unknown,
/// and if it is a constant.
inline constexpr int64_t UsualElements = 4;
inline constexpr int64_t MaxElements = 1024;
/// The tensors that a value may be a choice of.
inline constexpr unsigned MaxTensorArms = 16;
/// Helpers that a memory format is followed through.
inline constexpr unsigned MaxHelperDepth = 3;
/// Steps that an argument of an override is followed through.
inline constexpr unsigned MaxOverrideDepth = 8;

} // namespace backend_tidy::budget
