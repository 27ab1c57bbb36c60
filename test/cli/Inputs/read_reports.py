"""Checks the JSON and SARIF reports of Inputs/project, and applies their fixes."""

import json
import pathlib
import sys

report, sarif = (json.loads(pathlib.Path(name).read_text()) for name in sys.argv[1:3])
source = pathlib.Path("left.hip").read_text()
wanted = source.replace("cudaDevice", "hipDevice")


def replace(line, begin, end, text, encoding, unit):
    lines = source.split("\n")
    old = lines[line - 1].encode(encoding)
    new = old[:(begin - 1) * unit] + text.encode(encoding) + old[(end - 1) * unit:]
    lines[line - 1] = new.decode(encoding)
    return "\n".join(lines)


def keys(value):
    if isinstance(value, dict):
        return set(value).union(*(keys(item) for key, item in value.items() if key != "rules"))
    return set().union(*map(keys, value)) if isinstance(value, list) else set()


assert report["version"] == 1
warning, error = (each for each in report["findings"] if each["level"] != "remark")
assert (error["rule"], error["file"], error["line"], error["fix"]) == ("unsupported", "tuning.h", 4, None)
assert error["notes"][0]["file"] == "scale.cu"
assert (warning["level"], warning["fix"]["safety"], warning["fix"]["applied"]) == ("warning", "safe", False)
[edit] = warning["fix"]["edits"]
assert replace(edit["line"], edit["column"], edit["endColumn"], edit["text"], "utf-8", 1) == wanted
assert report["summary"]["rules"]["unsupported"]["errors"] == report["summary"]["errors"] == 1
assert "runtime" in report["libraries"] and report["supportFiles"] == ["wavelift/warp.h"]
manual = pathlib.Path(sys.argv[3]).read_text()
undocumented = [key for key in keys(report) if f"`{key}`" not in manual]
assert not undocumented, undocumented

[run] = sarif["runs"]
warning, error = (each for each in run["results"] if each["level"] != "note")
rule = run["tool"]["driver"]["rules"][error["ruleIndex"]]
assert rule["id"] == error["ruleId"] == "unsupported" and rule["help"]["markdown"].startswith("# unsupported")
assert error["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "scale.cu"
[change] = warning["fixes"][0]["artifactChanges"]
[edit] = change["replacements"]
region = edit["deletedRegion"]
assert replace(region["startLine"], region["startColumn"], region["endColumn"],
               edit["insertedContent"]["text"], "utf-16-le", 2) == wanted
