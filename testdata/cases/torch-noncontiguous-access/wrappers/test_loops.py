import torch


def test_last():
    assert torch.ops.loops.only_a_test_wraps(torch.ones(3).contiguous()) == 1
