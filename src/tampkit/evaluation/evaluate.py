"""`evaluate`: freeze a program into a new run, and score it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tampkit.envs import catalog
from tampkit.envs.protocol import Spec
from tampkit.errors import UsageError
from tampkit.evaluation import schedule
from tampkit.evaluation.bundled import bundled_program, planner_program, with_planner
from tampkit.evaluation.program_files import ProgramFiles, read_whole
from tampkit.evaluation.scoring import frozen_program, score
from tampkit.evaluation.statistics import Result
from tampkit.progress import Progress
from tampkit.runs.folder import MANIFEST, Run, program_folder
from tampkit.sandbox.bubblewrap import require_sandbox, sandbox_problem


@dataclass
class _Given:
    """The programs to score, and what they bring from the run that made them."""

    programs: dict[str, ProgramFiles]
    used_seeds: bytes = b""
    source: bool = False


def evaluate(
    env: str | Path,
    *,
    program: str | Path | None = None,
    planner: bool = False,
    episodes: int = 100,
    seed: int | None = None,
    counts: Sequence[int] | None = None,
    time_limit: float = 60.0,
    workers: int | None = None,
    out: str | Path | None = None,
    source: bool = False,
    trust: bool = False,
    robot: str | None = None,
    segmenter: str | None = None,
    clock: str | None = None,
    instruction: str | None = None,
    goal: str | None = None,
    progress: Progress | None = None,
) -> Result:
    """Score a program on held-out instances.

    Args:
        env: A catalog name, a suite, a task file, or `module:factory`.
        program: A folder with approach.py, one file, or a run. By default, the bundled program.
        planner: Score the search-then-sample planner, on those of `env` that it has a model of.
        episodes: Instances of each environment.
        seed: Decides the instances. By default a fresh one is drawn and recorded.
        counts: Object counts to cycle through. By default, the paper's.
        time_limit: Seconds of the program's own time in an episode.
        workers: Episodes to play side by side. By default, one a core.
        out: The run folder, new or empty. By default, a new one under `runs/`.
        source: Let the program import the simulator.
        trust: Run the program without a sandbox, with all your rights.
        robot: For tasks in the home: `rby1` or `g1`.
        segmenter: For tasks in the home: `simulator`, `vision`, or `vision:DETECTOR,MASKER`.
        clock: For tasks in the home: `all` counts the robot's waiting too, and `motion` does not.
        instruction: For tasks in the home: what to tell the robot instead.
        goal: What the referee then checks instead, such as "apple in refrigerator".
        progress: Is told how the run is going.
    """
    specs: Sequence[Spec] = catalog.environments(env)
    path = None if program is None else Path(program).expanduser().absolute()
    if planner:
        specs = with_planner(str(env), specs)
        if path:
            raise UsageError("--planner and --program each choose what to score. Give only one.")
        given = _Given({spec.name: planner_program(spec) for spec in specs}, source=True)
    elif path is None:
        given = _Given({spec.name: bundled_program(spec) for spec in specs})
    else:
        given = _read(path, [spec.name for spec in specs])
    settings = schedule.settle(
        specs,
        env=env,
        episodes=episodes,
        seed=seed,
        counts=counts,
        time_limit=time_limit,
        workers=workers,
        program=path and str(path),
        source=source or given.source,
        trust=trust,
        planner=planner,
        robot=robot,
        segmenter=segmenter,
        clock=clock,
        instruction=instruction,
        goal=goal,
    )
    if path and not trust:
        require_sandbox("\nTo run a program of your own without one, pass --trust.")
    shared = len({id(files) for files in given.programs.values()}) == 1 and path is not None
    files = {"seeds.jsonl": given.used_seeds} if given.used_seeds else {}
    files |= schedule.task_copies(specs, settings)
    for name, each in given.programs.items():
        files |= each.under("program" if shared else program_folder(name))
    with Run.create(
        out,
        files,
        kind="evaluate",
        status="evaluating",
        settings=settings,
        seed=schedule.fresh_seed() if seed is None else int(seed),
        programs={name: each.sha256() for name, each in given.programs.items()},
        sandboxed=not trust and sandbox_problem() is None,
    ) as run:
        progress = progress or Progress()
        progress.began(run.path)
        return score(run, progress)


def _read(path: Path, envs: list[str]) -> _Given:
    if (path / MANIFEST).is_file():
        run = Run(path)
        given = _Given(_programs_of(run, envs))
    else:
        given = _Given(dict.fromkeys(envs, read_whole(path)))
        # A run's program/ or workspace/ has seen the same seeds as the run.
        home = next((up for up in path.resolve().parents[:2] if (up / MANIFEST).is_file()), None)
        if home is None:
            return given
        run = Run(home)
    if run.manifest.settings.planner:
        raise UsageError(
            f"{run.path} is a run of the planner, which is no program to give to --program. "
            "To score the planner again, pass --planner instead."
        )
    given.source = run.manifest.settings.source
    given.used_seeds = run.seeds_file.read_bytes() if run.seeds_file.exists() else b""
    return given


def _programs_of(run: Run, envs: list[str]) -> dict[str, ProgramFiles]:
    frozen = list(run.manifest.programs)
    if not frozen:
        raise UsageError(f"{run.path} has no frozen program yet. See: {run.command('resume')}")
    if len(frozen) == 1:
        return dict.fromkeys(envs, frozen_program(run, frozen[0]))
    if missing := [env for env in envs if env not in frozen]:
        raise UsageError(f"{run.path} has programs for {', '.join(frozen)}, but not {missing[0]}.")
    return {env: frozen_program(run, env) for env in envs}
