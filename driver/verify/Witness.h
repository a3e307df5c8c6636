// A witness: code that calls the start of a finding's path with its input.
#pragma once

#include "checks/rules/Finding.h"
#include "driver/verify/InputWriter.h"

namespace backend_tidy::verify {

struct Witness {
  const Finding *Of;
  const Origin *From;
  /// Its file is included, so that static functions can be called.
  const ParsedUnit *Around;
  /// The planned calls that one file can make, or a caller of the only one.
  Plan Calls;
  Setting Chosen;
  Body Faulty = {};
  std::optional<Body> Control = {};
  /// It is worth a run only if the one before it was rejected with an
  /// exception.
  bool IsAfterThrow = false;

  [[nodiscard]] bool isSanitized() const {
    return From->Trigger.Shows == Symptom::DeadMemory;
  }
};

/// The witnesses for \p Found, in the order to try them. Fails, with the reason
/// for its first origin, if there is none.
llvm::Expected<std::vector<Witness>> writeWitnesses(const Units &Project,
                                                    const Finding &Found);

/// \p Like, with other choices.
llvm::Expected<Witness> rewriteWitness(const Units &Project,
                                       const Witness &Like, Setting Chosen);

/// The units that those witnesses will include.
std::vector<const ParsedUnit *> unitsAround(const Units &Project,
                                            const Finding &Found);

/// One source file for witnesses around the same unit.
struct WitnessFile {
  WitnessFile(llvm::ArrayRef<const Witness *> Held,
              llvm::ArrayRef<Interception> Wrapped);

  /// The program's argument that runs \p One, or its control.
  [[nodiscard]] std::string nameOf(const Witness &One, bool IsControl) const;
  /// The one that \p Line belongs to, or null.
  [[nodiscard]] const Witness *at(unsigned Line) const;

  std::vector<const Witness *> Held;
  std::string Text;

private:
  std::vector<unsigned> FirstLines; ///< Of each, and of what follows them.
};

} // namespace backend_tidy::verify
