"""Run a study on two Ray nodes, and kill the second while it plays. Prints the job that it had.

test_study.py starts this in namespaces of its own, where the only network is loopback.
"""

import contextlib
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

from tests import kit

ADDRESS = "127.0.0.1:6379"


def start_node(*options):
    ray = Path(sys.executable).with_name("ray")
    sizes = ["--num-cpus=1", "--object-store-memory=80000000", "--node-ip-address=127.0.0.1"]
    command = [ray, "start", "--block", "--disable-usage-stats", *sizes, *options]
    node = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    assert any("block forever" in line for line in node.stdout), "the node did not start"
    return node


def job_on(node):
    """The run that a process of the node holds, once it has some of its episodes."""
    for pid in kit.descendants(node.pid):
        with contextlib.suppress(OSError):
            for path in map(Path.readlink, Path(f"/proc/{pid}/fd").iterdir()):
                if path.is_relative_to(out) and 0 < len(kit.lines(path / "episodes.jsonl")) < 3:
                    return path
    return None


file, out, scratch = sys.argv[1:]
assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []
subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
head = start_node("--head", "--include-dashboard=false", f"--temp-dir={scratch}")
second = start_node(f"--address={ADDRESS}", "--min-worker-port=20000", "--max-worker-port=20100")
with kit.started("study", file, "--out", out, "--ray", ADDRESS) as study:
    print(kit.until(lambda: study.poll() is not None or job_on(second)))
    for pid in {second.pid, *kit.descendants(second.pid)}:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    print(study.communicate()[1], file=sys.stderr)
sys.exit(study.returncode)
