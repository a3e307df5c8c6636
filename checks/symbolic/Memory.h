// The objects of one symbolic state: cheap to copy, compare and merge.
#pragma once

#include "checks/symbolic/Subterms.h"

#include "llvm/ADT/IntrusiveRefCntPtr.h"

namespace backend_tidy::flow {

/// Numbers the objects that one function's execution writes to.
struct ObjectTable {
  llvm::DenseMap<Term, unsigned> Slots;
  std::vector<Term> Objects;
};

/// Maps each object to its whole value. Different pointers from outside are
/// taken to point to different objects.
class Memory {
public:
  Memory(Terms &T, ObjectTable &Table) : T(&T), Table(&Table) {}

  [[nodiscard]] Term load(Term Address) const;
  void store(Term Address, Term Value);

  /// Keeps the own values where \p Condition holds, else takes \p Other's.
  void merge(Term Condition, const Memory &Other);
  /// The objects that existed in \p Earlier and have changed since.
  [[nodiscard]] std::vector<Term> changedSince(const Memory &Earlier) const;

private:
  static constexpr unsigned FanOut = 8;

  /// A node of a trie over slots, shared between states until one writes.
  struct Branch : llvm::RefCountedBase<Branch> {
    std::array<llvm::IntrusiveRefCntPtr<Branch>, FanOut> Children;
    Term Value = nullptr;
  };
  using Visitor = llvm::function_ref<void(unsigned Slot, Term, Term)>;

  static void compare(const Branch *Left, const Branch *Right, unsigned Slot,
                      unsigned Scale, Visitor Differs);
  [[nodiscard]] Term find(unsigned Slot) const;
  void assign(unsigned Slot, Term Value);

  Terms *T;
  ObjectTable *Table;
  llvm::IntrusiveRefCntPtr<Branch> Root;
};

} // namespace backend_tidy::flow
