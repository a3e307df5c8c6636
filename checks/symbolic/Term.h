// Symbolic values: integers, addresses and aggregates over a function's inputs.
#pragma once

#include "checks/ir/Operator.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"

#include <array>
#include <cstdint>
#include <vector>

namespace backend_tidy::flow {

/// Why a value is unknown, which decides what may be concluded from it.
enum class UnknownKind : uint8_t {
  Foreign,    ///< It comes from outside, like an input: its sizes may be zero.
  Derived,    ///< A library computed it from values that the analysis follows.
  Opaque,     ///< As Derived, but a test of it may stand for a test of those.
  Unseen,     ///< Code out of sight computed it, and may be a guard.
  Widened,    ///< It stands for a term that was too large; see Widening.
  Skipped,    ///< As Unseen, but only a budget kept the code out of sight.
  Undeclared, ///< Likewise, but for want of a declaration.
};

/// Whether a complete run would have known more.
constexpr bool isUnread(UnknownKind Why) { return Why >= UnknownKind::Widened; }

struct Node;
/// Terms are unique, so equal pointers mean equal structure.
using Term = const Node *;

struct Node {
  Op Kind;
  IntegerType Fits = {}; ///< A type that holds every value of the term.
  UnknownKind Why = {};
  bool HasInput = false; ///< A caller can change its value.
  uint8_t Arms = 1;      ///< Leaves of a tree of choices, saturating.
  uint8_t Depth = 0;     ///< Its height, through updates too.
  uint16_t Written = 1;  ///< Its parts if none were shared, saturating.
  uint16_t Size = 1;     ///< Likewise, with the parts of its variables.
  uint32_t Id = 0;       ///< Creation order, for results that repeat.
  int64_t Value = 0;
  std::array<Term, 3> Operands = {};

  Term operator[](unsigned Index) const { return Operands[Index]; }
  bool is(Op Other) const { return Kind == Other; }
  bool isConstant() const { return is(Op::Constant); }
  bool isFalse() const { return isConstant() && Value == 0; }
  /// Any constant but 0.
  bool isTrue() const { return isConstant() && Value != 0; }
  bool isPlace() const { return Kind >= Op::Parameter && Kind <= Op::Product; }
  bool isAddress() const { return Kind >= Op::Function && Kind <= Op::Member; }
  /// Whether a solver chooses its value instead of computing it.
  bool isVariable() const { return Kind >= Op::Offset && Kind <= Op::Pair; }
  /// A constant, a name or an address, which no input changes.
  bool isFixed() const { return Kind < Op::Offset; }
  /// Neither fixed nor a variable: its operands give its value.
  bool isComputed() const { return Kind >= Op::Source; }
  bool isBinary() const { return Kind > Op::Convert && Kind != Op::Not; }
  bool isDivision() const { return Kind >= Op::SDiv && Kind <= Op::URem; }
  /// A product or quotient, neither of whose operands is a constant.
  bool isNonlinear() const {
    return (is(Op::Mul) || isDivision()) && !Operands[0]->isConstant() &&
           !Operands[1]->isConstant();
  }
  bool isComparison() const { return Kind >= Op::Equal && Kind <= Op::ULess; }
  /// A comparison, or a logical operator.
  bool isTest() const { return Kind >= Op::Equal; }
};

/// Applies an arithmetic or comparing operator to constants.
int64_t fold(Op Kind, int64_t Left, int64_t Right);
int64_t wrap(int64_t Value, IntegerType Type);

/// Creates, simplifies and owns terms.
class Terms {
public:
  Terms();

  /// The work done on terms so far, in steps.
  [[nodiscard]] uint64_t spent() const { return Operations / 16; }

  /// Counts \p Parts that a walk outside this class has looked at.
  void charge(size_t Parts = 1) { Operations += 4 * Parts; }

  Term constant(int64_t Value);
  Term name(llvm::StringRef Text);
  /// The text of a Name or Global.
  llvm::StringRef text(Term Named) const { return Texts[Named->Value]; }
  /// The key of the field that \p Place is; empty for any other term.
  llvm::StringRef keyOf(Term Place) const;
  Term function(uint64_t Id);
  Term object();
  Term global(llvm::StringRef Key);
  Term parameter(unsigned Function, unsigned Index);
  static unsigned parameterOwner(Term Parameter);
  static unsigned parameterIndex(Term Parameter);
  Term unknown(UnknownKind Why, llvm::ArrayRef<Term> Dependencies = {});
  /// It may be a guard of \p Inputs, and may be computed from \p Operands.
  Term widened(llvm::ArrayRef<Term> Inputs, llvm::ArrayRef<Term> Operands);
  /// An unknown that is the same whenever \p Function and \p Arguments are.
  Term apply(llvm::StringRef Function, UnknownKind Why,
             llvm::ArrayRef<Term> Arguments);
  /// The function named in apply(); empty for other unknowns.
  llvm::StringRef appliedFunction(Term Unknown) const;

  Term view(Term Value);
  Term member(Term Address, Term Key);
  Term offset(Term Pointer, Term Distance);
  Term contents(Term Pointer);
  Term select(Term Aggregate, Term Key);
  Term select(Term Aggregate, llvm::StringRef Field) {
    return select(Aggregate, name(Field));
  }
  Term update(Term Aggregate, Term Key, Term Value);
  Term update(Term Aggregate, llvm::StringRef Field, Term Value) {
    return update(Aggregate, name(Field), Value);
  }
  Term source(Term Value);

  /// A list is an aggregate with integer keys and the key Length.
  Term list(llvm::ArrayRef<Term> Elements);
  Term length(Term List);
  Term product(Term List);
  /// The product of the first MaxListElements elements, written out.
  Term expandProduct(Term List);

  Term choice(Term Condition, Term Then, Term Else);
  Term convert(Term Value, IntegerType Type);
  Term binary(Op Kind, Term Left, Term Right);
  /// The comparison, moved into the arms of \p Left; null if that is no choice.
  Term compareArms(Op Kind, Term Left, Term Right);
  Term equal(Term Left, Term Right) { return binary(Op::Equal, Left, Right); }
  Term equal(Term Left, int64_t Right) { return equal(Left, constant(Right)); }
  Term less(Term Left, Term Right) { return binary(Op::SLess, Left, Right); }
  Term truth(Term Value);
  Term negate(Term Condition);
  Term both(Term Left, Term Right);
  Term all(llvm::ArrayRef<Term> Conditions);
  Term either(Term Left, Term Right);
  Term implies(Term If, Term Then) { return either(negate(If), Then); }

  /// \p Original with other operands, simplified anew.
  Term rebuild(Term Original, std::array<Term, 3> Operands);
  /// \p Root with each key of \p Replacements replaced by its value.
  Term replace(Term Root, llvm::DenseMap<Term, Term> Replacements);

  using ParameterNamer = llvm::function_ref<std::string(Term)>;
  /// As an expression, for developers. A large one is cut short.
  [[nodiscard]] std::string spell(Term Root,
                                  ParameterNamer NameParameter = {}) const;
  void dump(Term Root) const;

private:
  friend class TermImporter;

  /// With its hash beside it, a lookup seldom has to read another node.
  struct Entry {
    Term Made;
    unsigned Hash = 0;
  };
  struct EntryInfo {
    static Entry getEmptyKey() {
      return {llvm::DenseMapInfo<Term>::getEmptyKey()};
    }
    static Entry getTombstoneKey() {
      return {llvm::DenseMapInfo<Term>::getTombstoneKey()};
    }
    static unsigned getHashValue(Entry One) { return One.Hash; }
    static bool isEqual(Entry Left, Entry Right);
  };

  Term make(Node Prototype);
  Term make(Op Kind, IntegerType Fits, Term A, Term B = {}, Term C = {});
  Term simplify(const Node &Prototype);
  Term chain(llvm::ArrayRef<Term> Values);
  Term selectFromChoice(Term Choice, Term Key);
  Term simplifyArithmetic(Op Kind, Term Left, Term Right);
  Term simplifyComparison(Op Kind, Term Left, Term Right);
  Term replaceFrom(uint32_t Oldest, Term Root,
                   llvm::DenseMap<Term, Term> &Done);

  llvm::BumpPtrAllocator Arena;
  llvm::DenseSet<Entry, EntryInfo> Unique;
  llvm::StringMap<Term> Names;
  std::vector<llvm::StringRef> Texts;
  llvm::DenseMap<std::pair<Term, Term>, Term> Selections;
  int64_t Serial = 0;
  uint64_t Operations = 0;

public:
  /// The constants 0 and 1, which serve as numbers too.
  const Term False, True;
  const Term Length;     ///< Key of a list's length.
  const Term ProductKey; ///< Key of a product known without the elements.
};

} // namespace backend_tidy::flow
