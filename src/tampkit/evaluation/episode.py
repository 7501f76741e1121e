"""The episode loop."""

import math

from tampkit.envs.rules import InvalidAction, Simulation
from tampkit.evaluation.player import Player, ProgramFault
from tampkit.evaluation.program_host import ProgramHost
from tampkit.runs.records import Episode, Instance, Outcome


def run_episode(
    simulation: Simulation, host: ProgramHost, instance: Instance, time_limit: float
) -> Episode:
    """Play one instance. A program's fault is an outcome; a fault of ours is an exception."""
    simulation.reset(instance.seed, instance.count)
    outcome: Outcome
    try:
        with host.episode(time_limit) as player:
            outcome, detail = _play(simulation, player), ""
    except ProgramFault as fault:
        outcome, detail = fault.outcome, fault.detail
    except InvalidAction as error:
        outcome, detail = "invalid_action", str(error)
    return Episode(
        env=instance.env,
        index=instance.index,
        seed=instance.seed,
        count=instance.count,
        outcome=outcome,
        steps=len(simulation.actions),
        policy_seconds=round(player.seconds, 6),
        clipped_steps=simulation.clipped_steps,
        horizon=simulation.horizon,
        reward=simulation.total_reward if math.isfinite(simulation.total_reward) else None,
        judged_by=getattr(simulation.env, "judged_by", None) if outcome == "solved" else None,
        final_state=simulation.digest(),
        detail=detail,
        output=player.printed.decode(errors="replace"),
    )


def _play(simulation: Simulation, player: Player) -> Outcome:
    message = simulation.spaces() | simulation.view()
    while not simulation.truncated:
        simulation.step(player.ask(message).get("action"))
        if simulation.solved:
            return "solved"
        message = simulation.view()
    return "horizon"
