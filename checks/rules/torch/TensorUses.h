// Finds what a program does with a tensor, or with a pointer to its elements.
#pragma once

#include "checks/engine/ValueTracker.h"

namespace backend_tidy {

/// The uses of a tensor include those of its views, pointers and accessors.
class TensorUses final : public flow::ValueTracker {
public:
  static constexpr Uses TestedForDensity = FirstOfSubclass << 0;
  static constexpr Uses MadeDense = FirstOfSubclass << 1;
  static constexpr Uses StridesRead = FirstOfSubclass << 2;
  /// Or the size of its whole storage is.
  static constexpr Uses OffsetRead = FirstOfSubclass << 3;
  /// It is an input of an operator that writes another tensor.
  static constexpr Uses CopiedFrom = FirstOfSubclass << 4;
  /// A pointer or an accessor is taken through which it can be written.
  static constexpr Uses Lent = FirstOfSubclass << 5;
  /// It is tested for being the same as another tensor, or a view of that.
  static constexpr Uses Compared = FirstOfSubclass << 6;

  explicit TensorUses(const flow::Program &Code);

  /// Of the tensor, storage, pointer or accessor that \p Made gives.
  Uses ofResult(const flow::Function &In, const flow::Call &Made);
  /// Of the tensors in a parameter, within the call of \p F.
  Uses ofParameter(const flow::Function &F, unsigned Index);

  /// Whether it is a tensor, or an optional or a list of them.
  static bool holdsTensors(const flow::Type &Ty);
  /// The type of elements that \p Found suits best, as C++ spells it. Empty if
  /// none of the uses asks for one.
  static llvm::StringRef elementFor(Uses Found);

private:
  static constexpr Uses FirstElement = FirstOfSubclass << 7;

  Uses inLibrary(const flow::Function &In, const flow::Call &Made,
                 unsigned Index, const Holder &Given,
                 llvm::SmallVectorImpl<Holder> &Next) override;
  static Uses ofPointer(const flow::Function &In, const flow::Call &Made,
                        unsigned Index);
  /// Sets \p Gives if the call's result holds the tensor or its elements.
  static Uses ofTensor(const flow::Signature &Callee, unsigned Index,
                       bool &Gives);
  /// How a value of the type \p Ty holds elements, if it is the tensor's.
  const Route *routeIn(const flow::Type &Ty);

  const Route *const Tensor = route("(tensor)");
  const Route *const Accessor = route("(accessor)");
};

} // namespace backend_tidy
