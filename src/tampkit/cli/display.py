"""Progress on standard error: live on a terminal, and as occasional lines in a log."""

import contextlib
import shlex
import signal
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from rich.console import Console, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from tampkit.cli.text import printable
from tampkit.errors import TampkitError
from tampkit.progress import Progress

LOG_SECONDS = 10


class Display(Progress):
    def __init__(self) -> None:
        self.console = Console(stderr=True, soft_wrap=True)
        self.run: Path | None = None
        self._spend: tuple[Callable[[], float], float] | None = None
        self._episodes: tuple[int, int, int] | None = None
        self._started = self._logged = time.monotonic()

    def began(self, run: Path) -> None:
        self.run = run
        self.note(f"Run folder: {run}")

    def note(self, text: str) -> None:
        prefix = f"[${self._spend[0]():.2f}] " if self._spend else ""
        self.console.print(Text(prefix + printable(text.rstrip())))

    def spending(self, spent: Callable[[], float], budget: float) -> None:
        self._spend = (spent, budget)

    def episodes(self, done: int, solved: int, total: int) -> None:
        self._spend, self._episodes = None, (done, solved, total)
        due = done == total or time.monotonic() > self._logged + LOG_SECONDS
        if due and not self.console.is_terminal:
            self._logged = time.monotonic()
            self.note(self._status()[0])

    def bar(self) -> RenderableType:
        if not (self._spend or self._episodes):
            return Text()
        label, fraction = self._status()
        minutes, seconds = divmod(int(time.monotonic() - self._started), 60)
        row = Table.grid(padding=(0, 1))
        row.add_row(ProgressBar(1, fraction, width=30), Text(f"{label}  {minutes}:{seconds:02}"))
        return row

    def _status(self) -> tuple[str, float]:
        if self._episodes:
            done, solved, total = self._episodes
            return f"{done} of {total} episodes, {solved} solved", done / total
        assert self._spend is not None
        spent, budget = self._spend[0](), self._spend[1]
        return f"${spent:.2f} of ${budget:.2f} spent", spent / budget


@contextlib.contextmanager
def watching(going_on: str = "") -> Iterator[Display]:
    """Show a run's progress. If it is cut short, say how to go on."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # what a job scheduler sends
    display = Display()
    live = Live(console=display.console, get_renderable=display.bar, transient=True)
    try:
        with live if sys.stderr.isatty() else contextlib.nullcontext():
            yield display
    except (KeyboardInterrupt, OSError) as error:  # The second is most often a full disk.
        if display.run:
            going_on = f"To go on: tampkit resume {shlex.quote(str(display.run))}"
        cause = "Interrupted" if isinstance(error, KeyboardInterrupt) else error
        raise TampkitError(f"{cause}. {going_on}".strip()) from None
