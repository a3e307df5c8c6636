# Which tensors have storage. A .backend-tidy.yaml can change or add any entry.
#
# storage        none: storage() throws; placeholder: it works, but the data
#                pointer is useless; real (the default)
# strides        whether as_strided works (default true)
# label          the name in messages (default: the entry's own)
# tests          methods of Tensor, TensorImpl and Device that ask for it
# conversions    methods of Tensor that give it
# dispatch-keys  keys whose kernels get it (default for a device: "*NAME")

# By enumerator of c10::DeviceType.
devices:
  CPU: {tests: [is_cpu], conversions: [cpu]}
  CUDA: {tests: [is_cuda], conversions: [cuda]}
  HIP: {tests: [is_hip], conversions: [hip]}
  HPU: {tests: [is_hpu]}
  MAIA: {tests: [is_maia]}
  MPS: {tests: [is_mps]}
  MTIA: {tests: [is_mtia]}
  ORT: {tests: [is_ort]}
  VE: {tests: [is_ve], conversions: [ve]}
  XPU: {tests: [is_xpu]}
  # Each backend decides for itself, and says so in its configuration.
  PrivateUse1: {tests: [is_privateuseone]}
  IPU: {storage: none, strides: false, tests: [is_ipu]}
  Metal: {storage: none, tests: [is_metal], conversions: [metal]}
  Vulkan: {storage: none, tests: [is_vulkan], conversions: [vulkan]}
  Lazy: {storage: placeholder, strides: false, tests: [is_lazy]}
  Meta: {storage: placeholder, tests: [is_meta], conversions: [meta]}
  # Before September 2022, XLA had no storage at all.
  XLA: {storage: placeholder, strides: false, tests: [is_xla]}

# By enumerator of c10::Layout.
layouts:
  Strided:
    conversions: [to_dense]
    dispatch-keys: [CPU, CUDA, HIP, MPS, XPU, PrivateUse1]
  Sparse:
    storage: none
    label: sparse COO
    tests: [is_sparse]
    conversions: [to_sparse]
    dispatch-keys: [Sparse, "Sparse{CPU,CUDA,HIP,Meta,MPS,PrivateUse1,XPU}"]
  SparseCsr:
    storage: none
    label: sparse CSR
    tests: [is_sparse_csr]
    conversions: [to_sparse_csr]
    dispatch-keys: [SparseCsr*]
  SparseCsc: {storage: none, label: sparse CSC, conversions: [to_sparse_csc]}
  SparseBsr: {storage: none, label: sparse BSR, conversions: [to_sparse_bsr]}
  SparseBsc: {storage: none, label: sparse BSC, conversions: [to_sparse_bsc]}
  Mkldnn:
    storage: none
    label: MKLDNN
    tests: [is_mkldnn]
    conversions: [to_mkldnn]
    dispatch-keys: [MkldnnCPU]

# Tensors that wrap another, on any device.
wrappers:
  Functorch:
    storage: none
    label: functorch-wrapped
    dispatch-keys: [Batched, FuncTorchBatched, FuncTorchGradWrapper]

# A kernel for one of these is chosen by any one argument, so its first tensor
# need not be on the kernel's device.
cross-device-operators:
  - copy
  - copy_
  - _copy_from
  - _copy_from_and_resize
  - _to_copy
  - to
  - "*_like"
  - new_*
  - _pin_memory
  - is_pinned
