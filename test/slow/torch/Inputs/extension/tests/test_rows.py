import pytest
import torch

import rows


@pytest.mark.parametrize("dtype", [torch.float16, torch.float32, torch.float64])
def test_sums(dtype):
    values = torch.randint(-3, 4, (300, 5), device="cuda").to(dtype).t()
    # The limit needs all of its 64 bits.
    assert torch.equal(torch.ops.rows.sums(values, 1 << 32), values.sum(1))


def test_positives():
    values = torch.randn(512, device="cuda")
    assert torch.ops.rows.positives(values).tolist() == (values > 0).view(-1, 32).sum(1).tolist()
