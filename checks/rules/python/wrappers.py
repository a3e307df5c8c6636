"""Finds the calls of native kernels, and what each wrapper does before its call.

It goes by names within one module, whatever the order of the statements.
"""

from __future__ import annotations

import ast
import re
from typing import Any, Iterator

from syntax import FUNCTIONS, dotted, last_name

MAKES_DENSE = re.compile(
    r"(?i).*contig.*|(new_)?(empty|zeros|ones|full|tensor)|arange|cat|stack|cumsum|randn?|randint")
KEEPS_STRIDES = re.compile(
    r"to|type|type_as|cuda|cpu|float|half|double|int|long|detach|clone|view|(un)?squeeze|.*_like")
TESTS_STRIDES = re.compile(r"(?i).*contig.*|stride")
NATIVE = re.compile(r"(?i)(.*\.)?(ops\.\w+|_\w*|\w*(ext|cuda|cpu|hip|backend|kernel|native|lib)\w*)")


def source_of(node: ast.expr) -> ast.expr:
    """The tensor whose strides `node` has."""
    while True:
        if isinstance(node, ast.Attribute) and node.attr == "data":
            node = node.value
        elif not isinstance(node, ast.Call) or not KEEPS_STRIDES.fullmatch(last_name(node.func)):
            return node
        elif last_name(node.func).endswith("_like") and node.args:
            node = node.args[0]
        elif isinstance(node.func, ast.Attribute):
            node = node.func.value
        else:
            return node


def makes_dense(node: ast.expr) -> bool:
    node = source_of(node)
    if isinstance(node, ast.IfExp):
        return makes_dense(node.body) or makes_dense(node.orelse)
    if isinstance(node, (ast.ListComp, ast.GeneratorExp)):
        return makes_dense(node.elt)
    if isinstance(node, ast.Tuple):
        return any(map(makes_dense, node.elts))
    return isinstance(node, ast.Call) and any(
        MAKES_DENSE.fullmatch(last_name(part)) for part in (node.func, *node.args[:1]))


def names_in(node: ast.AST) -> set[str]:
    return {dotted(part) for part in ast.walk(node)} - {""}


def dense_names(tree: ast.AST) -> set[str]:
    """A name that is made dense or tested anywhere counts as dense everywhere."""
    dense: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and makes_dense(node.value):
            dense.update(*map(names_in, node.targets))
        elif isinstance(node, ast.Call) and TESTS_STRIDES.fullmatch(last_name(node.func)):
            dense |= names_in(node)
        elif isinstance(node, FUNCTIONS) and any(
                "contig" in name for one in node.decorator_list for name in names_in(one)):
            dense |= {one.arg for one in node.args.args}
    return dense


def untouched_parameters(function: ast.FunctionDef | ast.AsyncFunctionDef) -> set[str]:
    names = {one.arg for one in [*function.args.posonlyargs, *function.args.args,
                                 *function.args.kwonlyargs]}
    for node in ast.walk(function):
        if isinstance(node, ast.Assign):
            names -= set().union(*map(names_in, node.targets)) - {dotted(source_of(node.value))}
    return names


def sets_device(node: ast.AST) -> bool:
    """Whether the statements inside `node` run with a device made current."""
    if isinstance(node, ast.With):
        return any(isinstance(item.context_expr, ast.Call)
                   and "device" in last_name(item.context_expr.func) for item in node.items)
    return isinstance(node, FUNCTIONS) and any(
        last_name(part) == "set_device" for part in ast.walk(node))


def calls_in(node: ast.AST, given: set[str], guarded: bool,
             ) -> Iterator[tuple[ast.Call, set[str], bool]]:
    if isinstance(node, FUNCTIONS):
        given = untouched_parameters(node)
    if isinstance(node, ast.Call):
        yield node, given, guarded
    guarded = guarded or sets_device(node)
    for child in ast.iter_child_nodes(node):
        yield from calls_in(child, given, guarded)


def describe(tree: ast.AST, kernels: set[str]) -> dict[str, Any]:
    """Each argument is `d` if dense, `g` if it is as the wrapper was given it, or else `?`."""
    dense = dense_names(tree)

    def state(argument: ast.expr, given: set[str]) -> str:
        name = dotted(source_of(argument))
        return "d" if name in dense or makes_dense(argument) else "g" if name in given else "?"

    calls = []
    for call, given, guarded in calls_in(tree, set(), False):
        owner, _, name = dotted(call.func).removesuffix(".default").rpartition(".")
        if name in kernels and owner not in ("self", "torch"):
            states = "".join("*" if isinstance(one, ast.Starred) else state(one, given)
                             for one in call.args)
            calls.append({"name": name, "native": bool(NATIVE.fullmatch(owner)),
                          "arguments": states.partition("*")[0], "guarded": guarded})
    return {"calls": calls,
            "defines": [node.name for node in ast.walk(tree)
                        if isinstance(node, FUNCTIONS) and node.name in kernels]}
