// The IR: all that the engine knows of the source of a function.
#pragma once

#include "checks/ir/Operator.h"
#include "checks/support/IncompleteReason.h"
#include "checks/support/Location.h"

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace backend_tidy::flow {

/// The same in every translation unit.
using FunctionId = uint64_t;
/// What an indirect call goes through: a virtual method, a field, or else any
/// pointer of one function type.
using SlotId = uint64_t;

struct Type {
  enum Category : uint8_t { Other, Void, Integer, Real, Pointer, Record };

  Category Kind = Other; ///< Of the referent, for a reference.
  IntegerType Width;
  bool IsReference = false;
  bool IsMutable = false; ///< The referent or pointee can be written.
  std::string Name;       ///< Qualified, without template arguments.
  std::string Element;    ///< The name of the first template argument.
  int64_t Extent = -1; ///< An array's, or the first integer template argument.
  std::string Alias;   ///< The typedef that the source used.
};

struct Parameter {
  std::string Name;
  flow::Type Type;
};

struct Signature {
  FunctionId Id = 0;
  /// Qualified, without template arguments. For a call through a pointer, the
  /// name of its typedef, such as `PFN_vkCreateBuffer`.
  std::string Name;
  std::string Class; ///< Likewise; empty for a free function.
  /// A method's object comes first, as a reference.
  std::vector<Parameter> Parameters;
  Type Result;
  int64_t Index = -1; ///< The first integer template argument.
  bool HasObject = false;
  bool IsConstructor = false;
  bool InProject = false;
  /// It stands for code that Clang could not resolve, and has no name.
  bool IsUndeclared = false;

  [[nodiscard]] llvm::StringRef baseName() const {
    const llvm::StringRef Last = llvm::StringRef(Name).rsplit("::").second;
    return Last.empty() ? llvm::StringRef(Name) : Last;
  }
  /// Empty at file scope.
  [[nodiscard]] llvm::StringRef scope() const {
    return llvm::StringRef(Name).drop_back(baseName().size()).rtrim(':');
  }
};

/// The position of an instruction, which also stands for its result.
using Value = uint32_t;
inline constexpr Value NoValue = ~Value{0};

enum class Opcode : uint8_t {
  Constant, ///< Immediate.
  Argument, ///< Number Immediate.
  Allocate, ///< The address of a new object.
  Global,   ///< The address of Names[Immediate].
  Function, ///< The address of the function with the id Immediate.
  Unknown,
  Undeclared, ///< What undeclared code computes from A and B, if they are set.
  Field,      ///< The address of the field Names[Immediate] of *A.
  Element,    ///< The address of element B of the array *A.
  Offset,     ///< The pointer A, moved by B elements.
  Load,
  Store,   ///< *A = B.
  Convert, ///< A as the integer type Width.
  Binary,  ///< A Operator B, in 64 bits.
  Source,  ///< A, as a size that may be zero.
  Call,    ///< Calls[Immediate].
  Assume,  ///< Only paths where A holds go on.
  Jump,    ///< Forwards, to B.
  Branch,  ///< Forwards, to B, unless A holds.
  Once,    ///< Skips to B, except in the function under analysis.
  Loop,    ///< Starts a loop whose Repeat stands just before B.
  Test,    ///< Leaves the loop that starts at B, unless A holds.
  Repeat,  ///< Goes back into the loop that starts at B.
  Return,
  Stop, ///< Throws or aborts.
};

struct Instruction {
  Opcode Code;
  Op Operator = Op::Constant;
  IntegerType Width = {};
  Value A = NoValue;
  Value B = NoValue;
  int64_t Immediate = 0;
};

/// A closure or function that a library call is handed and may run.
struct Callback {
  unsigned Argument;
  FunctionId Id;
};

struct Call {
  std::shared_ptr<const Signature> Callee;
  /// One per parameter: an address for a reference, else the value.
  std::vector<Value> Arguments;
  Location Where;
  Span Extent; ///< From Where to the last argument, or the whole of a macro.
  Value Position = NoValue;
  Value Target = NoValue; ///< The function's address, for an indirect call.
  SlotId Slot = 0;
  /// Set where the target is kept in an object or a table: it is then any one
  /// of the slot's functions. A target that is passed in must be traced to one.
  bool IsAnyInSlot = false;
  std::vector<Callback> Callbacks;
  /// The callee forwards its arguments to a constructor. That has been called,
  /// and the new object's address stands in their place.
  bool Constructed = false;
  /// The result is only used for its address, as in `&v[0]`.
  bool IsAddressOnly = false;
  /// It stands alone in a `try` whose handlers swallow what it throws.
  bool IsProbe = false;
  /// It is never executed: it launches a kernel on a device, or it is a marker.
  bool IsInert = false;
  /// The places in the macros around it where a NOLINT comment may cover it.
  std::vector<Location> InMacros;
};

/// States that a function can be reached through a slot.
struct Binding {
  SlotId Slot;
  FunctionId Id;
  std::string LibraryName = {}; ///< Empty for a function of the project.
};

/// The slot of the functions that other programs, or Python, can call.
inline constexpr SlotId ExportSlot = 1;

struct Function {
  std::shared_ptr<const Signature> Interface;
  Location Where;
  std::vector<Instruction> Code;
  std::vector<Call> Calls;
  /// Of globals, and of fields as FieldKey writes them.
  std::vector<std::string> Names;
  /// Where each statement stands, by its first instruction.
  std::vector<std::pair<Value, Span::Point>> Statements;
  std::vector<Binding> Bindings;
  /// The first slot is assigned from the second, and gains its functions.
  std::vector<std::pair<SlotId, SlotId>> SlotCopies;
  bool IsOverride = false;
  bool IsPublic = true; ///< It is not private.
  /// It is static, private or protected, so its callers are the project's.
  bool IsInternal = false;
  /// It failed to parse, and has no code.
  bool IsBroken = false;
  /// It stands in the source as a function, and is not the compiler's work.
  bool IsWritten = false;
  bool UsesUndeclared = false;
  /// Its position in the linked program.
  unsigned Index = 0;
  /// Counts the forms that macros give it in different files.
  unsigned Variant = 0;

  [[nodiscard]] const std::string &name() const { return Interface->Name; }
  void print(llvm::raw_ostream &Out) const;
  void dump() const;
};

/// A hash of what \p F does, without places, and without what depends on the
/// declarations in sight.
uint64_t formOf(const Function &F);

/// The key under which a closure holds the address of its call operator.
inline constexpr llvm::StringLiteral TargetKey = "(target)";

/// Markers are calls that stand for other things which a rule may watch.
/// @{
/// An integer division. Its argument is the divisor, which is no constant.
inline constexpr llvm::StringLiteral DivisionMarker = "(division)";
/// A test of a device's limit that aborts the program. That is no guard, but
/// the fault itself, so the test is lowered as one that passes.
inline constexpr llvm::StringLiteral LimitCheckMarker = "(limit check)";
/// @}

/// The global that is 1 while a device guard lives.
inline constexpr llvm::StringLiteral DeviceGuardKey = "(device guard)";

/// Floating-point values are followed in fixed point, with this many bits after
/// the point. The last bit is kept set when a result is inexact, so rounding up
/// never yields a zero that the program would not.
inline constexpr int64_t FractionBits = 16;

/// Code of a function that no rule gets to see.
struct LostCode {
  Location Where;
  Span::Point End;
  IncompleteReason Kind;
  std::string Function;
  Location Declared;
  /// Such as "this statement".
  std::string What;
  /// The compiler's errors that have caused it, where they are known.
  std::vector<Note> Errors = {};
};

/// A name in code that failed to parse, which may call a function so named.
struct Mention {
  std::string Name;
  std::string Qualifier = {}; ///< `Q` in `P::Q::name`.
  bool IsMember = false;      ///< It follows `.` or `->`.

  auto operator<=>(const Mention &) const = default;
};

/// What one translation unit contributes to a program.
struct Unit {
  std::vector<Function> Functions;
  /// Each with the place where the function around it is declared.
  std::set<std::pair<Mention, Location>> Mentions;
  std::vector<LostCode> Losses;
  /// Clang gave no AST, so the unit may call anything.
  bool IsLost = false;
};

} // namespace backend_tidy::flow
