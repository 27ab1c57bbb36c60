"""Ports one program as different editors would save it, and expects one port."""

import codecs
import subprocess
import sys
from pathlib import Path

SOURCE = """\
// Größe
#define CHECK(call) \\
\tif ((call) != cudaSuccess) return 1
#include <cuda_fp16.h>
__global__ void __launch_bounds__(64, 2) sum(int *v) {
\t__shared__ int s[64];
\tconst int t = threadIdx.x;
\ts[t] = __shfl_sync(~0u, v[t], 0);
\t__syncthreads();
\tif (t < 32) {
\t\ts[t] += s[t + 32];
\t\ts[t] += s[t + 16];
\t}
\tif (t == 0) *v = s[0];
}
int release(void *p) { CHECK(cudaFree(p)); return 0; }
"""


def crlf(text):
    return text.replace("\n", "\r\n")


FORMS = {
    "plain.cu": lambda text: text.encode(),
    "crlf.cu": lambda text: crlf(text).encode(),
    "returns.cu": lambda text: text.replace("\n", "\r").encode(),
    "bom.cu": lambda text: codecs.BOM_UTF8 + text.encode(),
    "latin1.cu": lambda text: text.encode("latin-1"),
    "utf16le.cu": lambda text: codecs.BOM_UTF16_LE + crlf(text).encode("utf-16-le"),
    "utf16be.cu": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf16-unmarked.cu": lambda text: text.encode("utf-16-le"),
    "no-final-newline.cu": lambda text: text.rstrip("\n").encode(),
    "mixed.cu": lambda text: text.replace("Größe\n", "Größe\r\n").replace("0; }\n", "0; }\r\n").encode(),
    "spliced.cu": lambda text: text.replace("cudaFree", "cuda\\\nFree").encode(),
    "UPPER.CU": lambda text: text.encode(),
    "mon dossier/é 100%.cu": lambda text: text.encode(),
}

source, output = Path(sys.argv[1], "in"), Path(sys.argv[1], "out")
for name, save in FORMS.items():
    (source / name).parent.mkdir(parents=True, exist_ok=True)
    (source / name).write_bytes(save(SOURCE))
subprocess.run(["wavelift", "port", source, "-o", output], check=True)

ported = (output / "plain.cu").read_text(encoding="utf-8")
assert "hipFree" in ported and "wavelift/warp.h" in ported, ported
for name, save in FORMS.items():
    assert (output / name).read_bytes() == save(ported), name
