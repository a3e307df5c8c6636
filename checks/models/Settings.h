// The tables in configs/ and the user's additions to them, as the rules use
// them.
#pragma once

#include "checks/models/NamePattern.h"

#include <optional>
#include <string>
#include <vector>

namespace backend_tidy::model {

enum class Storage : uint8_t {
  None,        ///< storage() throws.
  Placeholder, ///< storage() works, and its data pointer is useless.
  Real,
};

/// A device, a layout or a wrapper: one way in which tensors differ.
struct TensorKind {
  enum Category : uint8_t { Device, Layout, Wrapper };

  Category Axis = Device;
  std::string Name;  ///< Its enumerator in c10::DeviceType or c10::Layout.
  std::string Label; ///< What messages call it.
  Storage Holds = Storage::Real;
  bool HasStrides = true;
  std::vector<std::string> Tests;       ///< Methods that ask for it.
  std::vector<std::string> Conversions; ///< Methods that give it.
  std::vector<NamePattern> DispatchKeys;
};

/// A value that must be greater than zero.
struct Requirement {
  std::string Field; ///< A path such as `extent.width`; may be empty.
  std::string Label;
  std::string Vuid;
  /// For a command's, as configs/vulkan.yaml explains.
  std::vector<int64_t> DescriptorTypes;
  bool AllowsNullDescriptors = false;
  /// Any of these bits in the `flags` beside it makes a zero legal.
  int64_t ExemptingFlags = 0;
};

struct Command {
  std::vector<std::string> Names;
  std::vector<std::string> Parameters;
  std::vector<Requirement> Sizes;
  std::vector<Requirement> Handles;
};

struct Structure {
  std::vector<NamePattern> Names;
  std::vector<Requirement> Requirements;
  /// Zero is legal when the pNext chain holds one of these sType values.
  std::vector<int64_t> ExemptingTypes;
};

struct SinkSpec {
  NamePattern Function;
  /// Counted from 0, without a method's object. With none, any argument that
  /// is one of the structures.
  std::optional<unsigned> Argument;
  Requirement Needs;
};

struct Settings {
  bool IsStrict = false;
  std::vector<TensorKind> Kinds;
  /// Operators for which any one argument may have chosen the kernel.
  std::vector<NamePattern> CrossDeviceOperators;
  std::vector<Structure> Structures;
  std::vector<SinkSpec> Sinks;
  std::vector<Command> Commands;
  std::vector<NamePattern> Sources;
  std::vector<NamePattern> Extents;
  std::vector<NamePattern> EmptinessTests;
  std::vector<NamePattern> Guards;
  std::vector<NamePattern> EntryPoints;
  std::vector<NamePattern> Allocators;
};

} // namespace backend_tidy::model
