// Solves conditions exactly, with Z3. No exception of Z3's gets past it.
#pragma once

#include "checks/symbolic/Solver.h"

#include <memory>

namespace z3 {
class context; // NOLINT(readability-identifier-naming)
} // namespace z3

namespace backend_tidy::flow {

class BitVectorSolver {
public:
  explicit BitVectorSolver(unsigned Limit);
  ~BitVectorSolver();

  Answer solve(llvm::ArrayRef<Term> Conditions);

private:
  std::unique_ptr<z3::context> Context;
  unsigned Limit;
};

} // namespace backend_tidy::flow
