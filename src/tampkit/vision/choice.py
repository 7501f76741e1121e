"""The `--segmenter` setting. This imports no network until one is needed."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from tampkit.errors import needs_extra, unknown

if TYPE_CHECKING:
    from tampkit.robots.model import RobotModel
    from tampkit.robots.protocol import Segmenter

SIMULATOR, VISION = "simulator", "vision"
MODELS = ("google/owlvit-base-patch32", "facebook/sam2.1-hiera-tiny")


def settled(given: str | None) -> str:
    """`simulator`, or `vision:DETECTOR,MASKER` with any folder's path made absolute."""
    kind, _, listed = (part.strip() for part in (given or SIMULATOR).partition(":"))
    names = [name.strip() for name in listed.split(",")]
    if kind.lower() == SIMULATOR and not listed:
        return SIMULATOR
    if kind.lower() != VISION or len(names) > len(MODELS):
        raise unknown("segmenter", str(given), (SIMULATOR, VISION, f"{VISION}:DETECTOR,MASKER"))
    chosen = (name or usual for name, usual in zip([*names, ""], MODELS, strict=False))
    return f"{VISION}:{','.join(map(_located, chosen))}"


def memory(setting: str | None) -> int:
    """About how many bytes a segmenter adds to its worker."""
    return 0 if settled(setting) == SIMULATOR else 2**30


def learned(setting: str, robot: RobotModel) -> Segmenter:
    """The segmenter of a `settled` setting other than `simulator`. Its models are fetched once."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise needs_extra("Learned perception", "vision")
    from tampkit.vision.segmenter import LearnedSegmenter

    return LearnedSegmenter(robot, *setting.partition(":")[2].split(","))


def _located(name: str) -> str:
    folder = Path(name).expanduser()
    return str(folder.absolute()) if folder.is_dir() else name
