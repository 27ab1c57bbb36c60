"""Ports a tree into `out`, and names the units that were parsed and the kernels that were run.

It fails if a port with no cache differs. The findings are left in `port.log`.
"""

import json
import os
import shutil
import subprocess
import sys


def port(*arguments):
    command = ["wavelift", "port", *sys.argv[1:], "-j1", *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode in (0, 1), done.stdout
    return done.stdout


log = port("-o", "out", "--time-trace", "trace.json")
with open("port.log", "w") as file:
    file.write(log)
shutil.rmtree("plain", ignore_errors=True)
assert port("-o", "plain", "--no-cache") == log, log
subprocess.run(["diff", "-r", "-x", ".wavelift-state", "out", "plain"], check=True, stdout=sys.stderr)

with open("trace.json") as file:
    events = json.load(file)["traceEvents"]


def details(name):
    return sorted(os.path.basename(each["args"]["detail"]) for each in events if each["name"] == name)


analysed = any(each["name"] == "read and tokenise" for each in events)
print(" ".join(details("take parsed unit") + details("run kernel")) if analysed else "nothing")
