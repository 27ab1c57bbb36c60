"""Drives the server as an editor would, on copies of a small project."""

import pathlib
import shutil
import subprocess
import sys

from lsp_client import Client

scratch, project = map(pathlib.Path, sys.argv[1:])
CREATES = {"workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["create"]}}}


def start(name, capabilities=CREATES):
    root = shutil.copytree(project, scratch / name)
    return Client("wavelift", root, capabilities), root


def edit_file(uri, edits):
    path = pathlib.Path(uri.removeprefix("file://"))
    data = path.read_text().encode("utf-16-le")
    starts = [0]
    for line in path.read_text().split("\n"):
        starts.append(starts[-1] + len(line.encode("utf-16-le")) + 2)
    for edit in reversed(edits):
        ends = edit["range"]["start"], edit["range"]["end"]
        begin, end = (starts[at["line"]] + 2 * at["character"] for at in ends)
        data = data[:begin] + edit["newText"].encode("utf-16-le") + data[end:]
    path.write_text(data.decode("utf-16-le"))


def apply(edit):
    for uri, edits in edit.get("changes", {}).items():
        edit_file(uri, edits)
    for step in edit.get("documentChanges", []):
        if step.get("kind") == "create":
            path = pathlib.Path(step["uri"].removeprefix("file://"))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        else:
            edit_file(step["textDocument"]["uri"], step["edits"])


def perform(client, path, title, lines=(0, 0)):
    client.open(path)
    start, end = ({"line": line, "character": 0} for line in lines)
    actions = client.call("textDocument/codeAction", textDocument={"uri": path.as_uri()},
                          range={"start": start, "end": end}, context={"diagnostics": []})
    [action] = (each for each in actions if each["title"] == title)
    apply(action.get("edit", {}))
    if "command" in action:
        client.call("workspace/executeCommand", **action["command"])
    for message in client.unread:
        if message.get("method") == "workspace/applyEdit":
            apply(message["params"]["edit"])


def assert_ported(root, *flags):
    """It is just what the command line makes."""
    wanted = shutil.copytree(project, root.with_suffix(".wanted"))
    subprocess.run(["wavelift", "port", wanted, "--in-place", "--fail-on=never", *flags], check=True)
    subprocess.run(["diff", "-r", "-x", ".wavelift*", root, wanted], check=True)


def port_file_takes_its_headers_along():
    for name, capabilities in ("creates", CREATES), ("plain", {}):
        client, root = start(f"file-{name}", capabilities)
        perform(client, root / "scale.cu", "Port file to HIP")
        client.close()
        assert_ported(root, "--warp=32", "--exclude=left.hip")


def port_file_leaves_other_peoples_headers_alone():
    client, root = start("foreign")
    (root / ".wavelift").write_text("exclude: tuning.h\n")
    outside = pathlib.Path(shutil.copy(root / "tuning.h", scratch / "outside.h"))
    (root / "k.cu").write_text('#include "tuning.h"\n#include "../outside.h"\n'
                               '__device__ int lanes() { return warpSize; }\n')
    perform(client, root / "k.cu", "Port file to HIP")
    client.close()
    assert (root / "wavelift/warp.h").exists()
    assert outside.read_text() == (root / "tuning.h").read_text() == (project / "tuning.h").read_text()


def port_project_follows_the_configuration():
    for style, capabilities in ("hip", CREATES), ("dual", {}):
        client, root = start(f"project-{style}", capabilities)
        (root / ".wavelift").write_text(f"style: {style}\n")
        perform(client, root / "scale.cu", "Port project to HIP")
        told = client.wait(lambda each: each.get("method") == "window/showMessage")
        assert "Errors left: 1" in told["params"]["message"]
        client.close()
        assert_ported(root, f"--style={style}")


def port_project_keeps_hand_edits_in_the_support_files():
    for name, capabilities in ("creates", CREATES), ("plain", {}):
        client, root = start(f"edited-{name}", capabilities)
        (root / ".wavelift").write_text("style: dual\n")
        subprocess.run(["wavelift", "port", root, "--in-place", "--fail-on=never"], check=True)
        headers = [root / "wavelift/warp.h", root / "wavelift/cuda_to_hip.h"]
        for path in headers:
            path.write_text(path.read_text() + "// By hand.\n")
        (root / "new.cu").write_text("void stop() { cudaDeviceReset(); }\n")
        perform(client, root / "new.cu", "Port project to HIP")
        assert "hipDeviceReset" in headers[1].read_text()
        # With no record of what it wrote, it can only leave the header alone.
        shutil.rmtree(root / ".wavelift-state")
        client.unread.clear()
        perform(client, root / "new.cu", "Port project to HIP")
        told = client.wait(lambda each: each.get("method") == "window/showMessage")
        assert "because of hand edits: wavelift/warp.h" in told["params"]["message"]
        client.close()
        assert all("By hand" in path.read_text() for path in headers)


def port_selection_keeps_the_meaning_of_the_rest():
    client, root = start("selection")
    perform(client, root / "scale.cu", "Port selection to HIP", (11, 15))
    text = (root / "scale.cu").read_text()
    assert text == (project / "scale.cu").read_text().replace("cudaDevice", "hipDevice"), text
    # With HIP's header the file is HIP code, in which warpSize may be 64.
    perform(client, root / "scale.cu", "Port selection to HIP", (1, 2))
    text = (root / "scale.cu").read_text()
    assert "wavelift::warpSize" in text and "__shfl_down_sync" in text, text
    assert (root / "wavelift/warp.h").read_text()
    client.close()


def an_unsaved_header_counts_for_its_includers():
    client, root = start("header")
    client.open(root / "scale.cu")
    [error] = (each for each in client.diagnostics(root / "scale.cu") if each["severity"] == 1)
    assert error["message"].startswith("in tuning.h: ")
    assert error["range"]["start"] == {"line": 0, "character": 10}
    assert error["relatedInformation"][0]["location"]["uri"] == (root / "tuning.h").as_uri()
    client.open(root / "tuning.h", "#pragma once\n")
    assert all(each["severity"] != 1 for each in client.diagnostics(root / "scale.cu"))
    client.close()


def a_bad_configuration_is_shown():
    client, root = start("configuration")
    (root / ".wavelift").write_text("stile: dual\n")
    client.open(root / "left.hip")
    [error] = client.diagnostics(root / "left.hip")
    assert "did you mean 'style'" in error["message"]
    (root / ".wavelift").write_text("exclude: left.hip\n")
    client.send("workspace/didChangeWatchedFiles", changes=[])
    assert client.diagnostics(root / "left.hip") == []
    client.close()


def slow_work_is_cancelled_or_overtaken():
    client, root = start("cancel")
    path = root / "slow.cu"
    # Its parse would go on until the limit on CPU time.
    slow = """template <int N, long P> struct T {
          static constexpr int v = T<N - 1, 2 * P>::v + T<N - 1, 2 * P + 1>::v;
        };
        template <long P> struct T<0, P> { static constexpr int v = 0; };
        __global__ void k(int *p) { __shared__ int s; s = T<40, 1>::v; __syncthreads(); *p = s; }"""
    client.open(path, slow)
    position = {"textDocument": {"uri": path.as_uri()}, "position": {"line": 0, "character": 0}}
    requests = [client.ask("textDocument/hover", **position) for _ in range(2)]
    for request in reversed(requests):
        client.send("$/cancelRequest", id=request)
    assert [client.answer(each)["error"]["code"] for each in requests] == [-32800, -32800]
    # Now it is being analysed in the background.
    client.change(path, 1, "")
    assert client.diagnostics(path, 1) == []
    assert not client.unread
    client.close()


port_file_takes_its_headers_along()
port_file_leaves_other_peoples_headers_alone()
port_project_follows_the_configuration()
port_project_keeps_hand_edits_in_the_support_files()
port_selection_keeps_the_meaning_of_the_rest()
an_unsaved_header_counts_for_its_includers()
a_bad_configuration_is_shown()
slow_work_is_cancelled_or_overtaken()
