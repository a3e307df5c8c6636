"""What the Python rules share: findings, and names in a syntax tree."""

from __future__ import annotations

import ast
from typing import Iterator, NamedTuple, Sequence, Union

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Finding(NamedTuple):
    node: ast.expr
    function: str
    message: str
    input: str = ""
    # For a witness: the tensor, and the names of the kinds that fail.
    subject: str = ""
    kinds: Sequence[str] = ()

    def position(self) -> tuple[int, int]:
        """Of a call, its method's name. Columns count bytes from 1."""
        if isinstance(self.node, ast.Call) and isinstance(self.node.func, ast.Attribute):
            method = self.node.func
            return method.end_lineno or 1, (method.end_col_offset or 0) - len(method.attr) + 1
        return self.node.lineno, self.node.col_offset + 1


def dotted(node: ast.AST | None) -> str:
    """Such as `self.device.type`; empty for anything but names, attributes and fixed indices."""
    if isinstance(node, ast.Attribute) and (owner := dotted(node.value)):
        return f"{owner}.{node.attr}"
    if isinstance(node, ast.Subscript) and (owner := dotted(node.value)):
        index = node.slice
        inner = repr(index.value) if isinstance(index, ast.Constant) else dotted(index)
        return f"{owner}[{inner}]" if inner else ""
    return node.id if isinstance(node, ast.Name) else ""


def last_name(node: ast.AST | None) -> str:
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def text(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def functions(scope: ast.AST, prefix: str = "") -> Iterator[tuple[str, Function]]:
    """Each function, with its qualified name."""
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, FUNCTIONS):
            yield prefix + node.name, node
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            yield from functions(node, f"{prefix}{node.name}.")
        elif not isinstance(node, ast.expr):
            yield from functions(node, prefix)
