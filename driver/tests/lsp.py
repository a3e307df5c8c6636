"""A client of the Language Server Protocol, for the editor's tests and benchmark."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

Json = dict[str, Any]


class Editor:
    def __init__(self, program: str, root: Path, environment: dict[str, str]) -> None:
        self.server = subprocess.Popen(
            [program, "--background-index=false", "--log=error"], cwd=root,
            env=os.environ | environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.count = 0
        diagnostics = {"relatedInformation": True}
        actions = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}
        self.request("initialize", {"rootUri": root.as_uri(), "capabilities": {"textDocument": {
            "publishDiagnostics": diagnostics, "codeAction": actions}}})
        self.send({"method": "initialized", "params": {}})

    def close(self) -> int:
        self.request("shutdown", None)
        self.send({"method": "exit"})
        self.server.communicate()
        return self.server.returncode

    def send(self, message: Json) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0"} | message).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> Json:
        assert self.server.stdout
        header = self.server.stdout.readline()
        if not header:
            raise EOFError(f"the server has ended with {self.server.wait()}")
        self.server.stdout.readline()
        message: Json = json.loads(self.server.stdout.read(int(header.split(b":")[1])))
        return message

    def request(self, method: str, params: Json | None) -> Any:
        self.count += 1
        self.send({"id": self.count, "method": method, "params": params})
        while (message := self.receive()).get("id") != self.count or "method" in message:
            pass
        return message["result"]

    def diagnostics(self, file: Path) -> list[Json]:
        while True:
            params = self.receive().get("params", {})
            if params.get("uri") == file.as_uri() and params.get("version") == self.count:
                return list(params["diagnostics"])

    def open(self, file: Path) -> list[Json]:
        self.count += 1
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": {
            "uri": file.as_uri(), "languageId": "cpp", "version": self.count,
            "text": file.read_text()}}})
        return self.diagnostics(file)

    def change(self, file: Path, text: str) -> list[Json]:
        """Does not save, and does not let the server wait for further keystrokes."""
        self.count += 1
        self.send({"method": "textDocument/didChange", "params": {
            "textDocument": {"uri": file.as_uri(), "version": self.count},
            "contentChanges": [{"text": text}], "wantDiagnostics": True}})
        return self.diagnostics(file)

    def fixes(self, file: Path, found: Json) -> list[Json]:
        actions = self.request("textDocument/codeAction", {
            "textDocument": {"uri": file.as_uri()}, "range": found["range"],
            "context": {"diagnostics": [found], "only": ["quickfix"]}})
        return list(actions)
