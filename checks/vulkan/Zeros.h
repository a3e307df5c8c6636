// What the Vulkan rules share: where a zero may come from, and how it is told.
#pragma once

#include "checks/Inquiry.h"
#include "checks/flow/Zero.h"

namespace backend_tidy {

flow::ZeroFinder zeroFinderFor(Inquiry &Whole);

/// \p Skipped is what the user should leave out, such as "the allocation".
std::string messageForZero(const model::Requirement &Need, flow::Term Value,
                           llvm::StringRef Skipped);

Origin originOfZero(Inquiry &Whole, const flow::Trail &Way,
                    const model::Requirement &Need, flow::Term Value,
                    const flow::ZeroAnswer &Found, std::string Message);

/// For Inquiry::Case::whyHarmless().
std::string whyNotZero(Inquiry &Whole, llvm::ArrayRef<flow::Term> Values);

} // namespace backend_tidy
