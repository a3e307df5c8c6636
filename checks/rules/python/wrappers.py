"""Finds the calls of native kernels, and what each wrapper does before its call.

It goes by names within one module, whatever the order of the statements.
"""

from __future__ import annotations

import ast
import re
from typing import Any, Iterator, NamedTuple

from syntax import FUNCTIONS, dotted, last_name

MAKES_DENSE = re.compile(
    r"(?i).*contig.*|(new_)?(empty|zeros|ones|full|tensor)|arange|cat|stack|cumsum|rand(n|int)?")
KEEPS_STRIDES = re.compile(
    r"to|type(_as)?|cuda|cpu|float|half|double|int|long|detach|clone|view|(un)?squeeze|.*_like")
TESTS_STRIDES = re.compile(r"(?i).*contig.*|stride")
NATIVE = re.compile(
    r"(?i)(.*\.)?(ops\.\w+|_\w*|\w*(ext|cuda|cpu|hip|backend|kernel|native|lib)\w*)")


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


class Site(NamedTuple):
    call: ast.Call
    given: set[str]
    guarded: bool
    # The class whose `forward` holds the call, and that method's parameters after `ctx`.
    forward: tuple[str, list[str]] | None


def sites_in(node: ast.AST, given: set[str], guarded: bool,
             forward: tuple[str, list[str]] | None) -> Iterator[Site]:
    if isinstance(node, FUNCTIONS):
        given = untouched_parameters(node)
    if isinstance(node, ast.Call):
        yield Site(node, given, guarded, forward)
    guarded = guarded or sets_device(node)
    for child in ast.iter_child_nodes(node):
        if isinstance(node, ast.ClassDef):
            forward = None
            if isinstance(child, FUNCTIONS) and child.name == "forward":
                forward = node.name, [one.arg for one in child.args.args[1:]]
        yield from sites_in(child, given, guarded, forward)


def describe(tree: ast.AST, kernels: set[str]) -> dict[str, Any]:
    """Each argument is `d` if dense, `g` if it is as the wrapper was given it, or else `?`."""
    dense = dense_names(tree)
    sites = list(sites_in(tree, set(), False, None))

    def state(argument: ast.expr, site: Site) -> str:
        name = dotted(source_of(argument))
        if name in dense or makes_dense(argument):
            return "d"
        if name not in site.given:
            return "?"
        # An autograd function gets what the module passes to its `apply`.
        owner, parameters = site.forward or ("", [])
        passed = {state(value, other._replace(forward=None))
                  for other in sites if dotted(other.call.func) == f"{owner}.apply"
                  for parameter, value in zip(parameters, other.call.args) if parameter == name}
        return "g" if "g" in passed or not passed else min(passed)

    calls = []
    for site in sites:
        owner, _, name = dotted(site.call.func).removesuffix(".default").rpartition(".")
        if name in kernels and owner not in ("self", "torch"):
            states = "".join("*" if isinstance(one, ast.Starred) else state(one, site)
                             for one in site.call.args)
            calls.append({"name": name, "native": bool(NATIVE.fullmatch(owner)),
                          "arguments": states.partition("*")[0], "guarded": site.guarded})
    # A kernel that is kept in a variable is called with arguments that are not seen.
    called = {site.call.func for site in sites}
    calls += [{"name": node.attr, "native": True, "arguments": "", "guarded": False}
              for node in ast.walk(tree)
              if isinstance(node, ast.Attribute) and node.attr in kernels and node not in called
              and NATIVE.fullmatch(dotted(node.value)) and ".ops." not in dotted(node)]
    return {"calls": calls,
            "defines": [node.name for node in ast.walk(tree)
                        if isinstance(node, FUNCTIONS) and node.name in kernels]}
