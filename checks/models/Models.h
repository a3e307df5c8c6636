// The families of library models, and how they lay out their values.
#pragma once

#include "checks/engine/Library.h"

namespace backend_tidy::model {

using flow::Invocation;
using flow::Op;
using flow::Term;
using flow::UnknownKind;

struct Settings;
struct TorchFacts;

// Each family is chosen by the type of the object or the first argument. Each
// model returns false for a function that it does not know.

/// A container or a view of one is a list; an iterator is a pointer into it.
bool isContainer(const flow::Type &Ty);
bool isIterator(const flow::Type &Ty);
/// The list that argument \p Index is, with an array's length filled in.
Term listIn(const Invocation &I, unsigned Index);
bool modelContainer(Invocation &I);
bool modelMap(Invocation &I);
bool modelIterator(Invocation &I);
bool modelReverseIterator(Invocation &I);
bool modelAlgorithm(Invocation &I);

/// A smart pointer is its pointer.
bool isSmartPointer(const flow::Type &Ty);
bool isOptional(const flow::Type &Ty);
/// An optional that holds \p Held.
Term optionalOf(flow::Terms &T, Term Held);
bool modelSmartPointer(Invocation &I);
bool modelOptional(Invocation &I);
bool modelVariant(Invocation &I);
Term keyInTuple(flow::Terms &T, const flow::Type &Tuple, int64_t Index);
bool modelTuple(Invocation &I);
bool modelTie(Invocation &I);
bool modelReferenceWrapper(Invocation &I);
bool modelFunctionWrapper(Invocation &I);

bool modelArithmetic(Invocation &I);
/// The operator that \p I names, on two integers; null if it names none.
Term applyOperator(const Invocation &I, Term Left, Term Right, bool IsSigned);
bool modelLogging(Invocation &I);

/// A Tensor and its TensorImpl are one value. A Device is its DeviceType.
bool isTensor(const flow::Type &Ty);
bool modelTensor(Invocation &I);
/// Storages, iterators, and functions on shapes.
bool modelTensorSupport(Invocation &I);
bool modelPlacement(Invocation &I, const Settings &Configured,
                    const TorchFacts &Torch);
bool modelTensorOperator(Invocation &I, const Settings &Configured,
                         const TorchFacts &Torch);
/// \p Placed with the device and layout that the arguments from \p First give.
Term place(Invocation &I, Term Placed, unsigned First);

/// \p Result, of an operator, with what it shares of the operator's tensor.
Term withSharedMemory(Invocation &I, Term Result);
/// Whether a library's function makes a new tensor of the sizes in its first
/// argument, which is a list or a tensor.
bool copiesShape(const flow::Signature &Callee);
/// The tensor that such a new one stands in for, or null: it gives its sizes as
/// \p First, and \p Condition says that it is not contiguous.
Term replacedTensor(flow::Terms &T, const flow::Signature &Callee, Term First,
                    Term Condition);
/// Notes what the call does to the contiguous copies that it is given.
void trackCopies(Invocation &I);
/// Whether a library's function changes the elements or the sizes of the tensor
/// in its parameter \p Index.
bool writesTensor(const flow::Signature &Callee, unsigned Index);
/// Whether an in-place operator changes only the sizes or strides.
bool onlyReshapes(const flow::Signature &Callee);
/// Whether a library's method gives a pointer to a tensor's elements, or an
/// accessor.
bool lendsElements(const flow::Signature &Callee);

/// The model of a function of CUDA or HIP, or an empty one.
flow::Model gpuModelOf(const flow::Signature &Callee);

/// Whether \p Callee makes an object, and writes its handle through a pointer.
bool createsHandle(const flow::Signature &Callee);
bool modelCreation(Invocation &I);
/// A Vulkan-Hpp structure has the fields of its C twin.
bool modelVulkanStructure(Invocation &I);
bool modelStructureChain(Invocation &I);
bool isArrayProxy(llvm::StringRef Class);
/// Vulkan-Hpp's plain wrapper of a buffer, image, view or memory is its handle.
bool isVulkanResource(const flow::Type &Ty);
bool modelVulkanResource(Invocation &I);

namespace key {
inline constexpr llvm::StringLiteral Engaged = "(engaged)";
inline constexpr llvm::StringLiteral Value = "(value)";
inline constexpr llvm::StringLiteral Sizes = "(sizes)";
inline constexpr llvm::StringLiteral Strides = "(strides)";
inline constexpr llvm::StringLiteral ItemSize = "(item size)";
inline constexpr llvm::StringLiteral Device = "(device)";
inline constexpr llvm::StringLiteral Layout = "(layout)";
/// Options say whether they were given these.
inline constexpr llvm::StringLiteral HasDevice = "(has device)";
inline constexpr llvm::StringLiteral HasLayout = "(has layout)";
inline constexpr llvm::StringLiteral HasStorage = "(has storage)";
inline constexpr llvm::StringLiteral Contiguous = "(contiguous)";
/// Nothing writes this one, so it tells a tensor from its views.
inline constexpr llvm::StringLiteral Identity = "(identity)";
/// A pointer that a tensor shares with its views.
inline constexpr llvm::StringLiteral Memory = "(memory)";
/// Of a copy that was made for the strides alone: the original's Memory.
inline constexpr llvm::StringLiteral Original = "(original)";
/// Of TensorOptions: whether they name a memory format.
inline constexpr llvm::StringLiteral HasFormat = "(has_format)";
/// What Memory points to has this, as a CopyState.
inline constexpr llvm::StringLiteral Copy = "(copy)";
/// For a witness: the tensor that shows the fault, and a type of elements.
inline constexpr llvm::StringLiteral Subject = "(subject)";
inline constexpr llvm::StringLiteral Element = "(element)";
} // namespace key

/// What has last happened to a tensor that has a contiguous copy. The values
/// are unlike those that the solver prefers.
enum CopyState : uint8_t { CopyUsed = 101, OriginalWritten };

/// These read a tensor's or its options' value.
Term deviceOf(flow::Terms &T, Term Tensor);
Term layoutOf(flow::Terms &T, Term Tensor);
Term hasStorage(flow::Terms &T, Term Tensor);
Term sizesOf(flow::Terms &T, Term Tensor);
Term numelOf(flow::Terms &T, Term Tensor);
/// Whether \p Place is the size of one of a tensor's axes, or their product.
bool isTensorSize(const flow::Terms &T, Term Place);
/// Ends the paths on which \p Tensor lacks that axis.
Term sizeOf(Invocation &I, Term Tensor, Term Axis);
/// Assumes \p Condition, unless it is about sizes that are not followed: it
/// would then pass for a guard of all that they come from.
void requireOfSizes(Invocation &I, Term Condition);

} // namespace backend_tidy::model
