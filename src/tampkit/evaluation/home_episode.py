"""The episode loop in the home, where the program asks and the host answers."""

from pathlib import Path
from typing import Any

from tampkit.control.episode import HomeEpisode
from tampkit.evaluation.player import ProgramFault
from tampkit.evaluation.program_host import ProgramHost
from tampkit.runs.folder import Run
from tampkit.runs.records import Instance


def run_home_episode(
    run: Run, host: ProgramHost, instance: Instance, log: Path | None = None
) -> dict[str, Any]:
    """Play one instance. Returns its record and its motions."""
    episode = HomeEpisode(run, instance, log)
    try:
        with host.episode(run.manifest.settings.time_limit) as player:
            episode.start()
            message = episode.greeting()
            while not episode.outcome():
                if "returned" in (request := player.ask(message)):
                    episode.concede("The program returned before the task was done.")
                else:
                    message = episode.answer(request)
    except ProgramFault as fault:
        episode.end(fault.outcome, fault.detail)
    return episode.close(player.seconds, player.printed.decode(errors="replace"))
