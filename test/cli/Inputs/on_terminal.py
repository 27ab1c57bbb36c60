"""Runs a command on a terminal, and prints what it wrote there as a literal."""

import os
import pty
import sys

child, terminal = pty.fork()
if child == 0:
    os.execvp(sys.argv[1], sys.argv[1:])
written = b""
try:
    while chunk := os.read(terminal, 4096):
        written += chunk
except OSError:  # That is how a terminal reports its end.
    pass
print(written)
