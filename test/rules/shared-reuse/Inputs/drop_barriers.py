"""Checks that the loss of any one barrier is found: drop_barriers.py FILE SCRATCH.

Where a barrier's line says `// needless`, its loss must give no finding.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

source, scratch = map(Path, sys.argv[1:])
shutil.rmtree(scratch, ignore_errors=True)
scratch.mkdir(parents=True)
lines = source.read_text().splitlines()
barriers = [at for at, line in enumerate(lines) if re.match(r"\s*(__syncthreads|\w+\.sync)\(\);", line)]
for at in barriers:
    (scratch / f"line{at + 1}.cu").write_text("\n".join([*lines[:at], "", *lines[at + 1:], ""]))

report = subprocess.run(["wavelift", "check", scratch], stderr=subprocess.PIPE, text=True).stderr
found = {int(line) - 1 for line in re.findall(r"line(\d+)\.cu:.*\[(?:warp-tail|shared-reuse)\]", report)}
wrong = [at for at in barriers if (at in found) == ("// needless" in lines[at])]
for at in wrong:
    print(f"{source}:{at + 1}: {'a finding' if at in found else 'no finding'} without this barrier")
sys.exit(bool(wrong) or not barriers)
