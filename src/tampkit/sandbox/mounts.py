"""Which host files a sandbox sees: system programs, the interpreter and named packages."""

import site
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

ALWAYS = ("numpy", "scipy")
PACKAGE = Path(__file__).parents[1]
VENV = "/opt/venv"
PYTHON = f"{VENV}/bin/python"
SITE = f"{VENV}/lib/python{sys.version_info.major}.{sys.version_info.minor}/site-packages"

# Not all of /usr: /usr/local, /usr/src and /usr/share hold checkouts and data on many machines.
SYSTEM = (
    *("/bin", "/sbin", "/lib", "/lib64"),
    *("/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64", "/usr/libexec"),
    *("/usr/share/git-core", "/usr/share/glvnd", "/usr/share/misc", "/usr/share/terminfo"),
    *("/etc/alternatives", "/etc/ld.so.cache"),
)


@dataclass(frozen=True)
class Mount:
    """A host file or folder, and where it appears in the sandbox."""

    source: Path
    target: str
    writable: bool = False

    def arguments(self) -> list[str]:
        return ["--bind" if self.writable else "--ro-bind", str(self.source), self.target]


@dataclass(frozen=True)
class Detour(Mount):
    """A folder of a library that writes into its own package, where `name` now leads to /tmp."""

    name: str = ""

    def arguments(self) -> list[str]:
        entries = (path for path in sorted(self.source.iterdir()) if path.name != self.name)
        mounts = (Mount(path, f"{self.target}/{path.name}") for path in entries)
        kept = (argument for mount in mounts for argument in mount.arguments())
        link = ["--symlink", "/tmp", f"{self.target}/{self.name}"]
        return ["--tmpfs", self.target, *kept, *link, "--remount-ro", self.target]


def importable(paths: Iterable[Path]) -> tuple[Mount, ...]:
    """Mounts that make host modules and packages importable in the sandbox."""
    return tuple(Mount(path, f"{SITE}/{path.name}") for path in paths)


def library_mounts(distributions: Iterable[str], modules: Iterable[str]) -> tuple[Mount, ...]:
    """Mounts for more libraries: installed `distributions`, and `modules` given by their paths."""
    paths = {*installed_files(distributions), *map(Path, modules)}
    return importable(sorted(paths - {*installed_files(ALWAYS)}))


def installed_files(distributions: Iterable[str]) -> list[Path]:
    """The top-level files and folders of `distributions` and of all that they require."""
    found: set[Path] = set()
    pending, seen = list(distributions), set()
    while pending:
        if (name := pending.pop()) in seen:
            continue
        seen.add(name)
        distribution = metadata.distribution(name)
        record = distribution.read_text("RECORD") or ""
        tops = {line.split(",")[0].split("/")[0] for line in record.splitlines()}
        tops -= {"", "..", "__pycache__"}
        found.update(Path(str(distribution.locate_file(top))) for top in tops)
        needs = map(Requirement, distribution.requires or ())
        pending += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return sorted(path for path in found if path.exists())


@cache
def base_arguments() -> tuple[str, ...]:
    """Bubblewrap arguments for a system whose Python has NumPy, SciPy and our guest package."""
    executable = Path(sys.executable).resolve()
    libraries = {Path(sys.base_prefix, name) for name in ("lib", sys.platlibdir)}
    arguments: list[str] = []
    visible: list[Path] = []
    for path in (*map(Path, SYSTEM), *sorted(libraries), executable):
        if not path.exists() or any(path.is_relative_to(other) for other in visible):
            continue
        visible.append(path)
        if path.is_symlink() and str(path) in SYSTEM:
            arguments += ["--symlink", str(path.readlink()), str(path)]
        else:
            arguments += Mount(path, str(path)).arguments()
    for path in _hidden(visible):
        arguments += ["--tmpfs", str(path), "--remount-ro", str(path)]
    for name in (PYTHON, f"{PYTHON}3"):
        arguments += ["--symlink", str(executable), name]
    for mount in (
        Mount(PACKAGE / "sandbox" / "pyvenv.cfg", f"{VENV}/pyvenv.cfg"),
        Mount(PACKAGE / "guest", f"{SITE}/tampkit/guest"),
        *importable(installed_files(ALWAYS)),
    ):
        arguments += mount.arguments()
    return tuple(arguments)


def _hidden(visible: list[Path]) -> list[Path]:
    """Folders inside the visible ones that could hold the simulator or the bundled programs."""
    candidates: set[str | Path] = {
        *site.getsitepackages(),
        *site.getsitepackages([sys.base_prefix]),
        *Path("/usr").glob("lib*/python3*/*-packages"),
        PACKAGE,
    }
    hidden: list[Path] = []
    for path in sorted({Path(path).resolve() for path in candidates}):
        shown = path.is_dir() and any(path.is_relative_to(other) for other in visible)
        if shown and not any(path.is_relative_to(other) for other in hidden):
            hidden.append(path)
    return hidden
