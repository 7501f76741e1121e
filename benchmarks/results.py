"""Rewrite the tables of docs/results.md from run folders.

    python benchmarks/results.py [RUN ...]

Each RUN is a finished `tampkit evaluate` of bundled programs or the planner. Its records are kept
in benchmarks/records/, in place of an earlier run of the same environment, and the tables are made
from all that is kept there.
"""

import argparse
import json
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

import tampkit
from tampkit.envs.catalog import find
from tampkit.evaluation.statistics import Summary, summarize, summarize_by
from tampkit.reporting.published import CAVEAT, published
from tampkit.runs.folder import Run, slug
from tampkit.runs.records import Episode

RECORDS = Path(__file__).with_name("records")
PAGE = Path(__file__).parents[1] / "docs" / "results.md"
BESIDE = ("Best", "Astra+src", "Astra")
ASTRA = {"Obstruction2D": (67, 7), "Motion2D": (65, 22), "StickButton2D": (63, 23)}
ASTRA |= {"DynPushT2D": (214, 111), "BaseMotion3D": (4, 0.2), "Table3D": (3, 0.2)}
ASTRA |= {"Dynamo3D": (35, 1.2), "Tossing3D": (248, 47), "BalanceBeam3D": (446, 19)}
"""Steps and CPU milliseconds of its published programs, measured on this kind of machine."""

ByEnv = dict[str, list[Episode]]


def variant(run: Run) -> str:
    """How a run differs from the usual evaluation of its environments, if it does."""
    settings = run.manifest.settings
    known = {spec.name: spec.counts for spec in tampkit.environments()}
    differences = {
        "planner": settings.planner,
        "g1": settings.robot == "g1",
        "vision": settings.segmenter not in (None, "simulator"),
        "example": not known.keys() >= settings.counts.keys(),
        "beyond": any(known.get(env) != counts for env, counts in settings.counts.items()),
    }
    return next((name for name, differs in differences.items() if differs), "")


def keep(run: Run, records: Path) -> None:
    manifest = run.manifest
    if manifest.kind != "evaluate" or manifest.settings.program or manifest.status != "complete":
        raise SystemExit(f"{run.path} is not a finished evaluation of bundled programs.")
    folder = records / f"{slug(manifest.settings.env)}-{variant(run)}".rstrip("-")
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("run.json", "episodes.jsonl"):
        shutil.copy(run.path / name, folder)


def latest(runs: Iterable[Run]) -> ByEnv:
    """Each environment's episodes in its newest run, in the catalog's order."""
    found: ByEnv = {}
    for run in sorted(runs, key=lambda run: run.manifest.created):
        episodes = run.episodes()
        found |= {env: [e for e in episodes if e.env == env] for env in run.manifest.programs}
    order = [spec.name for spec in tampkit.environments()] + sorted(found)
    return {env: found[env] for env in order if env in found}


def table(*rows: Iterable[object]) -> str:
    head, *body = ([str(cell) for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))


def success(scored: ByEnv) -> str:
    rows, means = [], defaultdict(list)
    for env, episodes in scored.items():
        ours, theirs = summarize(episodes), {m: p.mean for m, p in published()[env].items()}
        theirs["Best"] = max(theirs.values())
        for name, value in (theirs | {"Ours": ours.success}).items():
            means[name].append(value)
        beside = (f"{theirs[method]:.0%}" for method in BESIDE)
        rows.append([env, *solved(ours), *beside])
    mean = {name: f"**{fmean(values):.1%}**" for name, values in means.items()}
    last = [f"**Mean of {len(rows)}**", mean["Ours"], "", *(mean[method] for method in BESIDE)]
    return table(["Environment", "Solved", "95% interval", *BESIDE], *rows, last)


def solved(summary: Summary) -> list[str]:
    return [f"{summary.solved}/{summary.episodes}", "{:.0%} to {:.0%}".format(*summary.interval)]


def compute(plain: dict[str, dict[str, float]]) -> str:
    rows = (
        [
            *(spec.name, f"{each['steps']:.0f}", f"{1000 * each['cpu']:.1f}"),
            "{}, {}".format(*ASTRA[spec.name]) if spec.name in ASTRA else "",
            f"{each['same']}/{each['episodes']}",
        ]
        for spec in tampkit.environments()
        if (each := plain.get(spec.name))
    )
    return table(["Environment", "Steps", "CPU ms", "Astra's steps, CPU ms", "Same"], *rows)


def planner(planned: ByEnv, scored: ByEnv) -> str:
    rows = []
    for env, episodes in planned.items():
        ours, program = summarize(episodes), summarize(scored[env])
        seconds = (f"{each.policy_seconds:.2f}" for each in (ours, program))
        rows.append([env, *solved(ours), f"{published()[env]['Planner'].mean:.0%}", *seconds])
    head = ["Environment", "Solved", "95% interval", "Published", "Policy s", "Our program's s"]
    return table(head, *rows)


def by_count(scored: ByEnv, beyond: ByEnv) -> str:
    def cells(episodes: list[Episode]) -> str:
        groups = sorted(summarize_by("count", episodes).items())
        return "; ".join(
            f"**{count}** {s.solved}/{s.episodes}, {1000 * s.policy_seconds:.0f}"
            for count, s in groups
        )

    varied = [env for env in scored if not find(env).fixed]
    rows = ([env, cells(scored[env]), cells(beyond.get(env, []))] for env in varied)
    return table(["Environment", "At the paper's counts", "Past them"], *rows)


def home(scored: ByEnv, idle: bool = False) -> str:
    """Idle time means something only for a run that had the cores to itself."""
    rows, suites = [], defaultdict(list)
    for env, episodes in scored.items():
        suites[f"**{find(env).family if idle else 'all'}**"] += episodes
    for name, episodes in (scored | suites).items():
        ours = summarize(episodes)
        failures = (f"{n} {outcome}" for outcome, n in ours.outcomes.items() if outcome != "solved")
        times = [f"{ours.motion_seconds:.0f}", *[f"{ours.idle:.1%}"] * idle]
        rows.append([name, f"{ours.solved}/{ours.episodes}", *times, ", ".join(failures)])
    return table(["Task", "Solved", "Motion s", *["Idle"] * idle, "Failures"], *rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", type=Run, metavar="RUN")
    parser.add_argument("--records", type=Path, default=RECORDS)
    parser.add_argument("--page", type=Path, default=PAGE)
    options = parser.parse_args()
    for run in options.runs:
        keep(run, options.records)
    runs = [Run(folder) for folder in sorted(options.records.iterdir()) if folder.is_dir()]
    kept = {
        name: latest(run for run in runs if variant(run) == name) for name in map(variant, runs)
    }
    scored, beyond = kept[""], kept["beyond"]
    benchmark = {env: episodes for env, episodes in scored.items() if env in published()}
    tasks = {env: episodes for env, episodes in scored.items() if env not in benchmark}
    parts = {"success": f"{success(benchmark)}\n\n{CAVEAT}", "counts": by_count(benchmark, beyond)}
    parts["home"] = home(tasks, idle=True)
    parts |= {name: home(kept[name]) for name in ("g1", "vision", "example")}
    parts["planner"] = planner(kept["planner"], scored)
    parts["compute"] = compute(json.loads((options.records / "plain_loop.json").read_text()))
    marked = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    text = marked.sub(lambda m: f"{m[1]}{parts[m[2]]}\n{m[3]}", options.page.read_text())
    options.page.write_text(text)


if __name__ == "__main__":
    main()
