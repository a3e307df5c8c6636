// What a run on a harmless input adds to a fault that has shown.
#pragma once

#include "checks/rules/Evidence.h"

namespace backend_tidy::verify {

/// \p Fault is the control's, if it has one. \p End is such as "returned".
inline void addControl(Evidence &Seen, const std::string &Input,
                       const std::string &Fault, const std::string &End,
                       bool ReachedTheLine) {
  Seen.Control = "with " + (Input.empty() ? "a harmless input" : Input) + ", ";
  if (Fault.empty()) {
    Seen.Control += "the fault did not show, and it " + End +
                    (ReachedTheLine ? "; it reached the line"
                                    : "; it did not reach the line");
    return;
  }
  Seen.Reached = Verdict::NotRun;
  Seen.Control += Fault;
  Seen.Observed = "the line fails for a harmless input too, so the witness may "
                  "be to blame, and not this input";
}

} // namespace backend_tidy::verify
