"""Answers a path's tests for a tensor of one kind."""

from __future__ import annotations

import ast
from typing import Any, Dict, Optional

from paths import Path
from syntax import dotted, last_name, text

# An entry of the device table, as the driver sends it.
Kind = Dict[str, Any]
# None where the kind of the tensor does not settle it.
Answer = Optional[bool]

MAX_ALIASES = 8
# A function is not read, so its name must tell whether it may test for storage.
GUARD_WORDS = ("backend", "data", "dense", "device", "layout", "opaque", "plain", "sparse",
               "storage", "strided", "support")
AXES = {"device": "device", "device.type": "device", "layout": "layout"}


def named_by(node: ast.AST | None) -> str:
    """`xla` for "xla:0" and torch.device("xla"); `sparse_coo` for torch.sparse_coo."""
    if isinstance(node, ast.Call) and last_name(node.func) == "device" and node.args:
        node = node.args[0]
    if text(node) is not None:
        return (text(node) or "").partition(":")[0]
    return last_name(node) if dotted(node).startswith("torch.") else ""


class Supposition:
    """Supposes that the tensor `name` is of `kind`, or with None, of no kind that has a name."""

    def __init__(self, name: str, kind: Kind | None, kinds: list[Kind], path: Path) -> None:
        self.name, self.kind, self.kinds, self.path = name, kind, kinds, path
        self.has_storage = kind is None or kind["storage"] != "none"
        # The kinds that the tests ask for, and whether they ask for storage itself.
        self.mentioned: list[Kind] = []
        self.asks_for_storage = False
        # Code out of sight was handed the tensor, and may be a guard.
        self.is_opaque = False

    def gets_through(self) -> bool:
        return all([self.answer(test) is not (not holds) for test, holds in self.path.tests])

    def resolve(self, node: ast.expr) -> ast.expr:
        for _ in range(MAX_ALIASES):
            if isinstance(node, ast.Name) and node.id != self.name:
                node = self.path.values.get(node.id, node)
        return node

    def attribute(self, node: ast.expr) -> str:
        """`device.type` for that attribute of the tensor; else empty."""
        node = self.resolve(node)
        if not isinstance(node, ast.Attribute):
            return ""
        if dotted(node.value) == self.name:
            return node.attr
        is_type = node.attr == "type" and self.attribute(node.value) == "device"
        return "device.type" if is_type else ""

    def is_of(self, kind: Kind) -> Answer:
        if kind not in self.mentioned:
            self.mentioned.append(kind)
        if self.kind is not None and kind["axis"] == "device" != self.kind["axis"]:
            return None if kind["storage"] == "real" else False
        return kind is self.kind

    def is_named(self, axis: str, node: ast.expr) -> Answer:
        name = named_by(self.resolve(node))
        if name == "strided":
            return self.kind is None or self.kind["axis"] != "layout"
        for kind in self.kinds:
            if kind["axis"] == axis and name in kind["names"]:
                return self.is_of(kind)
        return False if name else None

    def answer(self, test: ast.expr, depth: int = 0) -> Answer:
        if isinstance(test, ast.Name) and depth < MAX_ALIASES and self.resolve(test) is not test:
            return self.answer(self.resolve(test), depth + 1)
        if isinstance(test, ast.Constant):
            return bool(test.value)
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            return negate(self.answer(test.operand, depth))
        if isinstance(test, ast.BoolOp):
            answers = [self.answer(operand, depth) for operand in test.values]
            is_or = isinstance(test.op, ast.Or)
            return either(answers) if is_or else negate(either([negate(a) for a in answers]))
        if isinstance(test, ast.IfExp):
            choice, yes, no = (self.answer(p, depth) for p in (test.test, test.body, test.orelse))
            return yes if choice or yes == no else no if choice is False else None
        if isinstance(test, ast.Compare) and len(test.ops) == 1:
            return self.compare(test.left, test.ops[0], test.comparators[0])
        if isinstance(test, ast.Call):
            return self.call(test)
        # A quantized tensor always has storage.
        if self.attribute(test) == "is_quantized" and not self.has_storage:
            return False
        for kind in self.kinds:
            if self.attribute(test) in kind["tests"]:
                return self.is_of(kind)
        return None

    def compare(self, left: ast.expr, operator: ast.cmpop, right: ast.expr) -> Answer:
        if self.attribute(right) in AXES:
            left, right = right, left
        axis = AXES.get(self.attribute(left))
        if not axis:
            return None
        right = self.resolve(right)
        listed = right.elts if isinstance(right, (ast.List, ast.Tuple, ast.Set)) else [right]
        found = either([self.is_named(axis, item) for item in listed])
        # A list that is kept elsewhere may be the complete one.
        self.is_opaque |= found is None and isinstance(operator, (ast.In, ast.NotIn))
        return found if isinstance(operator, (ast.Eq, ast.Is, ast.In)) else negate(found)

    def call(self, test: ast.Call) -> Answer:
        name = last_name(test.func)
        is_method = isinstance(test.func, ast.Attribute) and dotted(test.func.value) == self.name
        is_handed = any(dotted(argument) == self.name for argument in test.args)
        if name.endswith("has_storage") and (is_method or is_handed):
            self.asks_for_storage = True
            return self.has_storage
        self.is_opaque |= any(self.attribute(argument) in AXES for argument in test.args)
        self.is_opaque |= (is_handed or is_method) and any(word in name for word in GUARD_WORDS)
        return None


def negate(answer: Answer) -> Answer:
    return None if answer is None else not answer


def either(answers: list[Answer]) -> Answer:
    return True if True in answers else None if None in answers else False
