// Stands in for the parts of libtorch's stable ABI that kernels.cpp uses. Debian's libtorch is older.
#pragma once
#pragma GCC system_header

#include <c10/core/DeviceType.h>
#include <c10/core/Layout.h>

namespace torch::stable {
class Tensor {
 public:
  int64_t numel() const;
  bool has_storage() const;
  void* data_ptr() const;
};
Tensor contiguous(const Tensor&);

namespace detail {
struct StableLibrary {
  StableLibrary& impl(const char* name, void (*boxed)());
};
struct StableTorchLibraryInit {
  StableTorchLibraryInit(int kind, void (*init)(StableLibrary&), const char* scope, const char* key);
};
template <class Type, Type* kernel>
struct boxer {
  static void boxed_fn();
};
}  // namespace detail
}  // namespace torch::stable

#define TORCH_BOX(kernel) torch::stable::detail::boxer<std::remove_pointer_t<decltype(kernel)>, kernel>::boxed_fn
#define STABLE_TORCH_LIBRARY_IMPL(scope, key, m)                                                        \
  static void init_##key(torch::stable::detail::StableLibrary&);                                        \
  static const torch::stable::detail::StableTorchLibraryInit block_##key(0, &init_##key, #scope, #key); \
  void init_##key(torch::stable::detail::StableLibrary& m)
