// What the manual says of each name that a finding can carry.
#pragma once

#include "driver/config/Embedded.h"

#include "llvm/ADT/Twine.h"

namespace backend_tidy {

/// What `--report-stale` reports under.
/// @{
inline constexpr llvm::StringLiteral StaleBaselineEntry =
    "stale-baseline-entry";
inline constexpr llvm::StringLiteral StaleSuppression = "stale-suppression";
/// @}

/// In Markdown; empty for an unknown name.
inline llvm::StringRef pageOf(llvm::StringRef Rule) {
  return embeddedText(("docs/rules/" + Rule + ".md").str());
}

/// A page opens with its title and a summary of one line.
inline llvm::StringRef summaryOf(llvm::StringRef Rule) {
  return pageOf(Rule).split('\n').second.ltrim().split('\n').first;
}

} // namespace backend_tidy
