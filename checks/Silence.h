// Says why a trail to a sink has shown no fault.
#pragma once

#include "checks/Inquiry.h"

namespace backend_tidy {

/// \p Suspect is the case that has just been traced.
std::vector<Note> explain(const flow::DeadEnd &End, Inquiry &Whole,
                          Inquiry::Case &Suspect);

} // namespace backend_tidy
