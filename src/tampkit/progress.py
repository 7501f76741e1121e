"""What a long command tells whoever is watching."""

from collections.abc import Callable
from pathlib import Path


class Progress:
    """Ignores everything. Pass a subclass as `progress=` to follow a run."""

    def began(self, run: Path) -> None:
        """The run folder exists, and work on it has started."""

    def note(self, text: str) -> None:
        """Something happened. `text` may quote an agent, so it must be shown as plain text."""

    def spending(self, spent: Callable[[], float], budget: float) -> None:
        """An agent has started. `spent` gives its dollars so far, from any thread."""

    def episodes(self, done: int, solved: int, total: int) -> None:
        """Scoring has started, or another episode has finished."""
