import os
import time

from tampkit import TampkitError
from tampkit.crew import Call, Crew
from tests import kit


def meet(folder, name, others):
    """Returns only once `others` are running too."""
    os.mkdir(f"{folder}/{name}")  # noqa: PTH102
    kit.until(lambda: set(others) <= set(os.listdir(folder)), 20)  # noqa: PTH208
    return os.getpid()


def pid(die=False, seconds=0):
    time.sleep(seconds)
    return os._exit(3) if die else os.getpid()


def results_of(calls, size):
    with Crew(calls, size).at_work() as results:
        return {call.about: result for call, result in results}


def test_calls_run_side_by_side(tmp_path):
    calls = [Call(n, 0, meet, {"folder": str(tmp_path), "name": n, "others": "ab"}) for n in "ab"]
    assert [type(each) for each in results_of(calls, size=2).values()] == [int, int]


def test_a_child_keeps_to_one_kind_and_is_replaced_when_it_dies():
    calls = [Call(n, kind, pid, {"die": n == 3}) for n, kind in enumerate("abaaa")]
    found = results_of(calls, size=1)
    assert found[0] == found[2]
    assert len({found[0], found[1], found[4]}) == 3
    assert isinstance(found[3], TampkitError)
    assert "exited with code 3" in str(found[3])


def test_leaving_early_ends_every_child():
    before = kit.descendants(os.getpid())
    calls = [Call(n, n, pid, {"seconds": 60 * n}) for n in range(2)]
    with Crew(calls, 2).at_work() as results:
        next(iter(results))
        assert len(kit.descendants(os.getpid()) - before) == 1
    assert not kit.descendants(os.getpid()) - before
