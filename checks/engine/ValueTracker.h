// Follows one value forwards, through memory and calls, to all its uses.
#pragma once

#include "checks/ir/Program.h"

#include "llvm/ADT/DenseSet.h"

#include <deque>

namespace backend_tidy::flow {

/// It ignores the order of instructions and all conditions, so it is cheap, and
/// can read the kernels that the symbolic executor leaves out. Each callee is
/// followed once for each way in which its arguments hold the value.
class ValueTracker {
public:
  /// A set of the uses below, and of those that a subclass adds.
  using Uses = uint32_t;
  /// These are uses of a pointer.
  /// @{
  static constexpr Uses Read = 1 << 0;
  static constexpr Uses Written = 1 << 1;
  /// It is moved to another element than the first.
  static constexpr Uses Indexed = 1 << 2;
  /// @}
  /// It is handed to code of the project's that is out of sight.
  static constexpr Uses Escapes = 1 << 3;
  /// A function that nothing calls returns it, or leaves it in an argument.
  static constexpr Uses Returned = 1 << 4;
  static constexpr Uses FirstOfSubclass = 1 << 5;

  /// The steps from an instruction's result to the tracked value.
  struct Route {
    llvm::StringRef Step; ///< The key of a field, or Pointee.
    const Route *Rest;    ///< Null at the tracked value.
    unsigned Length;
  };
  static constexpr llvm::StringLiteral Pointee = "*";

  /// An instruction's result that is, or holds, the tracked value.
  struct Holder {
    Value At;
    const Route *By = nullptr;
    /// If a store has made it a holder, the pointers on the way to that store.
    /// Whatever else has the same address holds the value too.
    uint8_t Aliased = 0;
    /// It holds the value or a neighbour, as an element of a list does.
    bool IsVague = false;

    auto operator<=>(const Holder &) const = default;
  };

  /// A vague holder's uses count only if they are among \p VagueUses.
  ValueTracker(const Program &Code, Uses VagueUses)
      : Code(Code), VagueUses(VagueUses) {}
  virtual ~ValueTracker() = default;

  /// The uses in \p In and its callees, and where it hands the value back, in
  /// its callers.
  Uses usesOf(const Function &In, const Holder &Start);
  /// The uses of an argument in \p F and its callees. Its position is in
  /// Argument.At.
  Uses usesOfArgument(const Function &F, const Holder &Argument) {
    return effectOf(F, Argument).Found;
  }

  const Route *route(llvm::StringRef Step, const Route *Rest = nullptr);

protected:
  /// What a library's function does with argument \p Index, which is \p Given.
  /// Adds to \p Next what holds the value afterwards.
  virtual Uses inLibrary(const Function &In, const Call &Made, unsigned Index,
                         const Holder &Given,
                         llvm::SmallVectorImpl<Holder> &Next) = 0;

private:
  struct Effect {
    Uses Found = 0;
    /// By the position of an argument, or NoValue for the result.
    std::vector<Holder> Left;
  };
  struct Walk;
  using UserLists = std::vector<llvm::SmallVector<Value, 2>>;

  const UserLists &usersIn(const Function &F);
  const Effect &effectOf(const Function &F, const Holder &Argument);
  Effect follow(const Function &F, llvm::ArrayRef<Holder> Starts);
  Uses inCallers(const Function &F, const Effect &Own, unsigned Depth);
  void toUser(Walk &Now, const Holder &From, Value User);
  void toAliases(Walk &Now, const Holder &From);
  void toCall(Walk &Now, const Holder &From, const Call &Made);
  void toTargets(Walk &Now, const Holder &From, const Call &Made,
                 unsigned Index);
  void toCallbacks(Walk &Now, const Holder &From, const Call &Made,
                   unsigned Index);

  const Program &Code;
  Uses VagueUses;
  std::map<std::pair<llvm::StringRef, const Route *>, Route> Routes;
  std::map<const Function *, UserLists> Users;
  std::map<std::pair<const Function *, Holder>, Effect> Effects;
};

} // namespace backend_tidy::flow
