# What the names of the standard library, PyTorch and Vulkan mean to the models, the rules and
# the witnesses. checks/models/Traits.def says what each trait means.
#
# Names have no template arguments, and may be globs. A project's configuration does not change
# this table.

# The traits of each name.
names:
  # Containers and views.
  std::array: [sequence, owns-elements, witness-array]
  std::deque: [sequence, owns-elements, witness-sequence]
  std::initializer_list: [sequence, immutable, witness-sequence]
  std::list: [sequence, witness-sequence]
  std::queue: [sequence]
  std::stack: [sequence]
  std::span: [sequence, witness-view]
  std::vector: [sequence, owns-elements, witness-sequence, essential]
  std::basic_string: [text, owns-elements, witness-text]
  std::basic_string_view: [text, witness-text]
  c10::basic_string_view: [witness-text]
  c10::ArrayRef: [modelled, sequence, witness-view]
  c10::HeaderOnlyArrayRef: [modelled, sequence, witness-view]
  "*ArrayRef": [immutable]
  c10::IListRef: [witness-view]
  c10::List: [modelled, sequence, witness-sequence]
  c10::SmallVector: [witness-sequence]
  c10::SmallVector*: [modelled, sequence, owns-elements]
  vk::ArrayProxy: [sequence, immutable, witness-view]
  vk::ArrayProxyNoTemporaries: [sequence, immutable]

  # Wrappers of one value.
  std::optional: [optional]
  std::expected: [optional]
  c10::optional: [modelled, optional]
  c10::OptionalArrayRef: [modelled, optional]
  std::unique_ptr: [smart-pointer, witness-owner]
  std::shared_ptr: [smart-pointer, witness-owner]
  std::__shared_ptr: [smart-pointer]
  std::__shared_ptr_access: [smart-pointer]
  c10::intrusive_ptr: [modelled, smart-pointer, witness-owner]
  c10::MaybeOwned: [modelled, smart-pointer]
  std::pair: [witness-pair]
  std::function: [witness-callback]
  vk::Optional: [witness-null]

  # Tensors, and what describes them.
  at::Tensor: [modelled, tensor, witness-torch-value, essential]
  at::TensorBase: [modelled, tensor, witness-torch-value]
  torch::stable::Tensor: [modelled, tensor, tensor-handle, witness-torch-value]
  c10::TensorImpl: [modelled, tensor, witness-torch-value, essential]
  c10::Device: [modelled, witness-torch-value]
  c10::DispatchKeySet: [modelled, witness-torch-value]
  c10::SymInt: [modelled, witness-torch-value]
  c10::TensorOptions: [modelled, witness-torch-value]
  c10::Scalar: [witness-torch-value]
  c10::Storage: [witness-torch-value]
  caffe2::TypeMeta: [witness-torch-value]

  # Namespaces.
  __gnu_cxx: [has-models]
  at: [has-models, torch-namespace, essential]
  c10: [has-models, torch-namespace, essential]
  google: [has-models]
  std: [has-models, essential]
  torch: [has-models, torch-namespace]
  vk: [essential]

  # Vulkan's handles that are not in a list below.
  VkDevice: [device-handle, essential]

  # PyTorch's operators, without their scope.
  "*_like": [keeps-sizes]
  "[a-z]*_like": [copy-like]
  _to_copy: [keeps-sizes, copy-like]
  abs: [keeps-sizes, may-allocate]
  arange: [may-allocate, gives-contiguous]
  clone: [keeps-sizes, may-allocate, copy-like]
  contiguous: [keeps-sizes, may-allocate, gives-contiguous]
  empty: [factory, may-allocate, gives-contiguous]
  empty_strided: [factory, may-allocate]
  full: [factory, may-allocate, gives-contiguous]
  neg: [keeps-sizes, may-allocate]
  ones: [factory, may-allocate, gives-contiguous]
  rand: [factory, may-allocate, gives-contiguous]
  randn: [factory, may-allocate, gives-contiguous]
  to: [keeps-sizes, may-allocate, copy-like]
  toType: [keeps-sizes, may-allocate]
  type_as: [keeps-sizes, may-allocate]
  zeros: [factory, may-allocate, gives-contiguous]

# More names, listed under their trait.
traits:
  modelled:
    [at::detail::make_tensor*, c10::IValue, c10::KernelFunction, c10::asIntArrayRef*, c10::detail,
     c10::guts, c10::impl::call_functor*, c10::impl::detail, c10::impl::make_boxed*,
     c10::impl::wrap_kernel*, c10::integer_range, c10::irange*, c10::make_intrusive*,
     c10::multiply_integers*, c10::operator*, c10::str, ska, ska_ordered, torch::CppFunction,
     torch::Library, torch::class_, torch::detail, torch::stable::detail]
  keyed: [std::map, std::multimap, std::multiset, std::set, std::unordered_map, std::unordered_set]
  witness-default: [std::tuple, std::variant, std::weak_ptr]
  witness-filled: [DLContext, DLDataType, DLDevice, DLTensor, VkExtent*, "vk::Extent*"]
  hpp-resource: [vk::Buffer, vk::BufferView, vk::DeviceMemory, vk::Image, vk::ImageView]
  shares-memory: ["vk::Export*", "vk::Import*"]
  device-handle: [VkCommandPool, VkInstance, VkPhysicalDevice, VkQueue, VmaAllocator]
  resource-handle:
    [VkBuffer, VkBufferView, VkCommandBuffer, VkDescriptorPool, VkDescriptorSet,
     VkDescriptorSetLayout, VkDeviceMemory, VkEvent, VkFence, VkFramebuffer, VkImage, VkImageView,
     VkPipeline, VkPipelineCache, VkPipelineLayout, VkQueryPool, VkRenderPass, VkSampler,
     VkSemaphore, VkShaderModule]
  unwraps: [ValueOrDie, Value, get, unwrap, value]

  keeps-sizes: [alias, detach, relu, tensor_data, variable_data]
  keeps-numel: [flatten, permute, ravel, reshape, squeeze, t, transpose, unsqueeze, view]
  reshapes-in-place: [as_strided_, set_*, squeeze_, t_, transpose_, unsqueeze_]
  needs-an-element: [max, min]
  may-allocate:
    [add, cat, cpu, cuda, cumsum, div, index_select, matmul, mean, mm, mul, nonzero, 'operator\*',
     operator+, operator-, operator/, repeat, stack, sub, sum, tensor, to_dense]
  may-return-itself: [contiguous, cpu, cuda, to, toType, to_dense, type_as]
  gives-view:
    [alias, detach, expand, expand_as, narrow, permute, select, slice, squeeze, t, transpose,
     unsqueeze, view, view_as]
  keeps-strides: [alias, detach, squeeze, tensor_data, unsqueeze, variable_data]
  copies-strided: [contiguous, expect_contiguous, flatten, ravel, reshape, reshape_as]
  assigns-elements: ['operator\*=', operator+=, operator-=, operator/=]
  leaves-values:
    [_coalesced_, detach_, rename_, requires_grad_, resize_output_check, set_requires_grad,
     share_memory_]
  tensor-sink: ["*data_ptr", as_strided, is_alias_of, storage]

  constructs:
    [emplace*, make_intrusive, make_optional, make_shared, make_tensor, make_tensor_base,
     make_unique]
  pure: [div, ldiv, lldiv, llround, lrint, lround, memcmp, memcpy, memmove]
  vulkan-command: ["vk[A-Z]*", "vma[A-Z]*"]
  creates: [vkAllocate*, vkCreate*, vmaAllocate*, vmaCreate*]
  exports: ["nanobind::*::def*", "pybind11::*::def*"]
  stops: [die, raise]
  walks-range:
    ["*Memcpy*", "*Memset*", accumulate, copy, copy_n, exclusive_scan, fill, fill_n, inclusive_scan,
     inner_product, iota, max_element, memcpy, memmove, memset, min_element, partial_sum, reduce,
     sort, transform]
  writes-first:
    ["*Memcpy*", "*Memset*", "atomic[A-Z]*", fastAtomicAdd, fill, fill_n, "gpuAtomic*", iota, memcpy,
     memmove, memset, sort]
  writes-last: [copy, copy_n, exclusive_scan, inclusive_scan, partial_sum, transform]
  launches:
    [__cudaPushCallConfiguration, __hipPushCallConfiguration, cudaConfigureCall,
     cudaLaunchCooperativeKernel, cudaLaunchKernel, hipConfigureCall, hipLaunchCooperativeKernel,
     hipLaunchKernel]
  sets-device: [ExchangeDevice, SetDevice, cudaSetDevice, hipSetDevice, set_device]
  gives-default-stream: [getDefaultCUDAStream, "getDefaultHIPStream*"]
  checks-no-size:
    ["c10_*_check_implementation", "check*Contiguous", "check*Defined", checkDeviceType, checkLayout,
     "check*SameGPU", "check*SameType", "checkScalarType*"]
  gives-element: [at, back, emplace_back, front]
  adds-elements: ["*_back", assign, emplace, insert]
  drops-elements: [assign, clear, erase, pop_back, resize]
  hands-over: [release, swap]
  may-be-null: [pAllocator, pNext]

  # Types, with their scope.
  integer: [short, int, long, c10::SymInt]
  extent: [long, long long, c10::SymInt]
  real: [double, float]
  adaptor: [std::queue, std::stack]
  map: ["*map"]
  iterator: [__gnu_cxx::__normal_iterator, "std::_*_iterator*", std::__wrap_iter]
  no-value: ["*::nullopt_t", std::unexpect_t, std::unexpected]
  function-wrapper: [c10::function_ref, std::function]
  tensor-handle: [at::Tensor, at::TensorBase]
  accessor: ["*TensorAccessor*"]
  carrier: [at::OptionalTensorRef, at::TensorArg, c10::IListRef*, std::pair, std::tuple]
  stream: [CUstream_st, ihipStream_t]
  storage-handle: [c10::DataPtr, c10::Storage]
  kernel-library: [torch::Library, torch::stable::detail::StableLibrary]
  kernel-registrar: [torch::detail::TorchLibraryInit, torch::stable::detail::StableTorchLibraryInit]
  python-module: [nanobind::module_, pybind11::module, pybind11::module_]
  tensor-impl: [at::TensorImpl, c10::TensorImpl]
  names-device: [c10::Device, c10::DeviceType, c10::TensorOptions]
  kind-enum: [DeviceType, DispatchKey, Layout]
  operator-namespace: [at, torch, torch::stable]
  operator-scope: [at, at::Tensor, at::symint, torch, torch::stable]
  dispatchable: [VkCommandBuffer, VkDevice, VkQueue]
  command-size: [VkDeviceSize, uint32_t]
  drivers-answer:
    [VkMemoryRequirements*, VkPhysicalDevice*, vk::MemoryRequirements*, vk::PhysicalDevice*]

  # Functions, with their scope.
  invokes: [std::async, std::bind, std::invoke, std::jthread::jthread, std::thread::thread]
  splits-range: [at::parallel_for, torch::stable::parallel_for]
  makes-tuple: [std::make_pair, std::make_tuple, std::pair::pair, std::tuple::tuple]
  makes-reference: [std::cref, std::ref]
  records: [PFN_vkCmd*, "vk::*CommandBuffer::*", vkCmd*]
  creates-image: ["vk::*Device::createImage", "vk::*Device::createImageUnique", vkCreateImage, vmaCreateImage]
  dispatches:
    ["vk::*CommandBuffer::dispatch", "vk::*CommandBuffer::dispatchBase*", vkCmdDispatch,
     vkCmdDispatchBase*]
  registers:
    [torch::Library::def, torch::Library::impl, torch::stable::detail::StableLibrary::def,
     torch::stable::detail::StableLibrary::impl]
  defaults-to-contiguous: [at::empty, at::empty_symint, at::symint::empty]
  may-test-operands: [at::TensorArg::*, at::TensorGeometry*, at::TensorIterator*, at::infer_size*]

  # Algorithms and arithmetic, without their scope.
  accumulates: [accumulate, reduce]
  quantifies: [all_of, any_of, none_of]
  finds: [find, lower_bound, upper_bound]
  counts-elements: [count, count_if]
  tests-elements: [equal, find_if, find_if_not, max_element, min_element]
  forwards: [forward, move]
  absolute: [abs, labs, llabs]
  rounds-up: [ceil, ceilf]
  rounds-to-nearest: [round, roundf]
  rounds-down: [floor, floorf]
  detects-overflow: [__builtin_add_overflow, __builtin_mul_overflow]
  transfers-items: [fread, fwrite]

  # Methods of containers and wrappers.
  gives-length: [length, size, ssize]
  gives-begin: [begin, cbegin, crend, data, rend]
  gives-end: [cend, crbegin, end, rbegin]
  gives-last: [back, top]
  gives-list: [asIntArrayRef*, vec]
  gives-few: [first, last]
  gives-slice: [slice, subspan]
  compares: [equals, operator!=, operator==]
  sets-capacity: [reserve, shrink_to_fit]
  appends: [emplace_back, push, push_back]
  replaces-object: [assign, operator=, resize, swap]
  tests-key: [contains, count]
  adds-key: [emplace, insert, insert_or_assign, try_emplace]
  lends-memory: [c_str, data, get]
  reads-no-element: [empty, has_value, size]
  gives-pointer: ["*_pointer_cast", get, operator->, release]
  gives-value: ['operator\*', operator->, value]
  gives-referent: [get, operator cast]
  gives-integer: [as_int_unchecked, expect_int, guard_int]

  # Methods of tensors, storages and options.
  gives-impl: [getIntrusivePtr, unsafeGetTensorImpl]
  gives-rank: [dim, ndimension]
  gives-item-size: [element_size, itemsize]
  lends-shape: [sizes, strides, sym_sizes, sym_strides]
  shares-no-memory: ["*_", "*sizes", device, options]
  needs-storage: [is_alias_of, storage]
  needs-data: ["*accessor*", "*data_ptr"]
  gives-data: [data, data_ptr_impl, mutable_data]
  may-test-tensor: ["*accessor*", is_nonzero, is_same_size, item, type]
  in-place: ["*_", "*resize*", set_data, set_size*]
  changes-metadata: ["*_", "*resize*", Reshape, set_s*]
  takes-shape: [reshape, view]
  takes-device: [to, type_as]
  sets-strides: [as_strided, empty_strided]
  tests-strides: [support_as_strided, supports_as_strided]
  makes-options: [TensorOptions, device, dtype, layout]
  gives-strides: ["*stride", "*strides", suggest_memory_format]
  gives-offset: ["*storage_offset"]
  compares-tensors: [is_alias_of, is_same, is_set_to]
  element-type: [float, long, int, double, unsigned char, bool, c10::Half]
  count-name: ["*cols", "*columns", "*elements", "*rows", len, n, n_*, ne, "ne[0-9]*", num*, total*]
  output-name: ["*_out", "*_output", dst, out, out_*, output*, result*]

  # Words.
  guard-word:
    [abort, assert, check, debugbreak, debugtrap, enforce, ensure, expect, fail, fatal, panic,
     require, throw, validate, verify]
  layout-word:
    [channels, contig, dense, dim, format, layout, mkldnn, nested, numel, overlap, quantiz, size,
     sparse, stride]
  dense-word: [contiguous, dense, overlap]
  device-guard-word: [cudaguard, cuda_guard, deviceguard, device_guard, hipguard, streamguard]
  group-limit-word:
    [maxcomputeworkgroupcount, max_compute_work_group_count, max_compute_workgroup_count,
     maxgroupcount, max_group_count, maxworkgroupcount, max_work_group_count, max_workgroup_count]
  size-word: [bytes, count, length, numel, size]
  not-size-word: [align, idx, index, offset, stride]
  last-index-word: [last, limit, max, minus]
  set-up-word: [begin, compile, create, init, load, open, prepare, setup, set_up, start]
  position-word: [_id, axis, family, flags, idx, index, offset]

# What a witness passes for a type whose first or smallest value would make a call invalid.
witness-values:
  c10::ScalarType: c10::ScalarType::Float
  vk::Format: vk::Format::eR32G32B32A32Sfloat
  VkBufferUsageFlags: VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
  VkFormat: VK_FORMAT_R32G32B32A32_SFLOAT
  VkImageType: VK_IMAGE_TYPE_2D
  VkImageUsageFlags: VK_IMAGE_USAGE_STORAGE_BIT
  VkMemoryPropertyFlags: VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
