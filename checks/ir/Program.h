// The functions of all translation units, linked, with their call graph.
#pragma once

#include "checks/ir/Function.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"

#include <map>

namespace backend_tidy::flow {

class Program {
public:
  /// \p Files numbers, in rising order, the source files that hold the unit. Of
  /// copies of a function that are alike, the first file's is kept.
  void add(Unit Added, std::vector<unsigned> Files);
  /// Call once, after the last add().
  void link();

  [[nodiscard]] llvm::ArrayRef<Function> functions() const { return Functions; }
  [[nodiscard]] llvm::ArrayRef<const Function *>
  definitions(FunctionId Id) const;
  /// Several for a template, or where macros give a function several forms.
  [[nodiscard]] llvm::ArrayRef<Function>
  functionsAt(const Location &Declared) const;
  /// Where \p Id has several definitions, the one in the file of \p From, or
  /// else the nearest.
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
  /// Once per call.
  [[nodiscard]] llvm::ArrayRef<const Function *>
  callees(const Function &Caller) const {
    return Links[Caller.Index].Callees;
  }
  /// Those that name the field \p Key, which is a class's.
  [[nodiscard]] llvm::ArrayRef<const Function *>
  users(llvm::StringRef Key) const;
  [[nodiscard]] llvm::ArrayRef<const Function *>
  methods(llvm::StringRef Class) const;

  /// Whether only \p F itself, or what it alone calls, leads to \p F.
  [[nodiscard]] bool isUncalled(const Function &F) const {
    return Links[F.Index].IsUncalled;
  }
  /// Whether some call can run \p F, other than as a callback.
  [[nodiscard]] bool isTarget(const Function &F) const {
    return Links[F.Index].IsTarget;
  }
  [[nodiscard]] bool isAddressTaken(const Function &F) const {
    return AddressTaken.contains(F.Interface->Id);
  }
  [[nodiscard]] bool isExported(const Function &F) const;
  /// The name of \p Made's callee. Through a pointer that is passed only a
  /// library's function, it is that function's.
  [[nodiscard]] llvm::StringRef calleeName(const Call &Made,
                                           const Function &From) const;
  /// Where the functions are declared that name \p F in code that failed to
  /// parse, and so may call it.
  [[nodiscard]] llvm::ArrayRef<Location>
  unparsedCallers(const Function &F) const {
    return Links[F.Index].UnparsedCallers;
  }
  /// Whether each source file has given an AST.
  [[nodiscard]] bool isComplete() const { return !HasLostUnit; }
  /// Instructions in \p F and in all that it calls, saturating.
  [[nodiscard]] unsigned weight(const Function &F) const {
    return Links[F.Index].Weight;
  }
  /// Puts each function after its callees, but for those that close a cycle.
  [[nodiscard]] unsigned rank(const Function &F) const {
    return Links[F.Index].Rank;
  }
  /// Its callees, and the functions whose address it takes.
  [[nodiscard]] llvm::SmallVector<const Function *>
  uses(const Function &F) const;
  [[nodiscard]] bool mayStop(const Function &F) const {
    return Links[F.Index].MayStop;
  }

private:
  /// The units that hold a function, that of its first file in front.
  using Holders = llvm::SmallVector<unsigned, 2>;
  struct Link {
    Holders Units;
    std::vector<const Function *> Callers;
    std::vector<const Function *> Callees;
    std::vector<Location> UnparsedCallers;
    unsigned Weight = 0;
    unsigned Rank = 0;
    bool MayStop = false;
    bool IsUncalled = false;
    bool IsTarget = false;
  };

  [[nodiscard]] unsigned firstFile(const Holders &Units) const {
    return FilesOfUnits[Units.front()].front();
  }
  void linkCalls();
  void linkMentions();
  void weigh(const Function &F, std::vector<unsigned> &Finished);
  void assignRank(const Function &F, unsigned &Last);
  void findUncalled(llvm::ArrayRef<unsigned> Finished);

  struct Copy {
    Function Lowered;
    Holders Units;
  };

  std::map<std::tuple<Location, FunctionId, uint64_t>, Copy> Pending;
  std::vector<std::vector<unsigned>> FilesOfUnits;
  std::vector<Function> Functions;
  std::vector<Link> Links;
  llvm::DenseMap<FunctionId, llvm::SmallVector<const Function *, 1>> ById;
  llvm::DenseMap<SlotId, llvm::SetVector<FunctionId>> BySlot;
  llvm::DenseMap<SlotId, llvm::StringRef> LibraryBySlot;
  llvm::StringMap<std::vector<const Function *>> ByClass, ByField;
  llvm::DenseSet<FunctionId> AddressTaken;
  std::set<std::pair<Mention, Location>> Mentions; ///< Until link().
  bool HasLostUnit = false;
};

} // namespace backend_tidy::flow
