// The calls and the input that should bring a fault about.
#pragma once

#include "checks/support/Location.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace backend_tidy {

/// What a value must be. Whatever it leaves out is free.
struct InputSpec {
  /// 0 for a null pointer. A floating-point value is in fixed point.
  std::optional<int64_t> Number;
  /// The entry in the device table, if the number is a device or a layout.
  std::string Kind = {};
  /// By field name or model::key; a list's elements and what a pointer or a
  /// reference leads to go by their index.
  std::map<std::string, InputSpec, std::less<>> Parts = {};

  [[nodiscard]] const InputSpec &operator[](std::string_view Key) const {
    static const InputSpec Free;
    const auto Found = Parts.find(Key);
    return Found == Parts.end() ? Free : Found->second;
  }
  [[nodiscard]] const InputSpec &operator[](int64_t Index) const {
    return (*this)[std::to_string(Index)];
  }
  [[nodiscard]] bool isFree() const { return !Number && Parts.empty(); }
};

struct PlannedCall {
  uint64_t Id; ///< A flow::FunctionId.
  std::string Function;
  Location Declared;
  /// By index; a method's object comes first.
  InputSpec Arguments = {};
};

/// One call, or several where a field carries the value from one to the next.
using Plan = std::vector<PlannedCall>;

/// How a fault shows when it happens.
enum class Symptom : uint8_t {
  None, ///< No run can show it; the trigger may say why.
  InvalidCall,
  MissingStorage,
  MissedWrite,
  UnsupportedStrides,
  ChangedStrides,
  FaultyCopy, ///< Its plan names a class.
  DeadMemory,
  WrongStructureType,
  /// These three are about the argument that its plan marks as the subject.
  StridesMatter,
  OffsetMatters,
  ChangedArgument,
  DivisionTraps,
  TooManyGroups,
  KernelFault,
};

/// Whether the layer records the call, valid or not.
inline bool isSeenByLayer(Symptom Shows) {
  return Shows == Symptom::InvalidCall || Shows == Symptom::TooManyGroups;
}

/// What a shader is run on. Each other parameter is 1.
struct KernelInput {
  std::vector<std::pair<std::string, uint64_t>> Parameters;
  /// Of the trigger's buffer.
  uint64_t Elements = 0;

  [[nodiscard]] std::string describe() const {
    std::string Text;
    for (const auto &[Name, Value] : Parameters)
      Text += (Text.empty() ? "" : ", ") + Name + " = " + std::to_string(Value);
    return Text;
  }
};

/// The shader is the file that its origin is declared in.
struct KernelTrigger {
  std::vector<std::string> Defines, IncludeFolders;
  std::map<uint32_t, uint32_t> Constants;
  KernelInput Faulty;
  std::optional<KernelInput> Control;
  /// The storage buffer that is too short, if one is.
  std::string Buffer;
  /// The fault may lie behind a test of floating-point data.
  bool NeedsData = false;
};

struct Trigger {
  Symptom Shows = Symptom::None;
  std::string Vuid = {}; ///< Of an invalid call, if it has one.
  Plan Faulty = {};
  /// With a harmless input. Empty where no input makes a difference.
  Plan Control = {};
  /// The device of tensors whose own is free: the kernel's, if any.
  std::string Device = {};
  /// A device that the code may move tensors to.
  std::string Destination = {};
  /// The C++ type that tensors' elements must have, if any.
  std::string Element = {};
  /// Of a faulty copy: `Detach`, `DetachMoving` or `Assign`, if one method is
  /// at fault, and a field that it loses.
  std::string Method = {};
  std::string Field = {};
  /// Of dead memory: the variable that owned it, unless a temporary did. The
  /// lines that may use it run to the end of its function; there are none if
  /// the caller gets it. Of a wrong sType: the structure's type, and the lines
  /// of the call.
  std::string Owner = {};
  std::optional<std::pair<unsigned, unsigned>> Uses = {};
  /// In Python: the expression for the tensor, and the kinds that fail.
  std::string Subject = {};
  std::vector<std::string> Kinds = {};
  /// Of too many groups: the project's own checks of the limit, which abort.
  /// Each has the number of lines that follow its first.
  std::vector<std::pair<Location, unsigned>> Checks = {};
  /// What Python calls the kernel, if a wrapper there could prevent the fault:
  /// by making the argument at this position dense, or else by setting the
  /// device.
  std::vector<std::string> Operators = {};
  std::optional<unsigned> Argument = {};
  KernelTrigger Kernel = {};
  /// Why no run can show this fault, if none can.
  std::string Obstacle = {};
};

} // namespace backend_tidy
