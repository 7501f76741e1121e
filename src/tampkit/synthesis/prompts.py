"""What an agent is told. The words are in templates/."""

from pathlib import Path
from typing import Any

from tampkit.control.methods import handbook
from tampkit.envs import catalog
from tampkit.envs.description import description
from tampkit.envs.protocol import EnvSpec
from tampkit.evaluation import program_files
from tampkit.home.task import load_task
from tampkit.runs.folder import Run
from tampkit.sandbox import limits
from tampkit.sandbox.mounts import SITE
from tampkit.templating import fill


def render(name: str, **values: Any) -> str:
    return fill(Path(__file__).parent / "templates" / f"{name}.md", **values)


def task_text(run: Run, metered: bool) -> str:
    """TASK.md. It gives the true horizon rule and time limit, and no list of counts."""
    settings = run.manifest.settings
    rules: dict[str, Any] = {"metered": metered, "time_limit": f"{settings.time_limit:g}"}
    rules |= {"size": program_files.LIMITS, "memory": limits.PROGRAM.memory // limits.GIB}
    if settings.robot:
        tasks = {env: load_task(run.task_file(env)) for env in settings.counts}
        return render("home_task", tasks=tasks, handbook=handbook(None), **rules)
    spec = catalog.lookup(settings.env)
    return render(
        "task",
        description=description(spec.name),
        interface=render("interface"),
        fixed=spec.fixed,
        example_count=max(spec.design_counts),
        largest_count=spec.buildable[-1],
        source=settings.source,
        sets_states=spec.sets_states,
        source_folders=", ".join(f"`{SITE}/{name}`" for name in _source_names(spec)),
        simulators=limits.SIMULATORS,
        **rules,
    )


def _source_names(spec: EnvSpec) -> list[str]:
    return [Path(path).name for path in spec.source_paths] or ["kinder"]
