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
/// An object that is a deeper nest of choices is widened when it is read.
inline constexpr unsigned MaxSelectedDepth = 24;

// Symbolic execution.

/// One function, with the calls that run in place.
inline constexpr unsigned FunctionSteps = 900'000;
/// Likewise for its summary, past which a call of it is opaque.
inline constexpr unsigned SummarySteps = 400'000;
/// Past this, it runs only accessors in place, and a loop has one exact round.
/// It is less for a function that is executed for its summary.
inline constexpr unsigned ExactSteps = 100'000;
inline constexpr unsigned ExactCalleeSteps = 20'000;
/// A function that costs no more runs in place at each call, which is exact.
/// Any other is applied as a summary.
inline constexpr unsigned InPlaceSteps = 4'000;
/// A call that runs in place is given up past this, for the summary.
inline constexpr unsigned CallSteps = 16'000;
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
/// With more, a literal that it hands to one of them is no evidence.
inline constexpr unsigned MaxLikelyTargets = 8;
/// A callee of this weight needs no summary to show that it is cheap.
inline constexpr unsigned AccessorWeight = 64;
/// A branch is compared with this many of the conditions before it.
inline constexpr unsigned RememberedConditions = 24;

// Widening.

/// The terms of one value, of one condition and of all in a summary, past which
/// they are widened.
inline constexpr size_t MaxValueTerms = 256;
inline constexpr size_t MaxConditionTerms = 512;
inline constexpr size_t MaxSummaryTerms = 768;
/// Likewise, for a value that a path brings to its sink.
inline constexpr size_t MaxObservedTerms = 1'024;
/// The widening of all that a function leaves, or of one path.
inline constexpr unsigned WideningSteps = 8'000;
/// A path whose condition is weakened more often gives a literal no weight.
inline constexpr unsigned MaxWeakenings = 2;
/// A test or a place of more terms is not kept in a widened term.
inline constexpr size_t MaxAtomTerms = 48;
/// The arms of one sort that a widened choice keeps apart.
inline constexpr size_t MaxKeptArms = 4;
/// The inputs that a widened term is known to come from.
inline constexpr size_t MaxTrackedInputs = 12;
/// The inputs that a summary knows to be handed to unseen code.
inline constexpr size_t MaxEscapes = 64;

// The search.

/// The paths to one sink, in one component of the call graph.
inline constexpr unsigned QuerySteps = 400'000;
/// Paths to one sink, from one function.
inline constexpr unsigned MaxPaths = 32;
/// Past this many, one whose values have no new cause is merged.
inline constexpr unsigned MaxAlikePaths = 6;
/// Past this many merged paths, a further one keeps only an operand.
inline constexpr unsigned MaxExactCauses = 8;
/// The overrides of one method whose paths go to its callers unmerged.
inline constexpr unsigned MaxExactOverrides = 4;
/// Merged paths to one sink, from one function.
inline constexpr unsigned MaxMergedPaths = 128;
/// Callers are asked what lies behind this many pointers from an input. For a
/// field that a class keeps it is fewer, as its writers are asked instead.
inline constexpr unsigned MaxPointers = 3;
inline constexpr unsigned MaxPointersToField = 2;
/// Nor are they asked about a place of more terms, with its indices.
inline constexpr unsigned MaxPlaceTerms = 96;
/// Nor about a kept field that the fields of more classes lead to, its own
/// included.
inline constexpr unsigned MaxOwners = 3;
/// Fields that one path may pass through with no call joining its parts.
inline constexpr unsigned MaxFieldsPerPath = 12;
/// Once a sink has more origins, only the first reader of its first fields is
/// followed. To join each reader with each writer, any edit would redo them
/// all.
inline constexpr size_t EnoughOrigins = 8;
/// Once the paths to a sink have cost this in all, no further field is
/// followed.
inline constexpr uint64_t SinkSteps = 6'000'000;
/// Cheaper queries that come to nothing are left out of that sum.
inline constexpr uint64_t NotableSteps = 10'000;
/// The different things that are asked of fields, for one sink.
inline constexpr unsigned MaxLeads = 128;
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
/// How often intervals are passed up and down the terms of a question.
inline constexpr unsigned IntervalRounds = 4;
/// Terms in a question for Z3. On more, it takes seconds and seldom answers.
inline constexpr size_t MaxSolvedTerms = 1500;
/// Likewise, the products and quotients of two unknowns in it.
inline constexpr size_t MaxSolvedProducts = 24;
/// A larger question is first tried in outline, cut off at this depth.
inline constexpr size_t MaxShortTerms = 400;
inline constexpr unsigned OutlineDepth = 5;
/// A question that is still undecided is split into cases, on a number with up
/// to this many tests. No further case is begun past this many steps.
inline constexpr size_t MaxSplitTests = 12;
inline constexpr unsigned SplitSteps = 60'000;
/// One question, in Z3's own units, and those units in the time of one step.
inline constexpr unsigned SolverUnits = 500'000;
inline constexpr unsigned UnitsPerStep = 8;
/// A small question: its terms, and its limit in Z3's units.
inline constexpr size_t MaxSmallTerms = 64;
inline constexpr unsigned SmallSolverUnits = 50'000;
/// What a question that Z3 answers costs, for each of its terms.
inline constexpr unsigned StepsPerSolvedTerm = 16;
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
/// The fields and pointers that may lead from a value to one that is tracked.
inline constexpr unsigned MaxRouteSteps = 12;
/// The functions in a row that may return a tracked value.
inline constexpr unsigned MaxReturns = 3;
/// The largest input that is tried against a device's limit: a whole count of
/// elements, and one axis of a shape.
inline constexpr int64_t MaxCount = INT32_MAX;
inline constexpr int64_t MaxAxis = int64_t{1} << 24;
/// Steps that an argument of an override is followed through.
inline constexpr unsigned MaxOverrideDepth = 8;

/// The most that any device has in a workgroup.
inline constexpr unsigned MaxInvocations = 1024;
/// Instructions of a shader with its calls inlined, and numbers in one type.
inline constexpr size_t MaxKernelSize = 1'000'000;
inline constexpr unsigned MaxKernelCallDepth = 64;
/// For one run of a workgroup. An instruction whose values differ between
/// invocations takes one more step for each so many.
inline constexpr uint64_t MaxKernelSteps = 8'000'000;
inline constexpr unsigned InvocationsInAStep = 4;
/// Of a loop whose end a parameter or a buffer decides.
inline constexpr unsigned MaxKernelRounds = 3;
/// Tests of the global ID and uses of buffers that one run notes.
inline constexpr size_t MaxKernelEvents = 4096;

} // namespace backend_tidy::budget
