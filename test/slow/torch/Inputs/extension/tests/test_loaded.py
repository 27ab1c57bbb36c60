from pathlib import Path

import torch
from torch.utils.cpp_extension import load


def test_reverse():
    source = Path(__file__).parent / "../jit/reverse.cu"
    load("jit", [str(source.resolve())], extra_cuda_cflags=["--use_fast_math", "-lineinfo"], is_python_module=False)
    values = torch.arange(128, device="cuda")
    torch.ops.jit.reverse(values)
    assert torch.equal(values.cpu(), torch.arange(128).view(4, 32).flip(1).flatten())
