"""Runs the steps of a workflow that have an id; the others install and fetch."""

import subprocess
import sys

import yaml

with open(sys.argv[1], encoding="utf-8") as file:
    workflow = yaml.safe_load(file)
for step in workflow["jobs"]["amd"]["steps"]:
    if "id" in step:
        subprocess.run(["bash", "-eo", "pipefail", "-c", step["run"]], check=True)
