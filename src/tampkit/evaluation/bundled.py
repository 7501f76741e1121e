"""Bundled programs and planners as folders, which is how they are evaluated."""

import ast
from collections.abc import Iterator, Sequence
from pathlib import Path

from tampkit.envs import catalog
from tampkit.envs.protocol import PROGRAMS, Spec, TaskSpec
from tampkit.errors import UsageError
from tampkit.evaluation.program_files import ENTRY, ProgramFiles
from tampkit.runs import journal
from tampkit.sandbox.mounts import PACKAGE

PLANNERS = PACKAGE / "planners"


def export(env: str, directory: str | Path) -> Path:
    """Write the bundled program for `env` as a folder that needs only NumPy and SciPy."""
    program = bundled_program(catalog.find(env))
    folder = Path(directory).expanduser()
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise UsageError(f"{folder} exists and is not an empty folder. Choose another.")
    journal.write_tree(folder, program.files)
    return folder


def bundled_program(spec: Spec) -> ProgramFiles:
    """The program's module and all that it imports, in a package named after it."""
    if not (main := spec.bundled_module()):
        raise UsageError(
            f"There is no bundled program for {spec.name}. Score your own with --program, or have "
            f"one written: tampkit synthesize {spec.name}"
        )
    entry_point = "act" if isinstance(spec, TaskSpec) else "GeneratedApproach"
    return _gather(main, PROGRAMS, f"{main.stem}_program", entry_point)


def with_planner(name: str, specs: Sequence[Spec]) -> list[Spec]:
    """Those of `specs`, which the user called `name`, that the planner has a model of."""
    if modelled := [spec for spec in specs if _model(spec)]:
        return modelled
    names = ", ".join(spec.name for spec in catalog.CATALOG if _model(spec))
    raise UsageError(f"The planner has no model of {name}. It has models of {names}.")


def planner_program(spec: Spec) -> ProgramFiles:
    """The planner with its model of `spec`, and the skills that the model imports."""
    main = _model(spec)
    assert main
    return _gather(main, PACKAGE, f"{main.stem}_planner", "GeneratedApproach")


def _model(spec: Spec) -> Path | None:
    path = PLANNERS / spec.family / f"{spec.name.lower()}.py"
    return path if spec in catalog.CATALOG and path.is_file() else None


def _gather(main: Path, root: Path, package: str, entry_point: str) -> ProgramFiles:
    """`main` and all that it imports relatively, with the folder `root` renamed to `package`."""
    dotted = ".".join(main.relative_to(root).with_suffix("").parts)
    entry = (
        '"""A program bundled with tampkit. It is model-written."""\n\n'
        f"from {package}.{dotted} import {entry_point}\n\n"
        f'__all__ = ["{entry_point}"]\n'
    )
    files, pending = {ENTRY: entry.encode()}, [main]
    while pending:
        module = pending.pop()
        if (name := f"{package}/{module.relative_to(root).as_posix()}") not in files:
            files[name] = module.read_bytes()
            pending += filter(Path.is_file, _needs(module, files[name]))
    return ProgramFiles(files)


def _needs(module: Path, source: bytes) -> Iterator[Path]:
    """The files that importing `module` may load."""
    yield from (up / "__init__.py" for up in module.parents if PACKAGE in up.parents)
    for node in ast.parse(source).body:
        if isinstance(node, ast.ImportFrom) and node.level:
            target = module.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            yield target.with_suffix(".py")
            yield from (target / f"{alias.name}.py" for alias in node.names)
