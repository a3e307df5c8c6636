import torch


def wrapped(values):
    values = values.float().contiguous()
    return torch.ops.loops.wrapped(values)


def half_wrapped(first, second):
    return torch.ops.loops.half_wrapped(first.contiguous(), second)
