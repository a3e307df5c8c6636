// What a flow rule is given: the linked program, in which it names its sinks.
#pragma once

#include "checks/Analysis.h"
#include "checks/Inquiry.h"
#include "checks/flow/Digest.h"

namespace backend_tidy {

/// Makes a sink's case, anew for each search that the sink takes part in.
using CaseMaker = std::function<std::unique_ptr<Inquiry::Case>(Inquiry &)>;

/// For a case whose constructor takes the inquiry, then \p Given.
template <class Case, class... Arguments>
CaseMaker caseOf(const Arguments &...Given) {
  return
      [=](Inquiry &Whole) { return std::make_unique<Case>(Whole, Given...); };
}

struct WatchedSink : flow::Sink {
  llvm::StringRef Rule;
  CaseMaker Make;
  bool FollowsPath; ///< As in Finding.
};

/// What all rules have asked for.
struct Watchlist {
  std::vector<WatchedSink> Sinks;
  /// The answers that they got about the program as a whole.
  flow::Digest Premises;
};

class Investigation : public Subject {
public:
  Investigation(llvm::StringRef Rule, const Subject &Whole, Watchlist &Watched,
                Results &Out)
      : Subject(Whole), Rule(Rule), Watched(Watched), Out(Out) {}

  using Chooser = llvm::function_ref<CaseMaker(const flow::Call &,
                                               const flow::Function &In)>;
  /// Each call for which \p Open returns a maker is traced, and reported if one
  /// of its cases ends with an origin. \p FollowsPath is as in Finding.
  void watch(Chooser Open, bool FollowsPath = false);
  /// A fact about the whole program that cases are to depend on must pass
  /// through here, so that no earlier result is reused once it has changed.
  bool premise(bool Holds) {
    Watched.Premises.add(Holds);
    return Holds;
  }
  /// Those that the rule's look at the syntax has made, and \p Accept turns
  /// down, go.
  void filterFindings(llvm::function_ref<bool(const Origin &)> Accept);
  /// The configuration does not fit the call at \p Where.
  void noteMisfit(const Location &Where, const llvm::Twine &Message);

private:
  llvm::StringRef Rule;
  Watchlist &Watched;
  Results &Out;
};

} // namespace backend_tidy
