// Tells terms apart by their structure, across contexts.
#pragma once

#include "checks/symbolic/Term.h"

namespace backend_tidy::flow {

struct ShapeOptions {
  /// Stands for any object. The parameters are then alike too.
  Term Subject = nullptr;
  /// Two unknowns are alike whatever they were computed from.
  bool IgnoresDependencies = false;
  /// Likewise two choices between the same arms, and two elements of a list.
  bool IgnoresChoosers = false;
  /// Likewise the parameters at one position of two functions.
  bool IgnoresOwners = false;
};

/// A hash of \p Roots that is the same if only their unknowns are renamed.
uint64_t shapeOf(const Terms &T, llvm::ArrayRef<Term> Roots,
                 const ShapeOptions &Options = {});

} // namespace backend_tidy::flow
