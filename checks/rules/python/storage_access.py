"""torch-storage-access: storage() and its kin on a tensor that has no storage."""

from __future__ import annotations

import ast
from typing import Iterator, Sequence

from paths import Path, calls_in_block
from syntax import Finding, dotted, functions, last_name
from tensors import Kind, Supposition, named_by

# For a placeholder, data_ptr() gives 0, which Python code tests on purpose.
METHODS = ("storage", "untyped_storage", "_typed_storage", "storage_type", "data_ptr")


def list_of(kinds: Sequence[Kind]) -> str:
    *first, last = (str(kind["label"]) for kind in kinds)
    return f"{', '.join(first)} and {last}" if first else last


def converted_to(value: ast.expr | None, kinds: list[Kind]) -> list[Kind]:
    """The kind that a conversion or a factory gives, if it names one."""
    if not isinstance(value, ast.Call) or not isinstance(value.func, ast.Attribute):
        return []
    names = []
    if value.func.attr == "to" or dotted(value.func.value) == "torch":
        given = [word.value for word in value.keywords if word.arg in ("device", "layout")]
        names = [named_by(one) for one in given + (value.args if value.func.attr == "to" else [])]
    return [kind for kind in kinds if value.func.attr in kind["conversions"]
            or any(name in kind["names"] for name in names)]


def judge(tensor: ast.expr, path: Path, kinds: list[Kind]) -> tuple[list[Kind], list[Kind]] | None:
    """The kinds without storage that get here, and those that a list keeps out."""
    name = dotted(tensor)
    unfit = [kind for kind in kinds if kind["storage"] == "none"]

    def reaches(kind: Kind) -> bool:
        return Supposition(name, kind, kinds, path).gets_through()

    given = converted_to(path.values.get(name) if name else tensor, kinds)
    if given:
        made = [kind for kind in given if kind in unfit and (not name or reaches(kind))]
        return (made, []) if made else None
    plain = Supposition(name, None, kinds, path)
    plain_gets_through = plain.gets_through()
    if not name or plain.is_opaque:
        return None
    if not plain_gets_through:
        asked = [kind for kind in plain.mentioned if kind in unfit and reaches(kind)]
        plain.has_storage = False
        if asked or (plain.asks_for_storage and plain.gets_through() and not plain.mentioned):
            return asked, []
        return None
    excluded = [kind for kind in kinds
                if kind in plain.mentioned and kind["storage"] != "real" and not reaches(kind)]
    forgotten = [kind for kind in unfit if reaches(kind)]
    # A list of layouts, as in "if it is sparse, take its values", is about something else.
    is_list = len(excluded) >= 2 and any(kind["axis"] == "device" for kind in excluded)
    return (forgotten, excluded) if is_list and forgotten else None


def check_block(function: str, block: list[ast.stmt], path: Path,
                kinds: list[Kind]) -> Iterator[Finding]:
    for call, way in calls_in_block(block, path):
        if not isinstance(call.func, ast.Attribute) or call.func.attr not in METHODS:
            continue
        name = dotted(call.func.value)
        verdict = judge(call.func.value, way, kinds)
        if not verdict:
            continue
        failing, excluded = verdict
        method, subject = f"'{last_name(call.func)}'", name or "a tensor"
        if not failing:
            yield Finding(call, function, f"{method} throws here, where the tensor has no storage; "
                          "check the direction of that test", f"{subject} without storage",
                          name, [kind["names"][0] for kind in kinds if kind["storage"] == "none"])
            continue
        cure = ("the list before it lets them through; test torch._C._has_storage() instead"
                if excluded
                else "test torch._C._has_storage() first, or copy the tensor to the CPU")
        relation = "on" if failing[0]["axis"] == "device" else "that is"
        yield Finding(call, function,
                      f"{method} throws for {list_of(failing)} tensors, "
                      f"which have no storage; {cure}",
                      f"{subject} {relation} {failing[0]['label']}",
                      name, [kind["names"][0] for kind in failing])


def check(module: ast.Module, kinds: list[Kind]) -> Iterator[Finding]:
    constants: dict[str, ast.expr] = {
        target.id: statement.value
        for statement in module.body if isinstance(statement, ast.Assign)
        for target in statement.targets if isinstance(target, ast.Name)
        if isinstance(statement.value, (ast.List, ast.Tuple, ast.Set, ast.Constant))}
    lines = [node.lineno for node in ast.walk(module)
             if isinstance(node, ast.Attribute) and node.attr in METHODS]
    if not lines:
        return
    yield from check_block("<module>", module.body, Path((), {}), kinds)
    for name, function in functions(module):
        if not any(function.lineno <= line <= (function.end_lineno or line) for line in lines):
            continue
        hidden = {part.arg for part in ast.walk(function.args) if isinstance(part, ast.arg)}
        known = {key: value for key, value in constants.items() if key not in hidden}
        yield from check_block(name, function.body, Path((), known), kinds)
