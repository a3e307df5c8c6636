"""Finds each call in a function, with what is known on the way to it."""

from __future__ import annotations

import ast
from typing import Iterator, NamedTuple, Sequence

from syntax import FUNCTIONS, dotted, last_name


class Path(NamedTuple):
    # Tests that hold here, or that fail.
    tests: tuple[tuple[ast.expr, bool], ...]
    # What names were last given, on every way here.
    values: dict[str, ast.expr]

    def assuming(self, test: ast.expr, holds: bool) -> Path:
        return Path((*self.tests, (test, holds)), self.values)

    def after(self, node: ast.AST) -> Path:
        """Without what is known of the names that `node` may assign."""
        changed = {dotted(part) for part in ast.walk(node)
                   if isinstance(getattr(part, "ctx", None), (ast.Store, ast.Del))}
        if not changed:
            return self

        def is_stale(expression: ast.expr) -> bool:
            return any(dotted(part) in changed for part in ast.walk(expression) if dotted(part))

        return Path(tuple(known for known in self.tests if not is_stale(known[0])),
                    {name: value for name, value in self.values.items()
                     if name not in changed and not is_stale(value)})


def leaves(block: Sequence[ast.stmt]) -> bool:
    last = block[-1] if block else None
    if isinstance(last, ast.If):
        return leaves(last.body) and leaves(last.orelse)
    if isinstance(last, ast.Expr) and isinstance(last.value, ast.Call):
        return last_name(last.value.func) in ("exit", "fail", "skip", "skipTest")
    if isinstance(last, ast.With):
        return leaves(last.body)
    return isinstance(last, (ast.Return, ast.Raise, ast.Continue, ast.Break))


def expects_error(node: ast.expr) -> bool:
    """As `pytest.raises` and `assertRaises` do."""
    return isinstance(node, ast.Call) and any(
        word in last_name(node.func).lower() for word in ("raises", "suppress"))


def calls_in_expression(node: ast.AST, path: Path) -> Iterator[tuple[ast.Call, Path]]:
    if isinstance(node, ast.BoolOp):
        for operand in node.values:
            yield from calls_in_expression(operand, path)
            path = path.assuming(operand, isinstance(node.op, ast.And))
    elif isinstance(node, ast.IfExp):
        yield from calls_in_expression(node.test, path)
        yield from calls_in_expression(node.body, path.assuming(node.test, True))
        yield from calls_in_expression(node.orelse, path.assuming(node.test, False))
    elif isinstance(node, (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)):
        for loop in node.generators:
            yield from calls_in_expression(loop.iter, path)
            path = path.after(loop.target)
            for test in loop.ifs:
                yield from calls_in_expression(test, path)
                path = path.assuming(test, True)
        for result in [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]:
            yield from calls_in_expression(result, path)
    elif not isinstance(node, ast.Lambda):
        if isinstance(node, ast.Call):
            yield node, path
        for child in ast.iter_child_nodes(node):
            yield from calls_in_expression(child, path)


def asserted_by(statement: ast.stmt) -> ast.expr | None:
    if isinstance(statement, ast.Assert):
        return statement.test
    call = statement.value if isinstance(statement, ast.Expr) else None
    if isinstance(call, ast.Call) and call.args and last_name(call.func) in ("_check", "_assert"):
        return call.args[0]
    return None


def passes(branch: ast.If) -> ast.expr:
    """When a chain of `if` and `elif` goes on to the next statement."""
    def goes_on(block: Sequence[ast.stmt]) -> ast.expr:
        inner = [passes(part) for part in block if isinstance(part, ast.If)]
        return ast.BoolOp(ast.And(), [ast.Constant(not leaves(block)), *inner])

    return ast.IfExp(branch.test, goes_on(branch.body), goes_on(branch.orelse))


def calls_in_block(block: Sequence[ast.stmt], path: Path) -> Iterator[tuple[ast.Call, Path]]:
    for statement in block:
        yield from calls_in_statement(statement, path)
        test = passes(statement) if isinstance(statement, ast.If) else asserted_by(statement)
        path = (path.assuming(test, True) if test else path).after(statement)
        if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
            path = Path(path.tests, {**path.values, statement.targets[0].id: statement.value})


def calls_in_statement(statement: ast.stmt, path: Path) -> Iterator[tuple[ast.Call, Path]]:
    if isinstance(statement, (ast.If, ast.While)):
        path = path.after(statement) if isinstance(statement, ast.While) else path
        yield from calls_in_expression(statement.test, path)
        yield from calls_in_block(statement.body, path.assuming(statement.test, True))
        yield from calls_in_block(statement.orelse, path.assuming(statement.test, False))
    elif isinstance(statement, (ast.With, ast.AsyncWith)):
        for item in statement.items:
            path = path.after(item)
        if not any(expects_error(item.context_expr) for item in statement.items):
            yield from calls_in_block(statement.body, path)
    elif isinstance(statement, (ast.For, ast.AsyncFor)):
        yield from calls_in_expression(statement.iter, path)
        yield from calls_in_block(statement.body + statement.orelse, path.after(statement))
    elif isinstance(statement, ast.Try):
        # An access whose error is swallowed is a deliberate test.
        if all(isinstance(handler.body[-1], ast.Raise) for handler in statement.handlers):
            yield from calls_in_block(statement.body, path)
        yield from calls_in_block(statement.orelse + statement.finalbody, path.after(statement))
    elif not isinstance(statement, (*FUNCTIONS, ast.ClassDef)) and not hasattr(statement, "cases"):
        yield from calls_in_expression(statement, path)
