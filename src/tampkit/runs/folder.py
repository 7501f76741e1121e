"""A run folder: created once, written by one command at a time, and readable at any moment."""

import contextlib
import io
import math
import platform
import re
import secrets
import shlex
import shutil
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from tampkit.errors import UsageError
from tampkit.runs import journal, locks
from tampkit.runs.records import FORMAT, Episode, Instance, Manifest, Revision, UsedSeed

MANIFEST = "run.json"
STUDY = "study.json"
FAILURE = "failure.json"
"""In a synthesis whose agent left no program."""
PACKAGES = (
    *("tampkit", "kindergarden", "gymnasium", "numpy", "scipy", "mujoco", "pymunk"),
    *("pybullet-arm64", "genai-prices", "claude-agent-sdk", "openai-codex-cli-bin"),
    *("anthropic", "openai", "bilevel-planning", "torch", "transformers"),
)


class Run:
    """An existing run folder."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser().absolute()
        self.workspace = self.path / "workspace"
        self.seeds_file = self.path / "seeds.jsonl"
        self.manifest = self._read_manifest()

    @classmethod
    @contextlib.contextmanager
    def create(
        cls, out: str | Path | None, files: dict[str, bytes], **fields: Any
    ) -> Iterator["Run"]:
        """Make and hold a new folder with `files` in it. `fields` are those of its `Manifest`."""
        now, token = datetime.now(UTC), secrets.token_hex(8)
        manifest = Manifest(
            created=now.isoformat(timespec="seconds"), id=token, versions=versions(), **fields
        )
        name = f"{now:%Y%m%d-%H%M%S}-{slug(manifest.settings.env)}-{token[:4]}"
        path = Path(out).expanduser() if out is not None else Path("runs", name)
        try:
            content = journal.readable(manifest)
            path.mkdir(parents=True, exist_ok=True)
        except UnicodeEncodeError as error:
            raise UsageError(
                f"{error.object!a} cannot be recorded. Rename it, or use a UTF-8 locale."
            ) from None
        except OSError as error:
            raise UsageError(f"Cannot make the run folder {path}: {error.strerror}.") from error
        with _lock(path, wait=False):
            if any(path.iterdir()):
                resume = f", or continue the run with: tampkit resume {shlex.quote(str(path))}"
                raise UsageError(
                    f"{path} is not empty, and a run folder is never overwritten. Choose another "
                    f"--out{resume if (path / MANIFEST).exists() else '.'}"
                )
            try:
                journal.write_tree(path, files)
                journal.replace(path / MANIFEST, content)
            except BaseException:  # Half a folder could be neither resumed nor used again.
                for entry in path.iterdir():
                    (shutil.rmtree if entry.is_dir() else Path.unlink)(entry)
                raise
            yield cls(path)

    def nest(self, folder: Path, files: dict[str, bytes], **fields: Any) -> "Run":
        """A run within this one, on its tasks. It is made as by `create` unless it exists."""
        if (folder / MANIFEST).exists():
            return Run(folder)
        shutil.rmtree(folder, ignore_errors=True)  # a kill came before any work had begun
        envs = self.manifest.settings.counts if self.manifest.settings.robot else ()
        tasks = {task_copy(env): self.task_file(env).read_bytes() for env in envs}
        with Run.create(folder, files | tasks, **fields) as run:
            return run

    @contextlib.contextmanager
    def hold(self, wait: bool = False) -> Iterator[None]:
        """Be the one command that writes to this folder."""
        with _lock(self.path, wait):
            self.manifest = self._read_manifest()
            yield

    def busy(self) -> bool:
        """Whether a command holds this folder."""
        return locks.is_locked(self.path)

    def update(self, **changes: Any) -> None:
        self.manifest = msgspec.structs.replace(self.manifest, **changes)
        journal.replace(self.path / MANIFEST, journal.readable(self.manifest))

    def command(self, verb: str, *arguments: str) -> str:
        """A command line on this run, for a user to paste."""
        nearby = self.path.is_relative_to(Path.cwd())
        path = self.path.relative_to(Path.cwd()) if nearby else self.path
        return shlex.join(["tampkit", verb, str(path), *arguments])

    def replay_command(self, instance: Instance) -> str:
        which = ["--env", instance.env] if len(self.manifest.settings.counts) > 1 else []
        video = ["--episode", str(instance.index), "--video", "failure.mp4"]
        return self.command("replay", *which, *video)

    def program(self, env: str) -> Path:
        """The folder of the frozen program for `env`."""
        own = self.path / program_folder(env)
        return own if own.is_dir() else self.path / "program"

    def episodes(self) -> list[Episode]:
        """The finished episodes, in the order of the schedule."""
        order = {env: place for place, env in enumerate(self.manifest.settings.counts)}
        episodes = journal.read(self.path / "episodes.jsonl", Episode)
        return sorted(episodes, key=lambda episode: (order[episode.env], episode.index))

    def add(self, episode: Episode, actions: NDArray[Any]) -> None:
        """Record an episode. The line goes last, so that no episode is without its actions."""
        path = self.actions_file(episode)
        path.parent.mkdir(parents=True, exist_ok=True)
        content = io.BytesIO()
        np.save(content, actions)
        path.write_bytes(content.getvalue())
        journal.append(self.path / "episodes.jsonl", episode)

    def actions_file(self, instance: Instance) -> Path:
        return self.path / "actions" / slug(instance.env) / f"{instance.index}.npy"

    def requests_file(self, instance: Instance) -> Path:
        return self.path / "requests" / slug(instance.env) / f"{instance.index}.jsonl"

    def agent_folder(self, instance: Instance) -> Path:
        return self.path / "agents" / slug(instance.env) / str(instance.index)

    def failed_tries(self, instance: Instance) -> list[Episode]:
        """Under `until_solved`, the tries before the one that is recorded as the episode."""
        return journal.read(self.agent_folder(instance) / "tries.jsonl", Episode)

    def restarts(self, instance: Instance) -> int:
        """How often a live agent's episode was begun again after a kill."""
        return len(list(self.agent_folder(instance).glob("interrupted-*")))

    def attempt_folder(self, number: int) -> Path:
        return self.path / "attempts" / str(number)

    def authors_folder(self) -> Path:
        """Where the frozen program's history, transcript and ledger are."""
        number = self.manifest.attempt
        return self.path if number is None else self.attempt_folder(number)

    def revisions(self) -> list[Revision]:
        """Those that have been scored, in the order of their commits."""
        return journal.read(self.path / "revisions.jsonl", Revision)

    def task_file(self, env: str) -> Path:
        return self.path / task_copy(env)

    def used_seeds(self) -> set[int]:
        """The seeds that the program's synthesis saw."""
        return {used.seed for used in journal.read(self.seeds_file, UsedSeed)}

    def _read_manifest(self) -> Manifest:
        file = self.path / MANIFEST
        if not file.is_file() and (self.path / STUDY).is_file():
            raise UsageError(
                f"{self.path} is a study. Give one of the runs in it, or to resume it: "
                f"tampkit study FILE --out {shlex.quote(str(self.path))}"
            )
        if not file.is_file():
            raise UsageError(f"{self.path} is not a run folder: it has no {MANIFEST}.")
        try:
            fields = msgspec.json.decode(file.read_bytes(), type=dict)
            if fields.get("format", FORMAT) != FORMAT:
                raise UsageError(
                    f"{file} has format {fields['format']}, and this release reads {FORMAT}. "
                    "Upgrade tampkit."
                )
            return msgspec.convert(fields, Manifest)
        except msgspec.MsgspecError as error:
            raise UsageError(f"{file} is damaged: {error}.") from error


def program_folder(env: str) -> str:
    """Where a run with a program for each environment keeps the one for `env`."""
    return f"programs/{slug(env)}"


def task_copy(env: str) -> str:
    """Where a run keeps its own copy of a task's file."""
    return f"tasks/{slug(env)}.toml"


def slug(env: str) -> str:
    """An environment's name as a file name."""
    return re.sub(r"\W+", "-", env).strip("-")[-80:]


@cache
def versions() -> dict[str, str]:
    """The installed versions of all that can change a result."""
    found = {"python": platform.python_version()}
    for package in PACKAGES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            found[package] = metadata.version(package)
    return found


@contextlib.contextmanager
def _lock(folder: Path, wait: bool) -> Iterator[None]:
    # A short wait, because a command that only asks whether the folder is busy locks it briefly.
    with locks.locked(folder, seconds=math.inf if wait else 0.2) as held:
        if not held:
            raise UsageError(f"Another tampkit command is working on {folder}.")
        yield
