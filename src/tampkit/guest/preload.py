"""Do once, without running any of a program, the start-up work that each episode would repeat."""

import ast
import contextlib
import importlib
import sys
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

SOURCE_BYTES = 2**21
# Importing these does something.
NOT_LIBRARIES = {"antigravity", "this", "idlelib", "__main__", "tests", "conftest", "setup"}


def preload(program: Path, any_library: bool) -> None:
    """Compile the program's modules and import the libraries that they name.

    The program's folder is not on `sys.path` yet, so an import cannot reach its code.
    """
    own = {path.stem for path in program.iterdir()}
    libraries = {"numpy", "scipy", *sys.stdlib_module_names}
    compiled, room = {}, SOURCE_BYTES
    for path in sorted(program.rglob("*.py"), key=lambda path: path.stat().st_size):
        source = path.read_bytes()
        if (room := room - len(source)) < 0:
            break
        try:
            tree = ast.parse(source, path)
            compiled[str(path)] = compile(tree, path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue  # the episode that imports it will report this
        for name in _imports(tree):
            top, *rest = name.split(".")
            wanted = top not in own and (any_library or top in libraries)
            if wanted and NOT_LIBRARIES.isdisjoint([top, *rest]):
                with contextlib.suppress(Exception):
                    importlib.import_module(name)

    from_disk = SourceFileLoader.get_code

    def get_code(self: SourceFileLoader, fullname: str) -> Any:
        return compiled.get(self.path) or from_disk(self, fullname)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
