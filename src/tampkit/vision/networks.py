"""What the two pretrained networks share: loading them, and feeding them a picture."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers.utils import logging

from tampkit.errors import UsageError

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def pretrained(kind: Any, name: str, **options: Any) -> Any:
    """A model, configuration or tokenizer from the Hugging Face hub, or from a folder."""
    logging.disable_progress_bar()
    try:
        return kind.from_pretrained(name, **options)
    except (OSError, ValueError) as error:
        raise UsageError(f"The model {name!r} could not be loaded: {error}") from None


def as_input(
    picture: NDArray[np.uint8], size: tuple[int, int], mean: list[float], deviation: list[float]
) -> torch.Tensor:
    """An RGB picture at a height and width, with each channel standardized, (1, 3, *size)."""
    pixels = torch.tensor(picture, device=DEVICE) / 255
    pixels = (pixels - pixels.new_tensor(mean)) / pixels.new_tensor(deviation)
    return torch.nn.functional.interpolate(pixels.permute(2, 0, 1)[None], size, mode="bicubic")
