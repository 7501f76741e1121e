"""`report`: runs and studies as static pages that open offline."""

import shutil
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

import jinja2

from tampkit.crew import Crew
from tampkit.errors import UsageError
from tampkit.evaluation import schedule
from tampkit.evaluation.statistics import summarize, telling_failures
from tampkit.progress import Progress
from tampkit.reporting import charts
from tampkit.reporting.authors import Author, read_author
from tampkit.reporting.exports import exports
from tampkit.reporting.gathering import Entry, by_env, gather, without_program
from tampkit.reporting.published import CAVEAT
from tampkit.reporting.publishing import drafted
from tampkit.reporting.replay import replaying
from tampkit.reporting.stepping import read_steps
from tampkit.reporting.tables import tabulate
from tampkit.runs import journal
from tampkit.runs.folder import slug
from tampkit.runs.records import Episode

SHOWN = 10
"""Failures, and episodes in the home, shown for each environment of a run."""
MOST_VIDEOS = 10_000

Media = dict[tuple[int, Episode], str]
"""For an episode of a numbered run, the folder of its video and pictures."""


def report(
    *runs: str | Path,
    out: str | Path = "report",
    videos: int = 10,
    progress: Progress | None = None,
) -> Path:
    """Write a report, and return its first page.

    Args:
        runs: Runs, studies, or folders that hold either.
        out: The report's folder: new, empty, or an earlier report.
        videos: How many episodes to replay: failures for a video, and episodes in the home for
            the camera's pictures.
    """
    schedule.whole("--videos", videos, 0, MOST_VIDEOS)
    if not runs:
        raise UsageError("Give a run, a study, or a folder that holds some.")
    entries, folder = gather(runs), Path(out).expanduser().absolute()
    with drafted(folder) as draft:
        _write(entries, draft, videos, progress or Progress())
    return folder / "index.html"


def _write(entries: list[Entry], folder: Path, videos: int, progress: Progress) -> None:
    table = tabulate(by_env(entries))
    journal.write_tree(folder, exports(table, without_program(entries)))
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
    )
    templates.filters |= {"percent": lambda value: f"{100 * value:.1f}", "name": _name}
    templates.filters |= {"seconds": charts.SHOWN["seconds"], "summary": summarize}

    def write(path: str, template: str, **values: Any) -> None:
        page = templates.get_template(f"{template}.html").render(values)
        journal.write_tree(folder, {path: page.encode(errors="replace")})

    by_count = {env: charts.against_count(cells) for env, cells in table.cells.items()}
    figures = {"overview": charts.overview(table), "by_count": by_count, "caveat": CAVEAT}
    write("index.html", "index", table=table, entries=entries, **figures)
    media = _replayed(entries, folder, videos, progress)
    for number, entry in enumerate(entries):
        shown = {env: _telling(entry, episodes) for env, episodes in entry.episodes.items()}
        about = {"entry": entry, "number": number, "media": media}
        write(f"runs/{number}.html", "run", shown=shown, authors=_authors(entry), **about)
        for episode in chain(*shown.values()) if entry.run.manifest.settings.robot else ():
            steps = read_steps(entry.run.requests_file(episode))
            page = f"runs/{_name(episode, number)}.html"
            write(page, "episode", episode=episode, steps=steps, **about)


def _name(episode: Episode, number: int) -> str:
    return f"{number}-{slug(episode.env)}-{episode.index}"


def _telling(entry: Entry, episodes: list[Episode]) -> list[Episode]:
    """Failures first. In the home, solved episodes are worth stepping through too."""
    solved = (e for e in episodes if e.outcome == "solved" and entry.run.manifest.settings.robot)
    return list(islice(chain(telling_failures(episodes, SHOWN), solved), SHOWN))


def _replayed(entries: list[Entry], folder: Path, most: int, progress: Progress) -> Media:
    """Replay failures first, and one of each run and environment before a second of any."""
    queues = [
        [(number, episode) for episode in _telling(entry, episodes)]
        for number, entry in enumerate(entries)
        for episodes in entry.episodes.values()
    ]
    chosen = sorted(
        filter(None, chain(*zip_longest(*queues))), key=lambda c: c[1].outcome == "solved"
    )
    calls = []
    for number, episode in chosen[:most]:
        run, place = entries[number].run, folder / "media" / _name(episode, number)
        files = {"stills": place} if run.manifest.settings.robot else {}
        files |= {"video": place / "video.mp4"} if episode.outcome != "solved" else {}
        calls.append(replaying((number, episode), run, episode, **files))
    if calls:
        progress.note(f"Episodes to replay: {len(calls)}. For fewer, lower --videos.")
    media: Media = {}
    with Crew(calls, schedule.default_workers()).at_work() as results:
        for call, error in results:
            number, episode = call.about
            name = f"{episode.env} episode {episode.index} of {entries[number].method}"
            progress.note(f"{name} is shown without a replay: {error}" if error else name)
            if error:
                shutil.rmtree(folder / "media" / _name(episode, number), ignore_errors=True)
            else:
                media[number, episode] = f"../media/{_name(episode, number)}"
    return media


def _authors(entry: Entry) -> Iterator[Author]:
    run = entry.run
    if run.manifest.agent is None:
        return
    if run.manifest.kind == "act" and run.manifest.agent["enforced"]:
        for episode in chain(*(_telling(entry, each) for each in entry.episodes.values())):
            title = f"The agent of {episode.env} episode {episode.index}"
            yield read_author(title, run.agent_folder(episode), [])
    elif run.manifest.settings.attempts == 1:
        yield read_author("The agent", run.path, run.revisions())
    else:
        for number in range(run.manifest.settings.attempts):
            frozen = number == run.manifest.attempt
            title = f"Attempt {number + 1}{', which was frozen' * frozen}"
            yield read_author(title, run.attempt_folder(number), run.revisions() * frozen)
