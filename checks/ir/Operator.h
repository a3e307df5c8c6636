// The operators and integer types that instructions and terms share.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>

namespace backend_tidy::flow {

/// Integers are held in 64 bits, extended by the sign of their type. Truth
/// values are 0 and 1. The constant 0 is also the all-zero aggregate.
enum class Op : uint8_t {
  Constant,
  Name, ///< A field name, as a key of an aggregate.

  // Addresses.
  Function,
  Object, ///< A local, temporary or heap object.
  Global,
  View,   ///< (value): a copy that nothing writes to.
  Member, ///< (address, key)
  Offset, ///< (pointer into an array that is out of sight, distance)

  // Places: what the analysis cannot compute, and so solves for.
  Parameter,
  Unknown,  ///< (what it depends on); see UnknownKind.
  Contents, ///< (pointer): the pointee, as it was on entry.
  Select,   ///< (place, key)
  Product,  ///< (place): the product of a list's elements.

  Update, ///< (aggregate, key, value)
  Pair,   ///< Links the dependencies of an Unknown.
  Source, ///< (value): any place in it is a size that may be zero.
  Choice, ///< (condition, then, else)

  Convert,
  Add,
  Sub,
  Mul,
  SDiv,
  UDiv,
  SRem,
  URem,
  Shl,
  AShr,
  LShr,
  BitAnd,
  BitOr,
  BitXor,

  Equal,
  Identical, ///< As Equal, but false if no caller settles it.
  SLess,
  ULess,
  Not,
  And,
  Or,
};

struct IntegerType {
  uint8_t Bits = 0; ///< 0 where a value is not known to be an integer.
  bool Signed = false;

  bool operator==(const IntegerType &) const = default;
};
inline constexpr IntegerType BoolType{1, false};
inline constexpr IntegerType Int64Type{64, true};
inline constexpr IntegerType SizeType{64, false};

/// The key of a list's length.
inline constexpr llvm::StringLiteral LengthKey = "(length)";

/// For Op::Add and those after it.
llvm::StringRef spellingOf(Op Kind);
/// Such as `u32`.
std::string spellingOf(IntegerType Type);

} // namespace backend_tidy::flow
