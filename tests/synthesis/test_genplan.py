"""LLMGenPlan, one-shot, attempts and revisions, under a scripted model."""

import itertools
import json
import re
import signal
import threading
import time
from importlib.util import find_spec
from pathlib import Path

import pytest

import tampkit
from tampkit.envs.listing import listing
from tampkit.synthesis.genplan import ROUNDS_KEPT, code_in
from tests import kit
from tests.kit import SOLVER_SOURCE, WAYPOINTS, lines, manifest
from tests.scripted_model import error, say

both = pytest.mark.parametrize("provider", ["anthropic", "openai"])
PRICE, REQUEST = "100,1000", 0.2
OPENING = [say("A summary."), say("A strategy.")]


def source(on_action="pass"):
    return (
        f"{SOLVER_SOURCE}\nSolver = GeneratedApproach\nclass GeneratedApproach(Solver):\n"
        "    def reset(self, state, info):\n        self.count = info['object_count']\n"
        f"    def get_action(self, state):\n        {on_action}\n"
        "        return super().get_action(state)\n"
    )


def candidate(on_action="pass", **options):
    return say(f"Here it is.\n```python\n{source(on_action)}```\nDone.", **options)


GOOD, IDLE = candidate(), candidate("return [0, 0]")
PARTLY = "assert self.count == 1"


def synthesize(tmp_path, env=WAYPOINTS, **options):
    options = {"agent": "genplan", "price": PRICE, "episodes": 4, "workers": 1, "seed": 1} | options
    return tampkit.synthesize(env, out=tmp_path / "run", **options)


def asked(model):
    """The last message of each request."""
    last = (request.body["messages"][-1]["content"] for request in model.requests)
    return [each if isinstance(each, str) else each[0]["text"] for each in last]


def test_each_kind_of_failure_goes_back_until_all_pass(tmp_path, scripted_model):
    kinds = {
        "raised an exception(.|\n)*KeyError: 'oops'": candidate("raise KeyError('oops')"),
        "invalid action.*shape": candidate("return [0, 0, 0]"),
        "not reached the goal(.|\n)*final state": IDLE,
        "timed out": candidate("while self.count == 1: pass"),
        "crashed.*exited with code 3": candidate("import os; os._exit(3)"),
        "raised an exception(.|\n)*SyntaxError": candidate("return ("),
        "no ```python block": say("I would rather not."),
    }
    model = scripted_model([*OPENING, *kinds.values(), GOOD])
    result = synthesize(tmp_path, time_limit=0.5)
    summary, strategy, code, *feedback = asked(model)
    assert (kit.ROOT / "examples" / "waypoints.py").read_text() in summary
    assert "strategy" in strategy
    assert "class GeneratedApproach" in code
    for pattern, text in zip(kinds, feedback, strict=True):
        assert re.search(pattern, text), text
    assert not any(request.body.get("tools") for request in model.requests)
    assert result.results[0].solved == 4
    assert result.cost_usd == pytest.approx(10 * REQUEST)


def test_one_shot_is_shown_the_real_source_and_keeps_its_first_candidate(tmp_path, scripted_model):
    model = scripted_model([*OPENING, candidate("raise KeyError"), GOOD])
    result = synthesize(tmp_path, "Motion2D", agent="one-shot", episodes=1)
    real = Path(find_spec("kinder").origin).parent / "envs" / "kinematic2d" / "motion2d.py"
    assert real.read_text() in asked(model)[0]
    assert asked(model)[0].count("target_region:target_region x=") == 2
    assert len(model.requests) == 3
    assert result.results[0].outcomes == {"crashed": 1}


def test_every_environment_has_source_to_show_without_held_out_counts():
    for spec in tampkit.environments("benchmark"):
        files = listing(spec)
        assert any("def reset(" in text for text in files.values()), spec.name
        assert "specs.py" not in files


@both
def test_when_the_money_is_gone_the_best_candidate_is_kept(tmp_path, scripted_model, provider):
    model = scripted_model(itertools.chain(OPENING, [candidate(PARTLY)], itertools.repeat(IDLE)))
    result = synthesize(tmp_path, provider=provider, budget=0.9, effort="low")
    assert len(model.requests) == 5
    assert model.requests[0].path.endswith("messages" if provider == "anthropic" else "completions")
    assert '"low"' in json.dumps(model.requests[0].body)
    assert result.cost_usd == pytest.approx(5 * REQUEST)
    assert (result.run / "program" / "approach.py").read_text() == source(PARTLY)


def test_only_the_latest_rounds_are_sent_again(tmp_path, scripted_model):
    model = scripted_model([*OPENING, *(say(f"No. {n}") for n in range(12)), GOOD])
    synthesize(tmp_path)
    messages = model.requests[-1].body["messages"]
    assert [each["role"] for each in messages] == ["user", "assistant"] * (2 + ROUNDS_KEPT) + [
        "user"
    ]
    assert [each["content"] for each in messages[1:6:2]] == ["A summary.", "A strategy.", "No. 4"]


@both
def test_a_local_server_needs_no_key_and_half_a_stream_is_asked_again(
    tmp_path, scripted_model, monkeypatch, provider
):
    model = scripted_model([*OPENING, candidate("raise KeyError", cut=True), GOOD])
    monkeypatch.delenv(f"{provider.upper()}_API_KEY")
    result = synthesize(tmp_path, agent="one-shot", provider=provider, model="local/model:7b")
    assert len(model.requests) == 4
    assert result.results[0].solved == 4
    states = [each["state"] for each in lines(result.run / "ledger.jsonl")]
    assert [state for state in states if state != "pending"][2:] == ["estimated", "metered"]
    assert 0 < result.to_json()["estimated_usd"] < result.cost_usd


@both
def test_a_provider_that_refuses_is_quoted(tmp_path, scripted_model, provider):
    scripted_model(itertools.repeat(error(400, "prompt is too long")))
    with pytest.raises(tampkit.TampkitError, match=r"prompt is too long(.|\n)*tampkit resume"):
        synthesize(tmp_path, provider=provider)


def test_a_killed_run_resumes_its_conversation(tmp_path, scripted_model):
    hold = threading.Event()
    model = scripted_model([*OPENING, candidate(PARTLY), say("...", hold=hold), GOOD])
    options = ["--agent", "genplan", "--price", PRICE, "--episodes", 2, "--out", tmp_path / "run"]
    with kit.started("synthesize", WAYPOINTS, *options) as process:
        kit.until(lambda: len(model.requests) == 4)
        process.send_signal(signal.SIGKILL)
    hold.set()
    assert tampkit.resume(tmp_path / "run").results[0].solved == 2
    assert model.requests[4].body == model.requests[3].body


@pytest.mark.parametrize(
    "reply",
    [
        "```python\nclass GeneratedApproach: 1\n```",
        "```\r\nclass GeneratedApproach: 1\r\n```\r\nRun it:\n```py\nmain()\n```",
        "1. Code:\n   ```Python\n   class GeneratedApproach: 1\n   ```",
        "```bash\nls\n```\nA class GeneratedApproach:\n```python\nclass GeneratedApproach: 1\n```",
        "```py\nclass GeneratedApproach: 0\n```\nNo:\n````py\nclass GeneratedApproach: 1\n````",
    ],
)
def test_code_is_found_however_it_is_fenced(reply):
    assert code_in(reply) == "class GeneratedApproach: 1\n"


def test_the_best_attempt_is_chosen_on_instances_that_are_not_held_out(tmp_path, scripted_model):
    replies = [IDLE, say("None."), GOOD, candidate(PARTLY)]
    model = scripted_model(reply for last in replies for reply in (*OPENING, last))
    result = synthesize(tmp_path, agent="one-shot", attempts=4, budget=4, seed=5)
    assert [len(request.body["messages"]) for request in model.requests] == [1, 3, 5] * 4
    assert (result.run / "program" / "approach.py").read_text() == source()
    assert manifest(result.run)["attempt"] == 2
    assert result.cost_usd == pytest.approx(12 * REQUEST)
    validated = [
        {each["seed"] for each in lines(result.run / "attempts" / name / "episodes.jsonl")}
        for name in "023"
    ]
    assert validated[0] == validated[1] == validated[2]
    assert validated[0] <= {each["seed"] for each in lines(result.run / "seeds.jsonl")}
    assert validated[0].isdisjoint(episode.seed for episode in result.episodes)
    assert [each.solved for each in tampkit.revisions(result.run)] == [4]


def test_attempts_pass_their_budget_by_one_request_in_all(tmp_path, scripted_model):
    model = scripted_model(itertools.repeat(say("Hm.")))
    with pytest.raises(tampkit.TampkitError, match="No attempt left a program"):
        synthesize(tmp_path, attempts=3, budget=0.75)
    assert len(model.requests) == 4


def test_each_distinct_revision_is_scored_on_the_held_out_instances(tmp_path, scripted_model):
    def slowly(replies):
        for reply in replies:
            time.sleep(1.1)  # git keeps whole seconds
            yield reply

    scripted_model(itertools.chain(OPENING, [IDLE], slowly([candidate(PARTLY), IDLE, GOOD])))
    result = synthesize(tmp_path, counts=[1, 2])
    printed = json.loads(kit.cli("revisions", result.run, "--json").stdout)["revisions"]
    assert [(each["subject"], each["solved"]) for each in printed] == [
        ("Candidate 1", 0),
        ("Candidate 2", 2),
        ("Candidate 4", 4),
    ]
    assert [each["cost_usd"] for each in printed] == pytest.approx([0.6, 0.8, 1.2])
    for folder in (result.run / "revisions").iterdir():
        seeds = {each["seed"] for each in lines(folder / "episodes.jsonl")}
        assert seeds == {episode.seed for episode in result.episodes}
    assert len(tampkit.revisions(result.run)) == 3
