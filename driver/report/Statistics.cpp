#include "driver/report/Statistics.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace backend_tidy {
namespace {

struct CostSum {
  std::chrono::duration<double> Time = {};
  uint64_t Queries = 0, ExecutedSteps = 0, SearchSteps = 0, SolverCalls = 0,
           Z3Calls = 0;

  void add(const QueryCost &One) {
    Time += One.Time;
    ++Queries;
    ExecutedSteps += One.ExecutedSteps;
    SearchSteps += One.SearchSteps;
    SolverCalls += One.SolverCalls;
    Z3Calls += One.Z3Calls;
  }
};

} // namespace

constexpr size_t MaxRows = 20;

/// By steps, which unlike time are the same in each run.
static void writeTable(raw_ostream &Out, StringRef Heading,
                       const std::map<StringRef, CostSum> &Sums) {
  std::vector<std::pair<StringRef, CostSum>> Rows(Sums.begin(), Sums.end());
  std::ranges::stable_sort(Rows, std::greater(), [](const auto &Row) {
    return Row.second.ExecutedSteps + Row.second.SearchSteps;
  });
  Out << "  seconds  queries     executed     searched   solver       Z3  "
      << Heading << '\n';
  for (const auto &[Name, Sum] : ArrayRef(Rows).take_front(MaxRows))
    Out << formatv("{0,9:F2} {1,8} {2,12} {3,12} {4,8} {5,8}  {6}\n",
                   Sum.Time.count(), Sum.Queries, Sum.ExecutedSteps,
                   Sum.SearchSteps, Sum.SolverCalls, Sum.Z3Calls, Name);
  if (Rows.size() > MaxRows)
    Out << "  and " << Rows.size() - MaxRows << " more\n";
}

void writeStatistics(raw_ostream &Out, ArrayRef<QueryCost> Costs) {
  std::map<StringRef, CostSum> ByReason;
  std::map<StringRef, CostSum> ByFunction;
  for (const QueryCost &One : Costs) {
    ByReason[One.Cutoff ? nameOf(*One.Cutoff) : "finished"].add(One);
    ByFunction[One.Function].add(One);
  }
  writeTable(Out, "how it ended", ByReason);
  Out << '\n';
  writeTable(Out, "function", ByFunction);
}

} // namespace backend_tidy
