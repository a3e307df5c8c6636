import torch

aten = torch.ops.aten


@vendor.register(aten._to_copy.default, decompose=True)
def any_name(x, *, memory_format=None):
    chosen = (
        memory_format if memory_format is not None else torch.contiguous_format  # expect: torch-preserve-memory-format
    )
    return x.clone(memory_format=chosen)


@torch.library.register_fake("aten::empty_like")
def by_text(x, **kwargs):
    return make(x, kwargs.get("memory_format", torch.contiguous_format))  # expect: torch-preserve-memory-format


@register([aten.zeros_like, aten.ones_like.out])
def by_default(x, *, memory_format=torch.contiguous_format):  # expect: torch-preserve-memory-format
    return make(x, memory_format)


def registered_later(x, memory_format=None):
    if memory_format is None:
        memory_format = torch.contiguous_format  # expect: torch-preserve-memory-format
    return make(x, memory_format)


library.impl("clone", registered_later, "Meta")


def meta_full_like(x, memory_format=None):
    return make(x, memory_format or torch.contiguous_format)  # expect: torch-preserve-memory-format


@register(aten.new_empty.default)
def clone_in_name_only(x, memory_format=None):
    return make(x, memory_format or torch.contiguous_format)


@register(aten.rand_like.default)
def preserves(x, memory_format=None):
    assert (memory_format or torch.contiguous_format) == torch.contiguous_format
    if memory_format is None:
        memory_format = torch.preserve_format
    if memory_format == torch.preserve_format and x.is_contiguous():
        memory_format = torch.contiguous_format
    return make(x, memory_format)
