// What a compute shader takes from the host.
#pragma once

#include "checks/spirv/Module.h"

namespace backend_tidy::spirv {

/// A number in the push constants or in a uniform buffer.
struct Parameter {
  std::string Name; ///< Such as `job.sizes.x`.
  Id Variable;
  uint32_t Offset;
  uint32_t Bytes;
  bool IsInteger;
};

struct Resource {
  enum Category : uint8_t {
    StorageBuffer,
    UniformBuffer,
    StorageImage,
    SampledImage, ///< With its sampler.
    Other
  };

  Id Variable;
  Category Kind;
  uint32_t Set, Binding;
  /// Of one descriptor: a block or an image.
  Id Type;
  bool IsArray = false;
  std::string Name = {};
  /// Where a buffer's array without a length starts, and the size of its
  /// elements. Both are 0 if it has none.
  uint32_t Head = 0, Stride = 0;
};

/// It leaves out the variables that no function names.
struct Interface {
  explicit Interface(const Module &Of);

  /// In the order of their declarations. A very large block has none.
  std::vector<Parameter> Parameters;
  std::vector<Resource> Resources;
  Id PushConstants = 0;
  /// Where the last push constant ends that the shader reads.
  uint32_t PushedBytes = 0;

  [[nodiscard]] const Resource *find(Id Variable) const;
};

} // namespace backend_tidy::spirv
