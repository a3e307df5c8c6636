"""Calls a Python function with a tensor that should show a finding's fault.

    witness.py REQUEST.json [control] [RESPONSE.json]

It exits with 1 if the fault showed, 0 if the call returned without it, and 2 otherwise.
"""

from __future__ import annotations

import ast
import importlib
import importlib.util
import inspect
import json
import sys
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, Callable

# How to make each kind of tensor that needs no hardware, from a dense one.
CONVERSIONS: dict[str, Callable[[Any], Any]] = {
    "sparse_coo": lambda dense: dense.to_sparse(),
    "sparse_csr": lambda dense: dense.to_sparse_csr(),
    "_mkldnn": lambda dense: dense.to_mkldnn(),
    "meta": lambda dense: dense.to("meta"),
}
PLAIN_VALUES = {"int": 1, "float": 1.0, "bool": False, "str": "w"}


class Obstacle(Exception):
    """Why the call cannot be made."""


def load(path: Path) -> ModuleType:
    """Imports the file within its package, so that relative imports work."""
    root = path.parent
    while (root / "__init__.py").exists():
        root = root.parent
    sys.path.insert(0, str(root))
    parts = path.relative_to(root).with_suffix("").parts
    name = ".".join(parts[:-1] if parts[-1] == "__init__" else parts)
    # An installed module of that name may be another version of it.
    spec = importlib.util.spec_from_file_location(name, path)
    if not spec or not spec.loader:
        raise Obstacle("Python cannot import its file")
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(name, module)
    spec.loader.exec_module(module)
    return module


def lines_around(path: Path, line: int) -> range:
    """Those of the innermost statement on that line. For a default value, its function's."""
    holders = [node for node in ast.walk(ast.parse(path.read_bytes()))
               if isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or 0)]
    return range(holders[-1].lineno, (holders[-1].end_lineno or line) + 1)


class Witness:
    def __init__(self, request: dict[str, Any], is_control: bool) -> None:
        self.torch = importlib.import_module("torch")
        self.request, self.is_control = request, is_control
        self.path = Path(request["file"])
        self.lines = lines_around(self.path, request["line"])
        self.seen: dict[str, Any] = {"input": "", "reached": False, "has_control": False}

    def dense(self) -> Any:
        return self.torch.ones(2, 3)

    def subject(self) -> tuple[Any, str]:
        """The tensor that the finding is about, and what to call it."""
        if self.request["checks_strides"]:
            image = self.torch.ones(2, 3, 4, 5)
            if self.is_control:
                return image, "a contiguous tensor"
            return image.to(memory_format=self.torch.channels_last), "a channels-last tensor"
        if self.is_control:
            return self.dense(), "a dense CPU tensor"
        for kind in self.request["kinds"]:
            if kind in CONVERSIONS:
                return CONVERSIONS[kind](self.dense()), f"a {kind.lstrip('_')} tensor"
        raise Obstacle("only the device's own hardware gives such a tensor; "
                       "call the function in a test there")

    def arguments(self, function: Any, owner: Any = None) -> dict[str, Any]:
        """A value for each parameter that has no default."""
        made = {}
        for name, parameter in inspect.signature(function).parameters.items():
            if parameter.default is not parameter.empty or parameter.kind in (
                    parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                continue
            if name == "self" and owner and not issubclass(owner, self.torch.Tensor):
                made[name] = owner(**self.arguments(owner))
            else:
                annotation = getattr(parameter.annotation, "__name__", parameter.annotation)
                made[name] = PLAIN_VALUES.get(annotation, self.dense())
        return made

    def prepare(self) -> Callable[[], Any]:
        owner: Any = None
        function: Any = load(self.path)
        for name in self.request["function"].split("."):
            owner, function = function, getattr(function, name, None)
        if not callable(function):
            raise Obstacle("no other code can call its function by name")
        given = self.arguments(function, owner if inspect.isclass(owner) else None)
        signature = inspect.signature(function)
        name, _, attribute = self.request["subject"].partition(".")
        if self.request["checks_strides"]:
            name = next((key for key, value in given.items() if self.torch.is_tensor(value)), "")
        # Any other tensor is one that the function makes itself.
        if name in signature.parameters:
            tensor, words = self.subject()
            if attribute:
                setattr(given[name], attribute, tensor)
            else:
                given[name] = tensor
            self.seen.update(input=f"{self.request['subject'] or name} = {words}", has_control=True)
        bound = inspect.BoundArguments(signature, given)  # type: ignore[arg-type]
        return lambda: function(*bound.args, **bound.kwargs)

    def is_flagged(self, frame: FrameType, line: int) -> bool:
        return line in self.lines and Path(frame.f_code.co_filename) == self.path

    def trace(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        self.seen["reached"] |= self.is_flagged(frame, frame.f_lineno)
        return self.trace

    def run(self) -> None:
        call = self.prepare()
        sys.settrace(self.trace)
        try:
            result = call()
        except Exception as error:
            words = first_line(error)
            self.seen["end"] = f'threw "{words}"'
            frames = inspect.getinnerframes(error.__traceback__) if error.__traceback__ else []
            if not self.request["checks_strides"] and "storage" in words.lower() and any(
                    self.is_flagged(one.frame, one.lineno) for one in frames):
                self.seen["fault"] = f'it threw "{words}"'
            return
        finally:
            sys.settrace(None)
        self.seen["end"] = "returned"
        if (self.request["checks_strides"] and not self.is_control and self.seen["reached"]
                and self.seen["has_control"] and self.torch.is_tensor(result)
                and result.dim() == 4 and result.is_contiguous()):
            self.seen["fault"] = "the copy of a channels-last tensor is contiguous"


def first_line(error: BaseException) -> str:
    return (str(error) or type(error).__name__).splitlines()[0][:200]


def main() -> int:
    request = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    if not importlib.util.find_spec("torch"):
        seen: dict[str, Any] = {"lacks_torch": True}
    else:
        try:
            witness = Witness(request, "control" in sys.argv[2:])
            witness.run()
            seen = witness.seen
        except Obstacle as error:
            seen = {"obstacle": str(error)}
        except Exception as error:
            seen = {"obstacle": "before it could make the call, the witness threw "
                                f'"{first_line(error)}"'}
    if sys.argv[-1].endswith(".json") and len(sys.argv) > 2:
        Path(sys.argv[-1]).write_text(json.dumps(seen), encoding="utf-8")
    print(f"violation: {seen['fault']}" if "fault" in seen else "no violation")
    return 1 if "fault" in seen else 0 if seen.get("end") == "returned" else 2


sys.exit(main())
