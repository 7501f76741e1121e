"""What an agent is told. The words are in templates/."""

from pathlib import Path
from typing import Any

from tampkit.agents.workplace import fill
from tampkit.envs.description import description
from tampkit.envs.protocol import EnvSpec
from tampkit.evaluation import program_files
from tampkit.runs.records import Settings
from tampkit.sandbox import limits
from tampkit.sandbox.mounts import SITE


def render(name: str, **values: Any) -> str:
    return fill(Path(__file__).parent / "templates" / f"{name}.md", **values)


def task_text(spec: EnvSpec, settings: Settings, metered: bool) -> str:
    """TASK.md. It gives the true horizon rule and time limit, and no list of counts."""
    return render(
        "task",
        description=description(spec.name),
        interface=render("interface"),
        fixed=spec.fixed,
        example_count=max(spec.design_counts),
        largest_count=spec.buildable[-1],
        metered=metered,
        source=settings.source,
        source_folders=", ".join(f"`{SITE}/{name}`" for name in _source_names(spec)),
        time_limit=f"{settings.time_limit:g}",
        size=program_files.LIMITS,
        memory=limits.PROGRAM.memory // limits.GIB,
        simulators=limits.SIMULATORS,
    )


def _source_names(spec: EnvSpec) -> list[str]:
    return [Path(path).name for path in spec.source_paths] or ["kinder"]
