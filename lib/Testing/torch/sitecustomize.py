"""Makes the CPU build of PyTorch pass for one for ROCm, whose one GPU is the simulator.

Python runs this as it starts. It changes each of PyTorch's modules just after that is imported.
"""

import contextlib
import ctypes
import importlib.machinery
import os
import sys
import types
from pathlib import Path
from typing import Any, Callable, Dict, Optional

PREPARED = Path(__file__).with_name("prepared")
ARCH = os.environ.get("WAVELIFT_ARCH", "gfx90a")


def before_torch(folder: Path) -> None:
    # PyTorch's own library brings the C++ library that it needs. It asks just once which devices there are.
    ctypes.CDLL(str(folder / "lib/libtorch_cpu.so"))
    ctypes.CDLL(str(PREPARED / "lib/libc10_hip.so"), ctypes.RTLD_GLOBAL)


def after_torch(torch: Any) -> None:
    torch.version.hip = "7.2.0"
    capability = (9, 0) if ARCH.startswith("gfx9") else (int(ARCH[3:5]), 0)
    properties = types.SimpleNamespace(
        name="wavelift simulator", gcnArchName=ARCH, major=capability[0], minor=0, total_memory=16 << 30,
        multi_processor_count=16, warp_size=64 if ARCH.startswith("gfx9") else 32)
    stream = types.SimpleNamespace(cuda_stream=0, synchronize=lambda: None, wait_stream=lambda other: None)
    answers = {
        "is_available": True, "is_initialized": True, "is_bf16_supported": True, "_is_compiled": True,
        "device_count": 1, "current_device": 0, "_exchange_device": 0, "_maybe_exchange_device": 0,
        "get_device_properties": properties, "get_device_name": properties.name,
        "get_device_capability": capability, "current_stream": stream, "default_stream": stream,
        "is_current_stream_capturing": False, "memory_allocated": 0, "max_memory_allocated": 0,
        "get_rng_state": torch.zeros(0, dtype=torch.uint8), "stream": contextlib.nullcontext(),
        # Random numbers are the CPU's, and each copy to the host waits for the kernels.
        **dict.fromkeys(["_lazy_init", "init", "set_device", "synchronize", "empty_cache", "manual_seed",
                         "manual_seed_all", "set_rng_state", "reset_peak_memory_stats"]),
    }

    def giving(answer: Any) -> Callable[..., Any]:
        return lambda *arguments, **options: answer

    for name, answer in answers.items():
        setattr(torch.cuda, name, giving(answer))
    torch._C._cuda_getCurrentRawStream = giving(0)
    plain = torch.compile

    def compile_without_triton(*model: Any, mode: Any = None, options: Any = None, **others: Any) -> Any:
        if others.get("backend", "inductor") == "inductor":
            others["backend"] = "aot_eager"
        return plain(*model, **others)

    torch.compile = compile_without_triton


def after_builder(builder: Any) -> None:
    includes, libraries = builder.include_paths, builder.library_paths
    builder.include_paths = lambda *given, **named: [str(PREPARED / "include"), *includes(*given, **named)]
    builder.library_paths = lambda *given, **named: [str(PREPARED / "lib"), *libraries(*given, **named)]
    searched = os.environ.get("LIBRARY_PATH", "/usr/lib")
    os.environ["LIBRARY_PATH"] = os.pathsep.join([str(PREPARED / "lib"), searched])


def name_original(original: Path, copy: Path) -> None:
    """Has compilers give the lines of the port, and not those of the copy that hipify has made of it."""
    lines = copy.read_bytes().splitlines(keepends=True)
    added = len(lines) - len(original.read_bytes().splitlines())
    if added <= 0 or any(line.startswith(b"#line") for line in lines[:added + 1]):
        return
    path = os.fsencode(original).replace(b"\\", b"\\\\").replace(b'"', b'\\"')
    text = b"".join([*lines[:added], b'#line 1 "%s"\n' % path, *lines[added:]])
    # hipify writes the copy anew each time, which must not cause a new build.
    last = copy.with_name(f".{copy.name}.last")
    if not last.exists() or last.read_bytes() != text:
        last.write_bytes(text)
    copy.write_bytes(text)
    os.utime(copy, ns=(last.stat().st_atime_ns, last.stat().st_mtime_ns))


def after_hipify(module: Any) -> None:
    plain = module.hipify

    def hipify(*arguments: Any, **options: Any) -> Any:
        results = plain(*arguments, **options)
        for original, result in results.items():
            if result.hipified_path not in (None, original):
                name_original(Path(original), Path(result.hipified_path))
        return results

    module.hipify = hipify


class Patcher:
    AFTER: Dict[str, Callable[[Any], None]] = {
        "torch": after_torch,
        "torch.utils.cpp_extension": after_builder,
        "torch.utils.hipify.hipify_python": after_hipify,
    }

    def find_spec(self, name: str, path: Any, target: Any = None) -> Optional[importlib.machinery.ModuleSpec]:
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path) if name in self.AFTER else None
        if spec:
            plain = spec.loader.exec_module

            def execute(module: Any) -> None:
                if name == "torch":
                    before_torch(Path(spec.origin).parent)
                plain(module)
                self.AFTER[name](module)

            spec.loader.exec_module = execute
        return spec or None


sys.meta_path.insert(0, Patcher())
