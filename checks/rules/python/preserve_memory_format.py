"""torch-preserve-memory-format: a copy-like kernel whose absent format becomes contiguous."""

from __future__ import annotations

import ast
import re
from typing import Iterator

from syntax import Finding, Function, dotted, functions, last_name, text
from tensors import Kind

OPERATOR = re.compile(r"_to_copy|clone|\w+_like")
# With a backend's prefix or suffix, as in `meta_to_copy_default`.
FUNCTION = re.compile(r"(^|_)(to_copy|clone|[a-z]+_like)(_[a-z0-9]+)?$")
PARAMETER = "memory_format"
MESSAGE = ("an absent memory format becomes contiguous here, but this operator keeps its input's "
           "strides; default to torch.preserve_format")


def operators_in(node: ast.AST, in_library: bool = False) -> set[str]:
    """`clone` for aten.clone.default and "aten::clone", or for "clone" given to impl()."""
    found = set()
    for part in ast.walk(node):
        in_library |= isinstance(part, ast.Call) and "impl" in last_name(part.func)
        if isinstance(part, ast.Attribute) and last_name(part.value) == "aten":
            found.add(part.attr)
        elif (name := text(part) or "").startswith(("aten::", "aten.")):
            found.add(name[len("aten."):].lstrip(":").partition(".")[0])
        elif in_library and name[:1].isidentifier() and not name[0].isupper():
            found.add(name.partition(".")[0])
    return found


def registrations(module: ast.Module) -> dict[str, set[str]]:
    """The operators that calls such as `library.impl("clone", function)` give each name."""
    found: dict[str, set[str]] = {}
    for call in ast.walk(module):
        if isinstance(call, ast.Expr) and isinstance(call.value, ast.Call):
            for argument in call.value.args:
                if isinstance(argument, ast.Name):
                    found.setdefault(argument.id, set()).update(operators_in(call))
    return found


def is_contiguous(node: ast.AST | None) -> bool:
    return last_name(node) == "contiguous_format"


def is_given(node: ast.AST) -> bool:
    if isinstance(node, ast.Call) and last_name(node.func) in ("get", "pop", "setdefault"):
        return bool(node.args) and text(node.args[0]) == PARAMETER
    return dotted(node) == PARAMETER


def when_absent(test: ast.expr) -> bool | None:
    """What `test` gives when the format is absent, if it asks just that."""
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        inner = when_absent(test.operand)
        return None if inner is None else not inner
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or):
        return True if any(when_absent(operand) for operand in test.values) else None
    if not isinstance(test, ast.Compare):
        return False if is_given(test) else None
    right, agrees = test.comparators[0], isinstance(test.ops[0], (ast.Is, ast.Eq, ast.In))
    if text(test.left) == PARAMETER:
        return not agrees
    listed = right.elts if isinstance(right, (ast.List, ast.Tuple, ast.Set)) else [right]
    if is_given(test.left) and any(isinstance(i, ast.Constant) and i.value is None for i in listed):
        return agrees
    return None


def chosen_in(block: list[ast.stmt]) -> Iterator[ast.expr]:
    for statement in block:
        if isinstance(statement, (ast.Assign, ast.AnnAssign, ast.Return)) and statement.value:
            given = statement.value
            yield from [w.value for w in given.keywords] if isinstance(given, ast.Call) else [given]


def defaults_in(node: ast.AST) -> Iterator[ast.expr]:
    """What an absent format may turn into."""
    if isinstance(node, ast.arguments):
        positional = (node.posonlyargs + node.args)[::-1]
        for parameter, default in [*zip(positional, node.defaults[::-1]),
                                   *zip(node.kwonlyargs, node.kw_defaults)]:
            if parameter.arg == PARAMETER and default:
                yield default
    elif isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or) and is_given(node.values[0]):
        yield node.values[1]
    elif isinstance(node, ast.Call) and is_given(node):
        yield from node.args[1:]
    elif isinstance(node, ast.IfExp) and (arm := when_absent(node.test)) is not None:
        yield node.body if arm else node.orelse
    elif isinstance(node, ast.If) and (arm := when_absent(node.test)) is not None:
        yield from chosen_in(node.body if arm else node.orelse)
    # Neither a comparison nor a branch for contiguous sources chooses anything.
    if isinstance(node, ast.If) and last_name(getattr(node.test, "func", None)) == "is_contiguous":
        children: list[ast.AST] = [*node.orelse]
    else:
        children = [] if isinstance(node, ast.Compare) else [*ast.iter_child_nodes(node)]
    for child in children:
        yield from defaults_in(child)


def is_copy_like(function: Function, registered: set[str]) -> bool:
    operators = registered.union(*map(operators_in, function.decorator_list))
    if operators:
        return any(OPERATOR.fullmatch(name) for name in operators)
    return bool(FUNCTION.search(function.name)) and not function.name.startswith("test")


def check(module: ast.Module, _kinds: list[Kind]) -> Iterator[Finding]:
    registered = registrations(module)
    for name, function in functions(module):
        if is_copy_like(function, registered.get(function.name, set())):
            for default in filter(is_contiguous, defaults_in(function)):
                yield Finding(default, name, MESSAGE)
