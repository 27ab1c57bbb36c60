"""Knows only CUDA, as most such scripts do."""
import subprocess

from setuptools import setup
from torch.utils.cpp_extension import CUDA_HOME, BuildExtension, CUDAExtension

if CUDA_HOME is None:
    raise RuntimeError("nvcc was not found")
if "release 1" not in subprocess.check_output([CUDA_HOME + "/bin/nvcc", "-V"], text=True):
    raise RuntimeError("CUDA 10 or later is needed")

setup(
    name="rows",
    packages=["rows"],
    ext_modules=[CUDAExtension(
        "rows._C", ["csrc/rows.cpp", "csrc/rows_cuda.cu"],
        extra_compile_args={"cxx": ["-O0", "-std=c++17"], "nvcc": [
            "-O2", "--use_fast_math", "--expt-relaxed-constexpr", "-gencode", "arch=compute_80,code=sm_80",
            "-U__CUDA_NO_HALF_CONVERSIONS__", "-DTHREADS=128"]})],
    cmdclass={"build_ext": BuildExtension})
