"""Which real headers the tables come from, and which of their names are public."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

from declarations import Declaration, read

HIP_HEADERS = """
    hip/hip_runtime.h hip/hip_deprecated.h hip/hip_gl_interop.h hip/hip_fp16.h hip/hip_bf16.h hip/hip_fp8.h
    hip/hip_fp6.h hip/hip_fp4.h hip/hip_complex.h hip/hip_math_constants.h hip/hiprtc.h hipblas/hipblas.h
    hipblaslt/hipblaslt.h hipsparse/hipsparse.h hipsolver/hipsolver.h hipfft/hipfft.h hipfft/hipfftXt.h
    hiprand/hiprand.h hiprand/hiprand_kernel.h hiprand/hiprand_mtgp32_host.h rccl/rccl.h roctracer/roctx.h
    """.split()

CUDA_HEADERS = """
    cuda.h cuda_runtime.h cuda_profiler_api.h cudaProfiler.h cuda_gl_interop.h cudaGL.h library_types.h
    cuda_occupancy.h cuda_fp16.h cuda_bf16.h cuda_fp8.h cuda_fp6.h cuda_fp4.h cuComplex.h math_constants.h
    cublas_v2.h cublasLt.h cublasXt.h cusparse.h cusolverDn.h cusolverSp.h cusolverRf.h cusolverMg.h
    cusolverSp_LOWLEVEL_PREVIEW.h cufft.h cufftXt.h curand.h curand_kernel.h curand_mtgp32_host.h
    curand_mtgp32dc_p_11213.h nvrtc.h nccl.h nvtx3/nvToolsExt.h nvtx3/nvToolsExtCuda.h
    nvtx3/nvToolsExtCudaRt.h cudnn.h nvJitLink.h
    """.split()

# Each table, the files that its names are declared in, and what the public ones look like.
LIBRARIES = [
    ("driver", r"cuda\.h|cudaGL\.h|cudaProfiler\.h", r"cu[A-Z]|CU|cuda[A-Z]|cuuint"),
    ("half", r"cuda_(fp16|bf16|fp8|fp6|fp4)\.h(pp)?", r"(__)?(nv|NV)_|CUDART_"),
    ("complex", r"cuComplex\.h", r"(make_)?cu[A-Z]"),
    ("constants", r"math_constants\.h", r"CUDART_"),
    ("cublaslt", r"cublasLt\.h", r"cublas|CUBLAS"),
    ("cublas", r"cublas.*", r"cublas|CUBLAS"),
    ("cusparse", r"cusparse.*", r"cusparse|CUSPARSE|(bsr|csr|prune|color)\w*Info(_t)?$"),
    ("cusolver", r"cusolver.*", r"cusolver|CUSOLVER|cudaLibMg|CUDALIBMG|"
                                r"(syevj|gesvdj|csr\w+)Info(_t)?$"),
    ("cufft", r"cufft.*|cudalibxt\.h", r"cufft|CUFFT|cuda(Lib)?XtDesc"),
    ("curand", r"curand.*", r"curand(?!Distribution(Shift|M2Shift)|Histogram|_(box|discrete_|poisson_))|"
                            r"CURAND_(?!2P|SQRT|PI_|MRG|XORWOW)|"
                            r"mtgp32(_kernel_params|_params_fast|dc_params)|"
                            r"skipahead(_s\w*sequence)?$"),
    ("nvrtc", r"nvrtc\.h", r"nvrtc|NVRTC"),
    ("nvjitlink", r"nvJitLink\.h", r"nvJitLink|NVJITLINK"),
    ("nccl", r"nccl\.h", r"nccl|NCCL"),
    ("nvtx", r"nvtx3/nvTools\w+\.h", r"nvtx|NVTX"),
    ("cudnn", r"cudnn.*", r"cudnn|CUDNN"),
    ("runtime", r"(crt/)?\w+\.h(pp)?", r"(make_)?cuda[A-Z]|CUDA_|CUDART|CU[a-z]"),
]

INTEGER = re.compile(r"[( ]*(- )?(0[xX][0-9a-fA-F]+|\d+)[uUlL]*( << \d+[uU]?)?[) ]*")


def compiler_flags() -> list[str]:
    resources = subprocess.check_output(["clang-22", "-print-resource-dir"], text=True).strip()
    return ["-resource-dir", resources]


def resolve_macros(found: dict[str, Declaration]) -> dict[str, Declaration]:
    """Describes a macro that stands for another name, or for an integer, as what it stands for."""
    def resolve(macro: Declaration, hops: int) -> Declaration:
        if macro.kind != "macro" or not hops:
            return macro
        if integer := INTEGER.fullmatch(macro.body):
            digits, shift = integer[2], re.sub(r"\D", "", integer[3] or "0")
            value = int(digits, 16 if "x" in digits.lower() else 10) << int(shift)
            return replace(macro, kind="enumerator", value=-value if integer[1] else value)
        other = found.get(re.sub(r"^(?:__CUDA\w*_API_PT\w+ )?\( (\w+) \)$", r"\1", macro.body))
        if other and other is not macro:
            return replace(resolve(other, hops - 1), name=macro.name, file=macro.file)
        return macro
    return {name: resolve(declaration, hops=4) for name, declaration in found.items()}


def read_rocm(include: Path) -> dict[str, Declaration]:
    flags = ["-x", "hip", "--cuda-host-only", f"--rocm-path={include.parent}", "--offload-arch=gfx90a"]
    return resolve_macros(read(HIP_HEADERS, str(include), [*compiler_flags(), *flags]))


def read_cuda(include: Path, newest: Path) -> dict[str, Declaration]:
    """Reads as a host compiler does, and again as nvcc does for what only that sees."""
    headers = [header for header in CUDA_HEADERS if (include / header).exists()]
    # Debian packages libcu++, which the headers need but the tables do not, apart from the toolkit.
    flags = [*compiler_flags(), "-idirafter", str(newest / "cccl")]
    as_nvcc = ["-x", "cuda", "--cuda-host-only", "-nocudainc", "-nocudalib", "-D__CUDACC__"]
    found = read(["cuda_runtime.h", "cuda_fp16.h", "cuda_bf16.h", "curand_kernel.h"], str(include),
                 [*flags, *as_nvcc])
    host = read(headers, str(include), [*flags, "-x", "c++"])
    for name, declaration in host.items():
        if name in found and not declaration.file.startswith("cuda_device_runtime"):
            declaration.overloads += [o for o in found[name].overloads
                                      if o.is_template and o not in declaration.overloads]
    return resolve_macros(found | host)


def library_of(declaration: Declaration) -> str | None:
    """The table that a name belongs in, if it is public."""
    for library, files, public in LIBRARIES:
        if re.fullmatch(files, declaration.file):
            return library if re.match(public, declaration.name) else None
    return None


def cuda_release(found: dict[str, Declaration]) -> str:
    version = found["CUDART_VERSION"].value or 0
    return f"{version // 1000}.{version % 1000 // 10}"


def rocm_release(include: Path) -> str:
    text = (include / "rocm-core/rocm_version.h").read_text()
    return ".".join(re.findall(r"#define ROCM_VERSION_(?:MAJOR|MINOR|PATCH)\s+(\d+)", text))
