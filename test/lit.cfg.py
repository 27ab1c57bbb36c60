"""lit's configuration. docs/testing.md lists the substitutions and features."""

import os
import shutil

import lit.formats

config.name = "wavelift"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".hip", ".test"]
config.excludes = ["Inputs", "harness", "unit"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = os.path.join(config.build_dir, "test")

rocm = os.environ.get("ROCM_PATH") or config.rocm_path or os.path.join(config.build_dir, "rocm")
harness = os.path.join(config.test_source_root, "harness")
search_path = [os.path.join(config.build_dir, "bin"), config.llvm_bin_dir, os.environ["PATH"]]
config.environment.update(
    PATH=os.pathsep.join(search_path),
    ROCM_PATH=rocm,
    XDG_CACHE_HOME=os.path.join(config.test_exec_root, "cache"),
    PYTHONPATH=harness,
    PYTHONDONTWRITEBYTECODE="1",
)
passed_on = ("SAN_OPTIONS", "WAVELIFT_COMPILE_AFTER")
config.environment.update({name: value for name, value in os.environ.items() if name.endswith(passed_on)})

hip = f"clang++ -x hip -std=c++17 --rocm-path={rocm} -I{harness}"
config.substitutions += [
    ("%fixture", f"python3 {harness}/fixture.py %s %t"),
    ("%hipcc", f"{hip} --offload-arch=gfx90a --offload-arch=gfx1100"),
    ("%hip-syntax", f"{hip} --offload-arch=gfx90a -fsyntax-only"),
    ("%host-flags", f"-D__HIP_PLATFORM_AMD__ -isystem {rocm}/include"),
    ("%harness", harness),
    ("%rocm", rocm),
    ("%root", config.source_dir),
    ("%build", config.build_dir),
]

if os.path.exists(os.path.join(rocm, "include", "hip", "hip_runtime.h")):
    config.available_features.add("rocm")
if os.path.exists(os.path.join(config.build_dir, "torch", "bin", "pytest")):
    config.available_features.add("torch")
if shutil.which("nvcc"):
    config.available_features.add("nvcc")

# The second tier is a folder of its own, which the first leaves out.
if not lit_config.params.get("slow"):
    config.excludes.append("slow")
