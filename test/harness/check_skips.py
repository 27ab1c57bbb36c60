"""Fails if lit skipped a test for any reason but a missing GPU or nvcc."""

import json
import re
import sys

with open(sys.argv[1], encoding="utf-8") as results:
    tests = json.load(results)["tests"]

wrongly_skipped = []
for test in tests:
    if test["code"] in ("UNSUPPORTED", "SKIPPED"):
        missing = set(re.findall(r"[\w-]+", test.get("output", "").rpartition(":")[2]))
        if not missing & {"gpu", "nvcc"}:
            wrongly_skipped.append(f"{test['name']}: {test.get('output', '')}")
if wrongly_skipped:
    sys.exit("These tests were skipped:\n" + "\n".join(wrongly_skipped))
