"""A small language client, for the server's tests and its benchmark."""

import json
import pathlib
import subprocess
from typing import Any, Callable

Json = Any


class Client:
    def __init__(self, program: str, root: pathlib.Path, capabilities: Json = None) -> None:
        self.server = subprocess.Popen([program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.unread: list[Json] = []
        self.count = 0
        self.call("initialize", rootUri=root.as_uri(), capabilities=capabilities or {})
        self.send("initialized")

    def send(self, method: str, number: int | None = None, /, **params: Json) -> None:
        message: Json = {"jsonrpc": "2.0", "method": method, "params": params}
        body = json.dumps(message if number is None else {**message, "id": number}).encode()
        assert self.server.stdin
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n" % len(body) + body)
        self.server.stdin.flush()

    def wait(self, is_wanted: Callable[[Json], bool]) -> Json:
        """Takes the first such message, and keeps the others for later."""
        assert self.server.stdout
        while not (found := [each for each in self.unread if is_wanted(each)]):
            length = int(self.server.stdout.readline().partition(b":")[2])
            self.server.stdout.readline()
            self.unread.append(json.loads(self.server.stdout.read(length)))
        self.unread.remove(found[0])
        return found[0]

    def ask(self, method: str, **params: Json) -> int:
        self.count += 1
        self.send(method, self.count, **params)
        return self.count

    def answer(self, id: int) -> Json:
        return self.wait(lambda each: each.get("id") == id and "method" not in each)

    def call(self, method: str, **params: Json) -> Json:
        return self.answer(self.ask(method, **params))["result"]

    def open(self, path: pathlib.Path, text: str | None = None) -> None:
        document = {"uri": path.as_uri(), "version": 0, "text": path.read_text() if text is None else text}
        self.send("textDocument/didOpen", textDocument=document)

    def change(self, path: pathlib.Path, version: int, text: str) -> None:
        self.send("textDocument/didChange", textDocument={"uri": path.as_uri(), "version": version},
                  contentChanges=[{"text": text}])

    def diagnostics(self, path: pathlib.Path, version: int = 0) -> Json:
        wanted = {"uri": path.as_uri(), "version": version}
        published = self.wait(lambda each: wanted.items() <= dict(each.get("params", {})).items())
        return published["params"]["diagnostics"]

    def close(self) -> None:
        self.call("shutdown")
        self.send("exit")
        assert self.server.wait() == 0
