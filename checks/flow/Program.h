// The functions of all translation units, linked, with their call graph.
#pragma once

#include "checks/flow/Function.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

#include <map>

namespace backend_tidy::flow {

class Program {
public:
  /// Units may arrive in any order. Of a function that several hold, the copy
  /// with the lowest \p Rank is kept.
  void add(Unit Added, unsigned Rank);
  /// Call once, after the last add().
  void link();

  [[nodiscard]] llvm::ArrayRef<Function> functions() const { return Functions; }
  /// Where several executables define \p Id, the definition nearest \p From.
  [[nodiscard]] const Function *resolve(FunctionId Id,
                                        const Function &From) const;
  /// The project's functions that \p Made can run, callbacks aside.
  [[nodiscard]] llvm::SmallVector<const Function *, 2>
  targets(const Call &Made, const Function &From) const;
  /// As targets(), with the callbacks.
  [[nodiscard]] llvm::SmallVector<const Function *, 2>
  reaches(const Call &Made, const Function &From) const;
  [[nodiscard]] llvm::ArrayRef<const Function *>
  callers(const Function &Callee) const {
    return Links[Callee.Index].Callers;
  }
  [[nodiscard]] llvm::ArrayRef<const Function *>
  methods(llvm::StringRef Class) const;

  /// Whether only \p F itself, or what it alone calls, leads to \p F.
  [[nodiscard]] bool isUncalled(const Function &F) const {
    return Links[F.Index].IsUncalled;
  }
  [[nodiscard]] bool isAddressTaken(const Function &F) const {
    return AddressTaken.contains(F.Interface->Id);
  }
  /// Whether code that failed to parse may call \p F.
  [[nodiscard]] bool mayHaveUnparsedCaller(const Function &F) const;
  [[nodiscard]] bool isComplete() const { return !HasErrors; }
  /// Instructions in \p F and in all that it calls, saturating.
  [[nodiscard]] unsigned weight(const Function &F) const {
    return Links[F.Index].Weight;
  }
  [[nodiscard]] bool mayStop(const Function &F) const {
    return Links[F.Index].MayStop;
  }

private:
  struct Link {
    std::vector<const Function *> Callers;
    std::vector<const Function *> Callees; ///< Once per call.
    unsigned Weight = 0;
    bool MayStop = false;
    bool IsUncalled = false;
  };

  void linkCalls();
  void weigh(const Function &F, std::vector<unsigned> &Finished);
  void findUncalled(llvm::ArrayRef<unsigned> Finished);

  std::map<std::pair<Location, FunctionId>, std::pair<unsigned, Function>>
      Pending;
  std::vector<Function> Functions;
  std::vector<Link> Links;
  llvm::DenseMap<FunctionId, llvm::SmallVector<const Function *, 1>> ById;
  llvm::DenseMap<SlotId, llvm::SetVector<FunctionId>> BySlot;
  llvm::StringMap<std::vector<const Function *>> ByClass;
  llvm::DenseSet<FunctionId> AddressTaken;
  llvm::StringSet<> UnparsedNames;
  bool HasErrors = false;
};

} // namespace backend_tidy::flow
