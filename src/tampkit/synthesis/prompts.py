"""What an agent is told. The words are in templates/."""

from pathlib import Path
from typing import Any

import jinja2

from tampkit.envs.description import describe
from tampkit.envs.protocol import EnvSpec
from tampkit.evaluation import program_files
from tampkit.runs.records import Settings
from tampkit.sandbox import limits
from tampkit.sandbox.mounts import SITE


def render(name: str, **values: Any) -> str:
    text = (Path(__file__).parent / "templates" / f"{name}.md").read_text(encoding="utf-8")
    template = jinja2.Template(text, undefined=jinja2.StrictUndefined, keep_trailing_newline=True)
    return template.render(values)


def task_text(spec: EnvSpec, settings: Settings, metered: bool) -> str:
    """TASK.md. It gives the true horizon rule and time limit, and no list of counts."""
    return render(
        "task",
        description=describe(spec.name),
        fixed=spec.fixed,
        example_count=max(spec.design_counts),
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
