"""Show that each guard's test can fail: remove the guard from a copy of the source, and run it.

python tests/switch_off_guards.py [WORD]    # only the guards whose test has WORD in its name
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]

# The promise, the file, the guard, what replaces it, and the test that must then fail.
# Tests in test_isolation.py that run both sandboxed and trusted carry their own control.
# fmt: off
GUARDS = [
    (1, "evaluation/player.py", " and fault in ADMITTED_FAULTS", "", "own_episode and claims"),
    (1, "guest/wire.py", "if self._unread < 0:", "if False:", "dangerous_messages and overlap"),
    (1, "evaluation/program_files.py", "follow_symlinks=False", "follow_symlinks=True", "never_followed"),
    (1, "synthesis/workspace.py", "rm -rf .git/config .git/hooks", "rm -rf", "obeys_no_git"),
    (2, "sandbox/bubblewrap.py", '"--hostname", "sandbox"', '"--share-net"', "connects_to_a_listener"),
    (2, "guest/launcher.py", "_traces() == pristine", "True", "nothing_carries and shared"),
    (2, "guest/launcher.py", "PR_SET_DUMPABLE, 0,", "PR_SET_DUMPABLE, 1,", "launcher_is_out_of_reach"),
    (3, "evaluation/schedule.py", " in used:", " in ():", "unseen_seeds"),
    (3, "synthesis/workspace.py", "if settings.source else", "if True else", "sees_no_host_file"),
    (4, "evaluation/evaluate.py", "if path and not trust:", "if False:", "without_a_sandbox"),
    (5, "evaluation/scoring.py", "if done < total:", "if False:", "stays_gives_no_score"),
    (5, "evaluation/pool.py", "ATTEMPTS = 3", "ATTEMPTS = 1", "ours_is_retried"),
    (6, "guest/player.py", "np.random.seed(0)", "pass", "any_number_of_workers"),
    (7, "runs/folder.py", "if any(path.iterdir()):", "if False:", "never_overwritten"),
    (7, "runs/journal.py", "if size and os.pread", "if False and os.pread", "killed_run_leaves and 9"),
    (8, "agents/ledger.py", "[entry.cost_usd for entry in earlier]", "[0.0 for _ in earlier]", "same_budget and claude"),
    (8, "agents/checks.py", ", settings.price).require()", ", settings.price)", "unknown_price_is_refused"),
    (9, "belief/grants.py", "        self._grants.clear()", "        pass", "AnyOrder"),
    (9, "belief/grants.py", "if (receipt.tool, receipt.inputs) != (factor.tool, inputs):", "if False:", "another_thing"),
    (9, "control/controller.py", "self.planner.receipts.expire()", "pass", "stale_receipt"),
    (9, "control/controller.py", "!= certificate.motion_sha256", "is None", "motion_that_changed"),
    (9, "control/episode.py", "elif name in self._replies:", "elif False:", "AnyOrder"),
    (10, "guest/wire.py", "> self.limit:", "> 2**31:", "own_episode and huge"),
    (10, "evaluation/player.py", "> limits.OUTPUT_BYTES:", "> 2**60:", "own_episode and floods"),
    (10, "sandbox/watchdog.py", "if memory > limits.memory:", "if False:", "eats and children"),
    (10, "sandbox/watchdog.py", "if tasks > limits.processes:", "if False:", "own_episode and crowd"),
    (10, "evaluation/program_files.py", " or len(program.files) == PROGRAM_FILES", "", "too_many_files"),
]
# fmt: on


def fails_without(file, guard, replacement, test):
    with tempfile.TemporaryDirectory() as copy:
        package = shutil.copytree(ROOT / "src" / "tampkit", Path(copy, "src", "tampkit"))
        for part in ("tests", "examples", "benchmarks"):
            shutil.copytree(ROOT / part, Path(copy, part))
        shutil.copy(ROOT / "pyproject.toml", copy)
        source = (package / file).read_text()
        assert guard in source, f"{file} no longer holds {guard!r}"
        (package / file).write_text(source.replace(guard, replacement))
        command = [sys.executable, "-m", "pytest", "-xq", "-k", test]
        variables = os.environ | {"PYTHONPATH": str(package.parent)}
        return subprocess.run(command, cwd=copy, env=variables, capture_output=True).returncode == 1


if __name__ == "__main__":
    survivors = 0
    for promise, *guard in GUARDS:
        if "".join(sys.argv[1:]) in guard[-1]:
            survivors += (survived := not fails_without(*guard))
            print("STILL PASSES" if survived else "fails", promise, guard[0], guard[-1], flush=True)
    sys.exit(survivors)
