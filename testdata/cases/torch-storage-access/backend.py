import torch

NO_STORAGE = ("xla", "lazy")


def tested(t):
    if t.device.type == "vulkan":
        return t.untyped_storage()  # expect: torch-storage-access
    return t.is_sparse and t.data_ptr()  # expect: torch-storage-access


def asserted(self):
    assert self.weight.layout == torch.sparse_csr
    return self.weight._typed_storage()  # expect: torch-storage-access


def converted(t):
    moved = t.to("vulkan")
    moved.storage()  # expect: torch-storage-access
    t.to_sparse().storage()  # expect: torch-storage-access
    moved = moved.cpu()
    moved.storage()


def inverted(t):
    if torch._C._has_storage(t):
        return 0
    return t.storage().nbytes()  # expect: torch-storage-access


def listed_in_a_constant(t):
    kind = t.device.type
    if kind in NO_STORAGE:
        raise ValueError(kind)
    size = t.storage().size()  # expect: torch-storage-access
    return size


def listed_in_a_chain(tensors):
    for t in tensors:
        if t.is_xla:
            continue
        elif t.is_mkldnn:
            return None
        yield [t.storage() for _ in range(2)]  # expect: torch-storage-access


def suppressed(t):
    return t.is_ipu and t.storage()  # noqa: E501, torch-storage-access


def suppresses_another_rule(t):
    return t.is_ipu and t.storage()  # noqa: E501  # expect: torch-storage-access


def guarded(t):
    if t.device.type in NO_STORAGE or not torch._C._has_storage(t):
        return None
    return t.storage()


def guarded_out_of_sight(t):
    if t.is_xla or t.is_lazy or lacks_storage(t):
        return None
    return t.storage()


def only_devices_with_storage(t):
    if t.is_xla or t.is_lazy:
        return None
    return t.storage() if t.device.type in ("cpu", "cuda") else None


def one_exclusion_is_no_list(t):
    return None if t.is_sparse else t.storage()


def reassigned(t, other):
    if t.is_vulkan:
        other.storage()
        t = t.cpu()
        return t.storage()
    return t.is_sparse and t._values().data_ptr()


def on_purpose(self, t):
    with self.assertRaises(RuntimeError):
        t.to_sparse().storage()
    try:
        return t.is_vulkan and t.storage()
    except NotImplementedError:
        return None


def placeholder(t):
    return t.is_meta and t.storage().size()


def quantized_bytes(tensor):
    if tensor.device.type in ("xla", "meta"):
        return None
    if tensor.is_quantized:
        return tensor.storage()
    return None
