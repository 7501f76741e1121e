"""A program sees observations and nothing else. Each probe is also shown to work when trusted."""

import contextlib
import socket

import pytest

import tampkit
from tests.kit import ROOT, SOLVER, WAYPOINTS, cli, manifest, odd_env, program


def succeeds(tmp_path, probe, trust, **options):
    """Whether the statements `probe` run without an error in a program."""
    result = tampkit.evaluate(
        WAYPOINTS,
        program=program(tmp_path, on_reset=probe),
        episodes=1,
        trust=trust,
        out=tmp_path / "run",
        **options,
    )
    assert manifest(result.run)["sandboxed"] is not trust
    return result.episodes[0].outcome == "solved"


@pytest.mark.parametrize("trust", [False, True])
class TestOnlyATrustedProgram:
    def test_reads_a_host_file(self, tmp_path, trust):
        (secret := tmp_path / "secret").write_text("x")
        assert succeeds(tmp_path, f"open({str(secret)!r}).read()", trust) is trust

    def test_connects_to_a_listener(self, tmp_path, trust):
        with socket.create_server(("127.0.0.1", 0)) as server:
            probe = f"import socket; socket.create_connection({server.getsockname()}, 5)"
            assert succeeds(tmp_path, probe, trust) is trust
            server.setblocking(False)
            with contextlib.nullcontext() if trust else pytest.raises(BlockingIOError):
                server.accept()[0].close()

    def test_reads_a_host_variable(self, tmp_path, trust, monkeypatch):
        monkeypatch.setenv("MY_SECRET", "x")
        assert succeeds(tmp_path, "os.environ['MY_SECRET']", trust) is trust

    @pytest.mark.parametrize("module", ["kinder", "tampkit.programs"])
    def test_finds_the_simulator_or_our_programs(self, tmp_path, trust, module):
        probe = f"import importlib.util; assert importlib.util.find_spec({module!r})"
        assert succeeds(tmp_path, probe, trust) is trust

    def test_writes_to_its_own_folder(self, tmp_path, trust):
        assert succeeds(tmp_path, "open('notes', 'w')", trust) is trust


def test_source_reveals_the_simulator(tmp_path):
    assert succeeds(tmp_path, "import waypoints", trust=False, source=True)


def test_the_launcher_is_out_of_reach(tmp_path):
    probe = """
    for signal in (2, 9, 15, 19):
        os.kill(1, signal)
    assert not os.access("/proc/sys/kernel/hostname", os.W_OK)
    try:
        open("/proc/1/mem", "rb")
    except PermissionError:
        pass
    else:
        raise AssertionError("the launcher's memory is open")
    """
    assert succeeds(tmp_path, probe, trust=False)


def test_the_simulators_info_is_withheld(tmp_path):
    folder = program(tmp_path, on_reset="print(info)")
    result = tampkit.evaluate(
        odd_env("TellsItsSeed"), program=folder, episodes=1, out=tmp_path / "r"
    )
    assert result.episodes[0].output == "{'object_count': 1}\n"


CHANNELS = {
    "a module's variable": "assert not hasattr(np, 'seen'); np.seen = True",
    "a file in /tmp": "open('/tmp/seen', 'x')",
    "a file in /dev/shm": "open('/dev/shm/seen', 'x')",
    "the mode of /tmp": "assert os.stat('/tmp').st_mode & 0o777 != 0o711; os.chmod('/tmp', 0o711)",
    "shared memory": "import ctypes; assert ctypes.CDLL(None).shmget(7, 64, 0o3600) >= 0",
    "the launcher's limits": (
        "import resource; assert resource.getrlimit(7)[0] != 99; resource.prlimit(1, 7, (99, 99))"
    ),
}


@pytest.mark.parametrize("channel", CHANNELS)
def test_nothing_carries_to_the_next_episode(tmp_path, channel):
    folder = program(tmp_path, on_reset=CHANNELS[channel])
    result = tampkit.evaluate(WAYPOINTS, program=folder, episodes=3, workers=1, out=tmp_path / "r")
    assert [each.detail for each in result.episodes] == ["", "", ""]


def test_without_a_sandbox_only_bundled_and_trusted_programs_run(tmp_path):
    bare = {"env": {"PATH": str(tmp_path), "PYTHONPATH": str(ROOT / "src")}, "cwd": tmp_path}
    own = ["evaluate", WAYPOINTS, "--program", SOLVER, "--episodes", 1]
    for call in (own, ["synthesize", WAYPOINTS, "--agent", "external"]):
        refused = cli(*call, **bare)
        assert refused.returncode == 1
        assert "apt-get install bubblewrap" in refused.stderr
        assert not (tmp_path / "runs").exists()

    assert cli(*own, "--trust", "--out", "own", **bare).returncode == 0
    assert manifest(tmp_path / "own")["settings"]["trust"] is True
    bundled = cli("evaluate", "Motion2D", "--episodes", 1, "--out", "bundled", **bare)
    assert "1/1" in bundled.stdout
    assert manifest(tmp_path / "bundled")["sandboxed"] is False
