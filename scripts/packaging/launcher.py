"""Starts the programs in this package, which find their files from where they lie."""

import os
import signal
import sys
from typing import NoReturn


def start(name: str) -> NoReturn:
    program = os.path.join(os.path.dirname(__file__), "bin", name)
    # The Python rules need a python3, and this environment may not be active.
    folders = [*os.get_exec_path(), os.path.dirname(sys.executable)]
    os.environ["PATH"] = os.pathsep.join(folders)
    # Python ignores it, and a program inherits that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(program, [program, *sys.argv[1:]])


def check() -> NoReturn:
    start("backend-tidy")


def clangd() -> NoReturn:
    start("backend-tidy-clangd")


def clang_tidy() -> NoReturn:
    start("backend-tidy-clang-tidy")
