import pytest

import tampkit
from tampkit.errors import UsageError
from tampkit.robots.catalog import robot_model
from tampkit.vision import choice

DETECTOR, MASKER = choice.MODELS


@pytest.mark.parametrize(
    ("given", "settled"),
    [
        (None, "simulator"),
        ("Vision", f"vision:{DETECTOR},{MASKER}"),
        ("vision: google/owlv2-base-patch16", f"vision:google/owlv2-base-patch16,{MASKER}"),
        ("vision:, my/Sam", f"vision:{DETECTOR},my/Sam"),
    ],
)
def test_the_usual_models_fill_in_for_those_not_named(given, settled):
    assert choice.settled(given) == settled


def test_a_folder_of_weights_is_found_again_from_anywhere(tmp_path, monkeypatch):
    (tmp_path / "my owl").mkdir()
    monkeypatch.chdir(tmp_path)
    assert choice.settled("vision:my owl") == f"vision:{tmp_path / 'my owl'},{MASKER}"


@pytest.mark.parametrize(
    ("env", "segmenter", "message"),
    [("T1", "vison", "Did you mean vision"), ("Motion2D", "vision", "for tasks in the home")],
)
def test_a_bad_choice_makes_no_run(tmp_path, env, segmenter, message):
    with pytest.raises(UsageError, match=message):
        tampkit.evaluate(env, segmenter=segmenter, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_without_the_extra_the_fix_is_named(monkeypatch):
    monkeypatch.setattr(choice, "find_spec", lambda name: None)
    with pytest.raises(UsageError, match=r"pip install .*\[vision\]"):
        choice.learned(choice.settled("vision"), robot_model())
