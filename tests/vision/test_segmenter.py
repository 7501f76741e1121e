"""The real networks. They need the `vision` extra, and download 750 MB once."""

from importlib.util import find_spec

import pytest

import tampkit
from tampkit import processes
from tampkit.errors import UsageError
from tampkit.tools.masks import overlap
from tampkit.tools.vocabulary import HOUSEHOLD
from tampkit.vision import choice
from tests.tools.rig import Rig

pytestmark = pytest.mark.skipif(not find_spec("transformers"), reason="needs the vision extra")

ASK_ONCE = """
def act(robot):
    robot.give_up(", ".join(robot.status()["seen"]))
"""


def overlaps_at_the_table():
    """In a child, like all that loads the networks: they would swell the tests' own process."""
    with Rig("T1", 0) as rig:
        rig.go_to("apple")
        frame, robot = rig.scene.frame, rig.home.robot.model
        masks = choice.learned(choice.settled("vision"), robot).segment(frame, HOUSEHOLD)
        truth = dict(rig.home.true_masks(frame))
        return {m.name: overlap(m.pixels, truth[m.name]) for m in masks[::-1] if m.name in truth}


def save_a_tiny_owlv2(folder):
    import transformers

    small = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 1}
    small["num_hidden_layers"] = 1
    config = transformers.Owlv2Config(
        text_config=small, vision_config=small | {"image_size": 64}, projection_dim=16
    )
    transformers.Owlv2ForObjectDetection(config).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(choice.MODELS[0]).save_pretrained(folder)


@pytest.fixture(scope="module")
def call():
    """One child for them all, as importing the libraries takes ten seconds."""
    with processes.Child() as child:
        yield lambda function, **arguments: child.begin(function, **arguments) or child.result()


def test_the_apple_and_the_plate_are_found_from_colour(call):
    found = call(overlaps_at_the_table)
    assert min(found["apple"], found["plate"]) > 0.6


def test_an_episode_runs_with_an_owlv2_from_a_folder(tmp_path, call):
    call(save_a_tiny_owlv2, folder=str(owl := tmp_path / "my owl"))
    (program := tmp_path / "approach.py").write_text(ASK_ONCE)
    options = {"segmenter": f"vision:{owl}", "episodes": 1, "seed": 0, "out": tmp_path / "run"}
    [episode] = tampkit.evaluate("T1", program=program, **options).episodes
    assert episode.outcome == "gave_up"
    assert f"vision:{owl},facebook" in (tmp_path / "run" / "run.json").read_text()


def test_a_folder_with_no_model_makes_no_run(tmp_path):
    with pytest.raises(UsageError, match="could not be loaded"):
        tampkit.evaluate("T1", segmenter=f"vision:{tmp_path}", out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
