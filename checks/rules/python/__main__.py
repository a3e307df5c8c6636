"""Runs the Python rules:  python3 FOLDER REQUEST.json RESPONSE.json

The files that the request names are parsed, and never imported.
"""

from __future__ import annotations

import ast
import io
import json
import re
import sys
import tokenize
import warnings
from typing import Any

import preserve_memory_format
import storage_access
import wrappers
from syntax import Finding

RULES = {
    "torch-preserve-memory-format": preserve_memory_format.check,
    "torch-storage-access": storage_access.check,
}
NOQA = re.compile(r"#\s*noqa\b(?:\s*:(?P<names>[^#]*))?", re.IGNORECASE)


def is_suppressed(source: bytes, line: int, rule: str) -> bool:
    # Python takes a lone carriage return for a line end, and its tokenizer does not.
    lines = io.BytesIO(b"\n".join(source.splitlines()) + b"\n")
    for token in tokenize.tokenize(lines.readline):
        found = token.type == tokenize.COMMENT and NOQA.search(token.string)
        if found and token.start[0] == line:
            return found["names"] is None or rule in re.split(r"[\s,]+", found["names"].lower())
    return False


def describe(found: Finding, rule: str, source: bytes) -> dict[str, Any]:
    line, column = found.position()
    return {"rule": rule, "line": line, "column": column, "function": found.function,
            "message": found.message, "input": found.input,
            "subject": found.subject, "kinds": found.kinds,
            "suppressed": is_suppressed(source, line, rule)}


def check_file(path: str, request: dict[str, Any]) -> dict[str, Any]:
    try:
        with open(path, "rb") as file:
            source = file.read()
        tree = ast.parse(source)
        if "kernels" in request:
            return wrappers.describe(tree, set(request["kernels"]))
        return {"findings": [describe(found, rule, source)
                             for rule, check in RULES.items() if rule in request["rules"]
                             for found in check(tree, request["kinds"])]}
    except SyntaxError as error:
        version = "%d.%d" % sys.version_info[:2]
        return {"error": f"Python {version} cannot parse this file: {error.msg}",
                "line": error.lineno or 1, "column": max(error.offset or 1, 1)}
    except (OSError, ValueError, RecursionError, MemoryError, tokenize.TokenError) as error:
        return {"error": f"cannot read this file as Python: {error}", "line": 1, "column": 1}


def main() -> None:
    warnings.simplefilter("ignore")
    with open(sys.argv[1], encoding="utf-8") as file:
        request = json.load(file)
    with open(sys.argv[2], "w", encoding="utf-8") as file:
        json.dump([check_file(path, request) for path in request["files"]], file)


main()
