// The project's translation units, and which of them provides what.
#pragma once

#include "checks/models/Trigger.h"
#include "driver/catalogue/ParsedUnit.h"

namespace backend_tidy::verify {

/// Each lookup gives null if there is no such unit.
class Units {
public:
  Units(std::vector<ParsedUnit> All, const model::Settings &Configured);

  [[nodiscard]] const ParsedUnit *at(llvm::StringRef Path) const;
  /// One in which all of \p Calls can be written.
  [[nodiscard]] const ParsedUnit *
  calling(llvm::ArrayRef<PlannedCall> Calls) const;
  /// Where several executables define \p Symbol, the one nearest \p From.
  [[nodiscard]] const ParsedUnit *defining(llvm::StringRef Symbol,
                                           const ParsedUnit &From) const;
  /// One that registers a kernel for \p Operator on \p Device.
  [[nodiscard]] const ParsedUnit *registering(llvm::StringRef Operator,
                                              llvm::StringRef Device) const;
  /// One whose catalogue names that \p Header.
  [[nodiscard]] const ParsedUnit *
  including(std::string Catalogue::*Header) const;
  [[nodiscard]] llvm::ArrayRef<Interception> interceptions() const {
    return Interceptions;
  }

  /// \p Unit, which is one of these, to be changed before witnesses are
  /// written.
  ParsedUnit &edit(const ParsedUnit &Unit);
  /// For a pair of units, which only calling() gives.
  void add(ParsedUnit Pair) { Pairs.push_back(std::move(Pair)); }

  /// Over all units.
  [[nodiscard]] const Usage &usageOf(flow::FunctionId Id) const;
  /// The functions from which a program could get to \p Call: itself if it is
  /// public, else the nearest such callers.
  [[nodiscard]] std::vector<PlannedCall> startsFor(const PlannedCall &Call,
                                                   bool SkipsInternal) const;
  [[nodiscard]] std::optional<Import> importOf(const std::string &Symbol) const;
  /// The longest run of includes that enough units share with \p Unit for it to
  /// be worth precompiling; may be empty.
  [[nodiscard]] std::string sharedIncludesOf(const ParsedUnit &Unit) const;

  /// The device or layout of that name in the table.
  [[nodiscard]] const model::TensorKind *kind(llvm::StringRef Name) const;
  const model::Settings &Configured;

private:
  std::vector<ParsedUnit> All;
  std::deque<ParsedUnit> Pairs;
  std::vector<Interception> Interceptions;
  std::map<flow::FunctionId, Usage> Usages;
  llvm::StringMap<size_t> UsersOfIncludes;
};

/// For a template, any instantiation of it.
const Callable *findCallable(const Catalogue &In, const PlannedCall &Wanted);

} // namespace backend_tidy::verify
