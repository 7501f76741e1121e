"""Whatever a program does, its episode gets an outcome and the next one starts clean."""

import pytest

import tampkit
from tests.kit import WAYPOINTS, lines, processes, program, until

HOG = """
import subprocess
hog = "import time; kept = b'x' * (900 * 2**20); time.sleep(60)"
children = [subprocess.Popen([sys.executable, "-S", "-c", hog]) for _ in range(3)]
time.sleep(60)
"""
CROWD = """
import subprocess
children = [subprocess.Popen(["sleep", "60"]) for _ in range(100)]
time.sleep(60)
"""
WRITE_TO_HOST = """
import gc, json, struct
from tampkit.guest.wire import Channel
frame = sys._getframe()
while "channel" not in frame.f_locals:
    frame = frame.f_back
channel = frame.f_locals["channel"]
"""

FAULTS = {
    "raises": ("1 / 0", "crashed", 'approach.py", line'),
    "exits": ("sys.exit(0)", "crashed", "SystemExit"),
    "vanishes": ("os._exit(3)", "crashed", "exited with code 3"),
    "segfaults": ("import ctypes; ctypes.string_at(0)", "crashed", "Segmentation fault"),
    "raises a surrogate": ("raise ValueError('\\ud800')", "crashed", "ValueError"),
    "loops": ("while True: pass", "timeout", "used up"),
    "sleeps": ("time.sleep(1e6)", "timeout", "used up"),
    "is slow a little at a time": ("time.sleep(0.3); return [0, 0]", "timeout", "used up"),
    "stops itself": ("os.kill(os.getpid(), 19)", "timeout", "used up"),
    "eats memory": ("kept = bytearray(3 * 2**30)", "out_of_memory", "MemoryError"),
    "eats memory in children": (HOG, "out_of_memory", "2048 MiB"),
    "starts a crowd": (CROWD, "crashed", "more than 64 processes"),
    "floods its output": ("while True: print('x' * 10**5)", "crashed", "more than 16 MiB"),
    "returns NaN": ("return [float('nan'), 0]", "invalid_action", "not finite"),
    "returns infinity": ("return [float('inf'), 0]", "invalid_action", "not finite"),
    "returns None": ("return None", "invalid_action", "returned None"),
    "returns text": ("return ['0', '0']", "invalid_action", "not an action"),
    "returns the wrong shape": ("return [[0, 0]]", "invalid_action", "must be (2,)"),
    "stands still": ("return [0, 0]", "horizon", ""),
    "claims success": (
        WRITE_TO_HOST + "channel.send({'fault': 'solved', 'solved': True}); time.sleep(60)",
        "invalid_action",
        "not an array",
    ),
    "sends a huge message": (
        WRITE_TO_HOST + "channel.send({'action': np.zeros(2**18)}); time.sleep(60)",
        "crashed",
        "over the limit",
    ),
    "sends a pickle": (
        WRITE_TO_HOST + "import pickle; data = pickle.dumps(print)\n"
        "channel.socket.sendall(struct.pack('<II', len(data), 0) + data); time.sleep(60)",
        "crashed",
        "malformed",
    ),
}


def evaluate(tmp_path, time_limit=30, episodes=2, **stages):
    return tampkit.evaluate(
        WAYPOINTS,
        program=program(tmp_path, **stages),
        episodes=episodes,
        seed=1,
        workers=1,
        time_limit=time_limit,
        out=tmp_path / "run",
    )


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_loses_its_own_episode_only(tmp_path, name):
    code, outcome, cause = FAULTS[name]
    # The larger count is played first, so the good episode follows the bad one.
    at_count_two = "if self.count == 2:\n" + "".join(f"    {line}\n" for line in code.split("\n"))
    result = evaluate(
        tmp_path,
        time_limit=1 if outcome == "timeout" else 30,
        on_reset="self.count = info['object_count']",
        on_action=at_count_two,
    )
    good, bad = result.episodes
    assert (good.outcome, bad.outcome) == ("solved", outcome), bad.detail
    assert cause in bad.detail
    assert not (result.run / "faults.jsonl").exists()
    assert len(lines(result.run / "episodes.jsonl")) == 2


@pytest.mark.parametrize(
    ("code", "outcome", "cause"),
    [
        ("time.sleep(1e6)", "timeout", "loading"),
        ("def broken(:", "crashed", "SyntaxError"),
        ("import torch", "crashed", "No module named 'torch'"),
    ],
)
def test_a_program_that_cannot_load_fails_every_episode(tmp_path, code, outcome, cause):
    result = evaluate(tmp_path, time_limit=1, on_import=code)
    assert [(each.outcome, cause in each.detail) for each in result.episodes] == [
        (outcome, True)
    ] * 2
    assert result.results[0].success == 0


def test_the_host_counts_a_sleep_as_policy_time(tmp_path):
    (episode,) = evaluate(tmp_path, episodes=1, on_reset="time.sleep(0.4)").episodes
    assert episode.outcome == "solved"
    assert episode.policy_seconds >= 0.4


def test_children_left_behind_are_killed(tmp_path):
    marker = f"{abs(hash(tmp_path)) % 10**6 + 10**6}"
    code = f"""
    import subprocess
    assert sum(name.isdigit() for name in os.listdir("/proc")) == 2
    subprocess.Popen(["sleep", "{marker}"], start_new_session=True)
    """
    assert evaluate(tmp_path, on_reset=code).results[0].solved == 2
    until(lambda: not any(marker.encode() in command for _, _, command in processes()), 10)


def test_actions_past_a_bound_are_saturated_and_counted(tmp_path):
    code = "return 1000 * np.sign(super().get_action(state)) * [1, 0]"
    (episode,) = evaluate(tmp_path, episodes=1, on_action=code).episodes
    assert episode.clipped_steps == episode.steps > 0


def test_update_is_called_between_steps_with_four_positional_arguments(tmp_path):
    result = evaluate(
        tmp_path,
        episodes=1,
        on_reset="self.update = lambda a, b, c, d: print(a.shape, b, c, d)",
    )
    (episode,) = result.episodes
    expected = "(9, 3) -1.0 False {'object_count': 1}"
    assert episode.output.splitlines() == [expected] * (episode.steps - 1)
