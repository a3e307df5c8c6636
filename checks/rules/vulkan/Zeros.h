// What the Vulkan rules share: where a zero may come from, and how it is told.
#pragma once

#include "checks/engine/ZeroFinder.h"
#include "checks/rules/QueryContext.h"

namespace backend_tidy {

flow::ZeroFinder zeroFinderFor(QueryContext &Context);

/// \p Skipped is what the user should leave out, such as "the allocation".
std::string messageForZero(const model::Requirement &Need, flow::Term Value,
                           llvm::StringRef Skipped);

/// With a trigger for `verify`, whose layer sees only the calls that are in
/// configs/vulkan.yaml.
Origin originOfZero(QueryContext &Context, const flow::SinkPath &Path,
                    const model::Requirement &Need, flow::Term Value,
                    const flow::ZeroAnswer &Found, std::string Message);

/// For SinkChecker::whyHarmless().
std::string whyNotZero(QueryContext &Context,
                       llvm::ArrayRef<flow::Term> Values);
/// The settings that would make a source of an unknown operand of \p Values.
std::vector<Setting> hintsForZero(QueryContext &Context,
                                  llvm::ArrayRef<flow::Term> Values);

} // namespace backend_tidy
