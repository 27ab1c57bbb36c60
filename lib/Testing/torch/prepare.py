"""Makes what the CPU build of PyTorch lacks to build an extension for ROCm, and to run it in the simulator.

    prepare.py CACHE LINK

That is PyTorch's headers for ROCm, which its own hipify makes of those for CUDA, and device.cpp as a
library. They are kept in CACHE, and LINK comes to point at them.
"""

import hashlib
import importlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

DEVICE = Path(__file__).with_name("device.cpp")
ROCM = Path(os.environ["ROCM_PATH"])


def make_headers(original: Path, folder: Path) -> None:
    """The folders are named as in PyTorch's sources, since hipify goes by that."""
    places = {"c10/cuda": "", "ATen/cuda": "aten/src", "ATen/native/cuda": "aten/src", "THC": "aten/src"}
    places = {name: above for name, above in places.items() if (original / name).exists()}
    for name, above in places.items():
        shutil.copytree(original / name, folder / above / name)
    hipify = importlib.import_module("torch.utils.hipify.hipify_python").hipify
    hipify(project_directory=str(folder), output_directory=str(folder), show_progress=False,
           hip_clang_launch=True, includes=[f"{folder}/*"], ignores=["*/hip/*", "*/ATen/cuda/CUDAConfig.h"])
    for name, above in places.items():
        shutil.rmtree(folder / above / name)
    (folder / "aten/src").rename(folder / "include")
    (folder / "c10").rename(folder / "include/c10")
    # PyTorch's CMake writes these two.
    (folder / "include/c10/hip/impl/hip_cmake_macros.h").write_text("#define C10_HIP_BUILD_SHARED_LIBS\n")
    features = {"CUDNN": 0, "CUSPARSELT": 0, "HIPSPARSELT": 0, "MAGMA": 0, "ROCM": 1}
    (folder / "include/ATen/hip/HIPConfig.h").write_text(
        "".join(f"#define AT_{name}_ENABLED() {value}\n" for name, value in features.items()))


def make_device(torch: Any, builder: Any, folder: Path) -> None:
    # These differ from release to release.
    errors = (folder / "include/c10/hip/HIPException.h").read_text()
    parameters = re.findall(r"void c10_\w+_check_implementation\(([^)]*)\)", errors)[0]
    parameters = re.sub(r"\s*=[^,]*|\n", "", parameters)
    libraries = [builder.TORCH_LIB_PATH, ROCM / "lib"]
    (folder / "lib").mkdir()
    subprocess.run([
        "c++", "-std=c++20", "-O1", "-w", "-shared", "-fPIC", DEVICE, "-o", folder / "lib/libc10_hip.so",
        "-DUSE_ROCM=1", "-D__HIP_PLATFORM_AMD__=1", f"-DWAVELIFT_CHECK_PARAMETERS={parameters}",
        *["-DWAVELIFT_CAPTURES_LOGS"] * ("ErrorLogCapture" in errors),
        f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}",
        *(f"-I{path}" for path in [folder / "include", ROCM / "include", *builder.include_paths()]),
        *(f"{flag}{path}" for path in libraries for flag in ("-L", "-Wl,-rpath,")),
        "-Wl,-soname,libc10_hip.so,--no-undefined", "-lc10", "-ltorch_cpu", "-lamdhip64"], check=True)
    (folder / "lib/libtorch_hip.so").symlink_to("libc10_hip.so")


def main(cache: Path, link: Path) -> None:
    try:
        torch, builder = map(importlib.import_module, ["torch", "torch.utils.cpp_extension"])
    except ImportError as error:
        sys.exit(f"{sys.executable} needs the CPU build of PyTorch, and setuptools: {error}")
    if torch.version.cuda or torch.version.hip:
        sys.exit(f"{sys.executable} has a PyTorch for GPUs; the simulator needs the CPU build")
    if importlib.import_module("torch.utils.hipify").__version__.startswith("1."):
        sys.exit(f"PyTorch {torch.__version__} is too old for the simulator, which needs one with hipify 2")
    key = f"{torch.__file__} {torch.__version__} {ROCM} {DEVICE.read_text()} {Path(__file__).read_text()}"
    folder = cache / hashlib.sha256(key.encode()).hexdigest()[:16]
    if not folder.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            draft = Path(scratch, "draft")
            headers = next(path for path in builder.include_paths() if Path(path, "c10/cuda").is_dir())
            make_headers(Path(headers), draft)
            make_device(torch, builder, draft)
            # Another run may have been quicker.
            if not folder.exists():
                draft.rename(folder)
    link.unlink(missing_ok=True)
    link.symlink_to(folder)


main(*map(Path, sys.argv[1:]))
